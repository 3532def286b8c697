package io.nodeaddr.controller.simulation;

import static java.time.Duration.ofMillis;

import io.nodeaddr.controller.fake.FakeCluster;
import io.nodeaddr.controller.fake.Machines;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange.Mode;
import io.nodeaddr.core.policy.move.Handshake;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Everything that can happen round the controller, at random. Few names are used, so that things collide. */
final class Mischief {
    private static final List<FakeCluster.Fault> API_FAULTS =
            List.of(FakeCluster.Fault.UNREACHABLE, FakeCluster.Fault.REPLY_LOST, FakeCluster.Fault.REFUSED);
    static final String ZONE = "topology.kubernetes.io/zone";
    private static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";
    private static final List<String> ROUTED = List.of("10.9.0.1", "10.9.0.2");

    private final Rig rig;
    private final RandomGenerator random;
    private final List<String> names;
    private final List<Consumer<String>> deeds = new ArrayList<>();
    private int lastNumber;
    private boolean kubeletsAnswer;

    Mischief(Rig rig) {
        this.rig = rig;
        random = rig.loop.random();
        names = IntStream.range(0, random.nextInt(1, 10))
                .mapToObj(number -> "n" + number)
                .toList();
        FakeCluster cluster = rig.cluster;
        add(3, this::join);
        add(1, cluster.nodes::delete);
        add(6, this::changeMachine);
        add(3, name -> rig.select(oneOf(List.of("a", "b", "a", "b", "typo"))));
        add(2, name -> rig.reconnect());
        add(1, name -> cluster.nodes.relistAfter(ofMillis(random.nextInt(5000))));
        add(2, name -> breakCloud());
        add(2, name -> breakApi());
        add(1, name -> changeAdmission());
        addForNode(2, name -> cluster.label(name, ZONE, "rack-7"));
        addForNode(5, cluster::heartbeat);
        addForNode(2, this::overwrite);
        addForNode(2, this::annotate);
        addForNode(1, this::reportSystemUuid);
        addForNode(2, name -> cluster.cordon(name, random.nextBoolean()));
        addForNode(3, name -> cluster.ignore(name, !rig.node(name).isIgnored() && random.nextBoolean()));
        addForNode(2, name -> cluster.label(name, CONTROL_PLANE, random.nextBoolean() ? "" : null));
        if (rig.mode == Mode.ADDRESSES_ONLY) {
            addForNode(3, rig.ccm::initialise);
            addForNode(2, rig.ccm::untaint);
            addForNode(4, rig.ccm::writeAddresses);
            addForNode(1, name -> cluster.label(name, NodeState.MANAGED_LABEL, null));
        }
    }

    void populate() {
        if (random.nextBoolean()) {
            rig.cluster.kubeletPort = 10250;
            rig.dialler = (address, port) -> {
                rig.loop.block(ofMillis(random.nextInt(2000)));
                boolean isOpen = kubeletsAnswer || random.nextBoolean();
                return Handshake.withoutCertificate(isOpen ? Handshake.Connection.OPEN : Handshake.Connection.TIMEOUT);
            };
        }
        rig.loop.stallWithChance(oneOf(List.of(0.0, 0.1, 0.5)));
        names.stream().filter(name -> random.nextInt(4) > 0).forEach(this::join);
    }

    void step() {
        oneOf(deeds).accept(oneOf(names));
        rig.run(ofMillis(random.nextInt(oneOf(List.of(3, 30, 500, 500, 8000)))));
    }

    void stop() {
        kubeletsAnswer = true;
        rig.cluster.nodes.all().forEach(node -> rig.cluster.cordon(node.name(), true));
        rig.cloud.fails = node -> false;
        rig.cloud.latency = node -> Duration.ZERO;
        rig.cluster.faults = name -> FakeCluster.Fault.NONE;
        rig.cluster.admission = (old, patched) -> patched;
    }

    /** Under a name that is taken, this re-creates the Node. */
    private void join(String name) {
        changeMachine(name);
        String providerId = oneOf(List.of("", "", "", Machines.SCHEME + name, Machines.SCHEME + name, "other://x"));
        rig.register(name, providerId, random.nextInt(5) > 0);
        if (random.nextInt(4) == 0) {
            rig.cluster.edit(name, FakeCluster::withStartupTaint);
        }
    }

    private void changeMachine(String name) {
        int number = random.nextBoolean() ? names.indexOf(name) + 1 : 100 + ++lastNumber;
        switch (random.nextInt(10)) {
            case 0 -> rig.cloud.remove(name);
            case 1 -> rig.cloud.putWithoutNetworkB(name, number);
            case 2, 3, 4 -> rig.cloud.put(name, number, oneOf(ROUTED));
            default -> rig.cloud.put(name, number);
        }
    }

    private void breakCloud() {
        double failures = oneOf(List.of(0.0, 0.0, 0.3, 1.0));
        int slowest = oneOf(List.of(1, 1000, 40_000));
        rig.cloud.fails = node -> random.nextDouble() < failures;
        rig.cloud.latency = node -> ofMillis(random.nextBoolean() ? 0 : random.nextInt(slowest));
    }

    private void breakApi() {
        double failures = oneOf(List.of(0.0, 0.0, 0.4, 1.0));
        rig.cluster.faults = name -> random.nextDouble() < failures ? oneOf(API_FAULTS) : FakeCluster.Fault.NONE;
        rig.cluster.retryAfter = ofMillis(oneOf(List.of(0, 0, 5000)));
    }

    private void changeAdmission() {
        rig.cluster.admission = switch (random.nextInt(4)) {
            case 0 -> (old, patched) -> FakeCluster.withLabel(patched, ZONE, "rack-7");
            case 1 -> (old, patched) -> old;
            default -> (old, patched) -> patched;
        };
    }

    private void overwrite(String name) {
        String address = oneOf(List.of("10.1.0.", "10.2.0.", "172.16.0.")) + (names.indexOf(name) + 1);
        rig.cluster.overwrite(name, oneOf(List.of("kubelet", "rival")), address);
    }

    private void annotate(String name) {
        int kind = random.nextInt(4);
        rig.cluster.annotate(name, NodeState.INTERNAL_NETWORK, kind == 0 ? oneOf(List.of("a", "b")) : null);
        rig.cluster.annotate(name, NodeState.INTERNAL_IP, kind == 1 ? oneOf(ROUTED) : kind == 2 ? "0.0.0.0" : null);
        rig.cluster.annotate(name, NodeState.PROVIDED_NODE_IP, random.nextInt(4) == 0 ? "127.0.0.1" : null);
    }

    private void reportSystemUuid(String name) {
        rig.cluster.edit(
                name,
                old -> new NodeState(
                        new NodeIdentity(name, old.identity().providerId(), "uuid-" + random.nextInt(3)),
                        old.addresses(),
                        old.labels(),
                        old.annotations(),
                        old.uninitialized(),
                        old.hasStartupTaint()));
    }

    private void add(int weight, Consumer<String> deed) {
        deeds.addAll(Collections.nCopies(weight, deed));
    }

    private void addForNode(int weight, Consumer<String> deed) {
        add(weight, name -> {
            if (rig.cluster.nodes.get(name) != null) {
                deed.accept(name);
            }
        });
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
