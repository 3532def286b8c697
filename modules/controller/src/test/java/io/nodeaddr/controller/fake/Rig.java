package io.nodeaddr.controller.fake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.nodeaddr.controller.Controller;
import io.nodeaddr.controller.Metrics;
import io.nodeaddr.controller.Options;
import io.nodeaddr.controller.kube.Event;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.controller.node.Dialler;
import io.nodeaddr.core.cert.ServingCertPolicy;
import io.nodeaddr.core.cert.ServingRequest;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The real controller between a fake cluster and a fake cloud. The options may be set until {@link #start}. */
public final class Rig {
    public final FakeLoop loop;
    public final FakeCluster cluster;
    public final Machines cloud;
    public final FakeCcm ccm;
    public final List<Machines.Client> clients = new ArrayList<>();
    public Duration sweepPeriod = ofHours(24);
    public int movesPerMinute = 10;
    public boolean dryRun;
    public MoveChecks moveChecks = new MoveChecks(true, Set.of(), false);
    public Dialler dialler = (address, port) -> {
        throw new AssertionError("no kubelet announces a port");
    };
    public NodeChange.Mode mode = NodeChange.Mode.WHOLE_NODE;
    public Predicate<String> ownsProviderId = id -> id.startsWith(Machines.SCHEME);

    public final SimpleMeterRegistry registry = new SimpleMeterRegistry();
    private AddressPolicy policy = reading("internal-network-name = a");
    private Controller controller;
    private StoppableLoop process;

    public Rig() {
        this(1);
    }

    public Rig(long seed) {
        loop = new FakeLoop(seed);
        cluster = new FakeCluster(loop);
        cloud = new Machines(loop);
        ccm = new FakeCcm(cluster, cloud);
        clients.add(cloud.connect());
    }

    /** Starts with {@code internal-network-name = a}, and runs for a second. */
    public void start() {
        Optional<ServingCertPolicy> certs = Optional.of(new ServingCertPolicy(List.of(), List.of()));
        Options options = new Options(
                ownsProviderId,
                sweepPeriod,
                movesPerMinute,
                dryRun,
                certs,
                mode,
                moveChecks,
                dialler,
                cluster.selector == null,
                Map.of("fake.test/managed", "false"));
        process = new StoppableLoop(loop);
        controller = new Controller(process, cluster, clients.get(0), policy, options, new Metrics(registry));
        controller.start();
        run(ofSeconds(1));
    }

    /** Kills the controller, and starts another with the same settings. */
    public void restart() {
        process.stop();
        registry.clear();
        start();
    }

    /** Starts with the machines and Nodes n1, n2 and so on, and forgets how they were initialised. */
    public void startWith(int nodes) {
        IntStream.rangeClosed(1, nodes).forEach(this::join);
        start();
        run(ofSeconds(9));
        assertThat(nodesThatAre("settled")).isEqualTo(nodes);
        List.of(cluster.writes, cluster.attempts, cluster.events, cloud.calls).forEach(List::clear);
    }

    public void run(Duration time) {
        loop.run(time);
    }

    /** A new machine, and its Node with the taint and no providerID. */
    public void join(int number) {
        cloud.put("n" + number, number);
        register("n" + number, "", true);
    }

    public void register(String name, String providerId, boolean tainted) {
        List<NodeAddress> guess = List.of(NodeAddress.of(AddressType.INTERNAL_IP, "192.168.0.1"));
        cluster.create(
                new NodeState(new NodeIdentity(name, providerId, ""), guess, Map.of(), Map.of(), tainted, false));
    }

    /** A sound request for the Node's name and one address. It replaces any request of that name. */
    public RequestView request(String name, String node, String ip) {
        return request(name, node, ip, Instant.EPOCH.plusSeconds(loop.now().toSeconds()));
    }

    public RequestView request(String name, String node, String ip, Instant created) {
        String requester = "system:node:" + node;
        ServingRequest request = new ServingRequest(
                requester,
                List.of("system:nodes"),
                List.of("digital signature", "server auth"),
                List.of("O=system:nodes", "CN=" + requester),
                new ServingRequest.Key(ServingRequest.Algorithm.ECDSA, 256),
                true,
                List.of(node),
                List.of(IpAddress.of(ip)),
                List.of());
        RequestView view = new RequestView(
                name, "uid-" + name, requester, List.of(), Optional.of(new RequestView.Sound(request, "{}")), created);
        cluster.requests.put(name, view);
        return view;
    }

    /** Reloads with another {@code internal-network-name}. */
    public void select(String network) {
        policy = reading("internal-network-name = " + network);
        sweep();
    }

    /** Takes this {@code [Networking]} section from the next start or sweep on. */
    public void configure(String networking) {
        policy = reading(networking);
    }

    /** Reloads without a selector. */
    public void selectAny() {
        select("");
    }

    /** Reloads with other credentials. */
    public void reconnect() {
        clients.add(cloud.connect());
        sweep();
    }

    /** Reloads what is in force, which a sweep follows. */
    public void sweep() {
        controller.reconfigure(Iterables.getLast(clients), policy);
    }

    public AddressPolicy policy() {
        return policy;
    }

    public NodeState node(String name) {
        return cluster.nodes.get(name).state();
    }

    public String internalIp(String name) {
        return node(name).ips(AddressType.INTERNAL_IP).get(0).toString();
    }

    public List<String> messages(Object reason) {
        return cluster.events.stream()
                .filter(event -> event.reason().equals(reason.toString()))
                .map(Event::message)
                .toList();
    }

    public List<Event> warnings() {
        return cluster.events.stream().filter(Event::warning).toList();
    }

    public int nodesThatAre(String state) {
        return gauge("nodeaddr.nodes", "state", state);
    }

    public int gauge(String name, String... tags) {
        return (int) registry.get(name).tags(tags).gauge().value();
    }

    public int counter(String name) {
        return (int) registry.get(name).counter().count();
    }

    private static AddressPolicy reading(String networking) {
        byte[] conf = ("[Networking]\n" + networking + "\n").getBytes(UTF_8);
        return new AddressPolicy(Networking.read(ConfFile.parse("cloud.conf", conf), Optional.empty()));
    }
}
