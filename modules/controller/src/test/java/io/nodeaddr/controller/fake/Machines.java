package io.nodeaddr.controller.fake;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a cloud knows, and how it behaves. A machine has a NIC on network {@code a} (10.1/16) and one on {@code b}
 * (10.2/16). Each change starts a new generation, which its InternalDNS name carries, so that a write shows the age of
 * the facts behind it.
 */
public final class Machines {
    public static final String SCHEME = "fake://";

    public final List<Call> calls = new ArrayList<>();
    public Predicate<NodeIdentity> fails = node -> false;

    /** From reading a machine's facts to handing them over. */
    public Function<NodeIdentity, Duration> latency = node -> Duration.ZERO;

    /** Makes the machines that are put from now on like OpenStack's, on which a Node's present address ranks high. */
    public boolean marksNoPrimary;

    /** Old answers by Node name, which a sweep gives as if the cloud had reported no change. */
    public final Map<String, Lookup> repeatedInSweeps = new HashMap<>();

    private final FakeLoop loop;
    private final Map<String, Instance> instances = new HashMap<>();
    private final List<Instance> generations = new ArrayList<>();

    Machines(FakeLoop loop) {
        this.loop = loop;
    }

    /** Creates or changes a machine. Its addresses end in the number. */
    public void put(String name, int number, String... routedHosts) {
        List<Cidr> routed = Stream.of(routedHosts)
                .map(host -> Cidr.host(IpAddress.of(host)))
                .toList();
        put(name, List.of(nic("a", 0, number, routed), nic("b", 1, number, List.of())));
    }

    public void putWithoutNetworkB(String name, int number) {
        put(name, List.of(nic("a", 0, number, List.of())));
    }

    public void remove(String name) {
        instances.remove(name);
    }

    /** The true answer, now. */
    public Lookup lookUp(NodeIdentity node) {
        boolean byId = node.hasProviderId();
        Instance instance = instances.get(byId ? node.providerId().substring(SCHEME.length()) : node.name());
        Instance guess = instances.get(Text.firstLabel(node.name()));
        if (instance == null && guess != null && !byId) {
            return new Lookup.Found(guess, Lookup.Match.FIRST_LABEL);
        }
        return instance == null
                ? new Lookup.Missing("there is no such machine")
                : new Lookup.Found(instance, byId ? Lookup.Match.PROVIDER_ID : Lookup.Match.NAME);
    }

    /** Of the facts that the Node's addresses were made from, or -1 if they are not the controller's. */
    public static int generationOf(NodeState node) {
        return node.addresses().stream()
                .filter(address -> address.is(AddressType.INTERNAL_DNS))
                .mapToInt(address -> Integer.parseInt(Text.firstLabel(address.address())))
                .findFirst()
                .orElse(-1);
    }

    public Instance generation(int number) {
        return generations.get(number);
    }

    public boolean hasBeenOnAnother(String name, IpAddress ip) {
        return generations.stream()
                .filter(instance -> !instance.id().equals(name))
                .flatMap(instance -> instance.nics().stream())
                .anyMatch(nic -> nic.routed().contains(Cidr.host(ip))
                        || nic.addresses().get(0).ip().equals(ip));
    }

    public Client connect() {
        return new Client();
    }

    private void put(String name, List<Nic> nics) {
        NodeAddress stamp = NodeAddress.of(AddressType.INTERNAL_DNS, generations.size() + "." + name);
        Instance instance = new Instance(
                name,
                SCHEME + name,
                nics,
                !marksNoPrimary,
                List.of(),
                new Instance.Names(List.of(stamp), List.of(name)),
                new Instance.Placement("small", "zone-1", "region-1", Map.of()),
                Instance.Membership.ACCEPTED);
        generations.add(instance);
        instances.put(name, instance);
    }

    private static Nic nic(String network, int index, int number, List<Cidr> routed) {
        IpAddress ip = IpAddress.of("10.%d.%d.%d".formatted(index + 1, number / 256, number % 256));
        List<Nic.Address> addresses = List.of(new Nic.Address(ip, Nic.Mark.PRIMARY, List.of()));
        return new Nic(network + number, index, Network.named(network), Nic.Kind.PLAIN, true, addresses, routed);
    }

    /** One {@link Cloud#find} or {@link Cloud#sweep}. */
    public record Call(Duration at, List<String> names) {}

    private record Reply(NodeIdentity node, Lookup lookup, Duration latency) {}

    /** Fails the test if it is used once closed, or closed while in use. */
    public final class Client implements Cloud {
        private boolean closed;
        private int finding;

        public boolean isClosed() {
            return closed;
        }

        @Override
        public void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
            reply(nodes, answer, Machines.this::lookUp);
        }

        @Override
        public void sweep(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
            reply(nodes, answer, node -> repeatedInSweeps.getOrDefault(node.name(), lookUp(node)));
        }

        private void reply(
                Set<NodeIdentity> nodes,
                BiConsumer<NodeIdentity, Lookup> answer,
                Function<NodeIdentity, Lookup> facts) {
            requireOpen();
            finding++;
            loop.whenWorkerEnds(() -> finding--);
            calls.add(
                    new Call(loop.now(), nodes.stream().map(NodeIdentity::name).toList()));
            List<Reply> replies = nodes.stream()
                    .map(node -> new Reply(
                            node,
                            fails.test(node) ? new Lookup.Unknown("the cloud is down.") : facts.apply(node),
                            latency.apply(node)))
                    .sorted(Comparator.comparing(Reply::latency))
                    .toList();
            Duration waited = Duration.ZERO;
            for (Reply reply : replies) {
                loop.block(reply.latency().minus(waited));
                waited = reply.latency();
                answer.accept(reply.node(), reply.lookup());
            }
        }

        @Override
        public void expireCaches() {
            requireOpen();
        }

        @Override
        public void close() {
            requireOpen();
            assertThat(finding).as("retired clouds: calls under way at close").isZero();
            closed = true;
        }

        @Override
        public String logIn() {
            throw new AssertionError("the controller does not log in");
        }

        @Override
        public List<Permission> checkPermissions() {
            throw new AssertionError("the controller does not check permissions");
        }

        @Override
        public List<Network> networks() {
            throw new AssertionError("the controller does not list networks");
        }

        private void requireOpen() {
            if (closed) {
                throw new AssertionError("retired clouds: one is used after it was closed");
            }
        }
    }
}
