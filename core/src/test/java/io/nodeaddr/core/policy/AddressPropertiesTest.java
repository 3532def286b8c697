package io.nodeaddr.core.policy;

import static io.nodeaddr.core.Situations.outcome;
import static io.nodeaddr.core.model.AddressType.EXTERNAL_IP;
import static io.nodeaddr.core.model.AddressType.INTERNAL_IP;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.core.Situations;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.policy.Decision.Publish;
import io.nodeaddr.core.policy.Worlds.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;

@PropertyDefaults(tries = 3000)
class AddressPropertiesTest {
    private static final String SEED = "20261225";

    @Provide
    Arbitrary<World> worlds() {
        return Worlds.any();
    }

    @Provide
    Arbitrary<World> upstreamWorlds() {
        return Worlds.beforeTheChangeOver();
    }

    @Property(seed = SEED)
    void noAddressAppearsTwice(@ForAll("worlds") World world) {
        NodeState written = written(world, world.state());

        assertThat(written.addresses()).extracting(NodeAddress::address).doesNotHaveDuplicates();
        assertThat(ips(written)).isNotEmpty().allMatch(ip -> ip.scope() == IpAddress.Scope.GLOBAL);
    }

    @Property(seed = SEED)
    void everyAddressHasOneVerdict(@ForAll("worlds") World world) {
        assertThat(world.decide(world.state(), world.instance()).verdicts())
                .extracting(Verdict::address)
                .containsExactlyInAnyOrderElementsOf(world.reported().stream()
                        .map(each -> each.replace("/32", ""))
                        .toList());
    }

    @Property(seed = SEED)
    void theOrderOfTheReplyChangesNothing(@ForAll("worlds") World world, @ForAll Random random) {
        Instance instance = world.instance();
        Instance shuffled = withAddresses(instance, nic -> shuffled(nic.addresses(), random), random);

        assertThat(outcome(world.decide(world.state(), shuffled)))
                .isEqualTo(outcome(world.decide(world.state(), instance)));
    }

    @Property(seed = SEED)
    void decidingAgainOnTheResultChangesNothing(@ForAll("worlds") World world) {
        NodeState written = written(world, world.state());

        assertThat(written(world, written).addresses()).isEqualTo(written.addresses());
    }

    @Property(seed = SEED)
    void aNewAddressOnARunningNodesNicChangesNothing(@ForAll("worlds") World generated, @ForAll Random random) {
        World world = new World("", generated.nics(), generated.node());
        Instance instance = world.instance();
        NodeState running = written(world, world.state());
        Nic target = instance.nics().get(random.nextInt(instance.nics().size()));
        IpAddress sibling = target.addresses().get(0).ip();
        Assume.that(sibling.scope() == IpAddress.Scope.GLOBAL
                && instance.accessAddresses().isEmpty());
        IpAddress lowest = IpAddress.of(sibling.family() == IpFamily.IPV4 ? "10.0.0.1" : "fd00::1");
        var added =
                new Nic.Address(lowest, instance.nicsAreIndexed() ? Nic.Mark.SECONDARY : Nic.Mark.UNMARKED, List.of());

        Instance grown = withAddresses(
                instance,
                nic -> Stream.concat(nic.addresses().stream(), Stream.of(added).filter(each -> nic.equals(target)))
                        .toList(),
                random);

        assertThat(((Publish) world.decide(running, grown)).addresses()).isEqualTo(running.addresses());
    }

    @Property(seed = SEED)
    void changingOverFromUpstreamGainsNothingAndMovesNothing(
            @ForAll("upstreamWorlds") World generated, @ForAll Random random) {
        // On the clouds that mark primary addresses, upstream has no [Networking] keys.
        World world = generated.instance().nicsAreIndexed() ? new World("", generated.nics(), "running") : generated;
        NodeState before = world.state().withAddresses(upstream(world, random));

        NodeState after = written(world, before);

        assertThat(ips(before)).containsAll(ips(after));
        before.ips(INTERNAL_IP).stream()
                .findFirst()
                .filter(first -> first.scope() == IpAddress.Scope.GLOBAL && isPrimary(first, world.instance()))
                .ifPresent(first -> assertThat(after.ips(INTERNAL_IP)).startsWith(first));
    }

    private static boolean isPrimary(IpAddress ip, Instance instance) {
        return instance.nics().stream()
                .filter(nic -> nic.kind() != Nic.Kind.POD)
                .flatMap(nic -> nic.addresses().stream())
                .anyMatch(address -> address.ip().equals(ip) && address.mark() != Nic.Mark.SECONDARY);
    }

    /** What the upstream controllers publish: every address, in the NICs' order or in that of Neutron's reply. */
    private static List<NodeAddress> upstream(World world, Random random) {
        Networking settings = Situations.policy(world.settings()).settings();
        Instance instance = world.instance();
        List<NodeAddress> addresses = new ArrayList<>();
        instance.accessAddresses().forEach(ip -> addresses.add(NodeAddress.of(EXTERNAL_IP, ip)));
        boolean indexed = instance.nicsAreIndexed();
        for (Nic nic : indexed ? instance.nics() : shuffled(instance.nics(), random)) {
            boolean isPublic = Setting.first(settings.publicNetworks(), nic.network()::isCalled)
                    .isPresent();
            boolean isInternal = settings.internalNetworks().isEmpty()
                    || Setting.first(settings.internalNetworks(), nic.network()::isCalled)
                            .isPresent();
            for (Nic.Address address : indexed ? nic.addresses() : shuffled(nic.addresses(), random)) {
                if (isPublic || !isInternal) {
                    addresses.removeIf(
                            each -> each.address().equals(address.ip().toString()));
                }
                if (isPublic || isInternal) {
                    addresses.add(NodeAddress.of(isPublic ? EXTERNAL_IP : INTERNAL_IP, address.ip()));
                }
                address.publicAddresses().stream()
                        .filter(Nic.PublicAddress::listed)
                        .forEach(each -> addresses.add(NodeAddress.of(EXTERNAL_IP, each.ip())));
            }
        }
        addresses.removeIf(
                each -> settings.families().isPresent() && each.address().contains(":"));
        addresses.sort(Comparator.comparingInt(
                each -> Setting.rank(settings.sortOrder(), cidr -> cidr.contains(IpAddress.of(each.address())))));
        return addresses;
    }

    /** The Node once its Decision is written. A held one is no sample. */
    private static NodeState written(World world, NodeState node) {
        Decision decision = world.decide(node, world.instance());
        Assume.that(decision instanceof Publish);
        return new NodeState(
                node.identity(), ((Publish) decision).addresses(), node.labels(), node.annotations(), false, false);
    }

    private static List<IpAddress> ips(NodeState node) {
        return Stream.concat(node.ips(INTERNAL_IP).stream(), node.ips(EXTERNAL_IP).stream())
                .toList();
    }

    private static Instance withAddresses(
            Instance instance, Function<Nic, List<Nic.Address>> addresses, Random random) {
        List<Nic> nics = instance.nics().stream()
                .map(nic -> new Nic(
                        nic.id(),
                        nic.position(),
                        nic.network(),
                        nic.kind(),
                        nic.up(),
                        addresses.apply(nic),
                        nic.routed()))
                .toList();
        return Situations.instance(
                instance.id(), shuffled(nics, random), instance.nicsAreIndexed(), instance.accessAddresses());
    }

    private static <T> List<T> shuffled(List<T> items, Random random) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, random);
        return copy;
    }
}
