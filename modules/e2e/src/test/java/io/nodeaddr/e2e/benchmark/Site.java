package io.nodeaddr.e2e.benchmark;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.api.model.ContainerImage;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.e2e.rig.Account;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Nodes;
import io.nodeaddr.e2e.rig.Programs;
import io.nodeaddr.e2e.rig.Replica;
import io.nodeaddr.e2e.rig.Scratch;
import io.nodeaddr.e2e.rig.Wait;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.azure.FakeAzure;
import io.nodeaddr.testkit.azure.Placement;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A slow cloud and its cluster of new Nodes, with a watch that notes when each Node became right. */
final class Site implements AutoCloseable {
    static final String ZONE = "topology.kubernetes.io/zone";
    static final String MANAGED = "nodeaddr.io/managed";

    /** As many as nodeaddr has writers. */
    private static final int WORKERS = 16;

    static final List<ContainerImage> IMAGES = IntStream.range(0, 50)
            .mapToObj(number -> new ContainerImage(
                    List.of(
                            "registry.example.com/team/service-%d@sha256:%064x".formatted(number, number),
                            "registry.example.com/team/service-%d:v1.2.3".formatted(number)),
                    100_000_000L + number))
            .toList();

    final Lab lab;
    final FakeCloud cloud;
    final boolean addressesOnly;
    final List<Machine> workers;

    private final int scaleSets;
    private final Map<String, Long> rightSince = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newFixedThreadPool(WORKERS);
    private final SharedIndexInformer<Node> watch;
    private @Nullable Probes probes;

    Site(Lab lab, String provider, boolean addressesOnly, int nodes, int strangers, int scaleSets) {
        this.scaleSets = provider.equals("azure") ? scaleSets : 0;
        this.lab = lab;
        this.addressesOnly = addressesOnly;
        if (addressesOnly) {
            lab.apply(Scratch.read(Programs.ROOT.resolve("deploy/fence/fence.yaml")));
        }
        cloud = lab.cloud(provider);
        cloud.fault((request, reply) -> slow(reply));
        for (int number = 0; number < strangers; number++) {
            String address = "10.20." + number / 250 + "." + (number % 250 + 2);
            cloud.add(Machine.named("stranger-" + number, Port.on("elsewhere", address)));
        }
        workers = IntStream.range(0, nodes).mapToObj(this::worker).toList();
        forEachWorker(this::join);
        // Only nodeaddr sets these labels, so a Node costs the watch nothing until then.
        watch = lab.admin().nodes().withLabel(addressesOnly ? MANAGED : ZONE).inform(new Witness());
    }

    static Reply slow(Reply reply) {
        return reply.after(Duration.ofMillis(40 + 5L * reply.items()));
    }

    /** Starts nodeaddr, and probes it until the site is closed. */
    Replica run(Account account, String sweepPeriod) {
        String[] flags = Stream.concat(
                        Stream.of("--node-status-update-frequency=" + sweepPeriod),
                        addressesOnly ? Stream.of("--addresses-only") : Stream.empty())
                .toArray(String[]::new);
        Replica replica = lab.run(cloud, account, flags);
        probes = new Probes(replica);
        return replica;
    }

    Probes probes() {
        return Objects.requireNonNull(probes);
    }

    /** In a uniform scale set, a machine is named by the set's prefix and its number, as six base-36 digits. */
    Machine worker(int number) {
        Machine plain = Machine.worker(number);
        return scaleSets <= 0
                ? plain
                : Machine.named(
                        "set" + number % scaleSets + "-" + Strings.padStart(Integer.toString(number, 36), 6, '0'),
                        plain.ports().toArray(Port[]::new));
    }

    void join(Machine machine) {
        join(machine, machine.uuid().toString());
    }

    /** In addresses-only mode the CCM has done its part, and nodeaddr's own taint remains. */
    void join(Machine machine, String systemUuid) {
        if (scaleSets > 0 && cloud instanceof FakeAzure azure) {
            azure.add(machine, Placement.uniform(machine.name().replaceFirst("-.*", "")));
        } else {
            cloud.add(machine);
        }
        NodeBuilder node = addressesOnly
                ? Nodes.running(cloud, machine)
                        .editSpec()
                        .addToTaints(new Taint("NoSchedule", NodeState.STARTUP_TAINT, null, null))
                        .endSpec()
                : Nodes.joining(cloud, machine);
        lab.nodes()
                .register(node.editStatus()
                        .withImages(IMAGES)
                        .withNewNodeInfo()
                        .withSystemUUID(systemUuid)
                        .endNodeInfo()
                        .endStatus());
    }

    void forEachWorker(Consumer<Machine> work) {
        workers.stream()
                .map(machine -> CompletableFuture.runAsync(() -> work.accept(machine), threads))
                .toList()
                .forEach(CompletableFuture::join);
    }

    /** From the start of {@code cause} until the last of these Nodes has become right anew. */
    Duration timeUntilRight(Collection<Machine> machines, Runnable cause) {
        List<String> names = machines.stream().map(cloud::nodeName).toList();
        names.forEach(rightSince::remove);
        long start = System.nanoTime();
        cause.run();
        awaitRight(machines);
        return Duration.ofNanos(
                Collections.max(names.stream().map(rightSince::get).toList()) - start);
    }

    void awaitRight(Collection<Machine> machines) {
        List<String> names = machines.stream().map(cloud::nodeName).toList();
        Wait.patiently().until(() -> rightSince.keySet().containsAll(names));
    }

    @Override
    public void close() {
        if (probes != null) {
            probes.close();
        }
        watch.close();
        threads.shutdownNow();
    }

    /** A Node is right when it is untainted and has only the InternalIP of the network {@code k8s}. */
    private final class Witness implements ResourceEventHandler<Node> {
        @Override
        public void onAdd(Node node) {
            if (isRight(node)) {
                rightSince.put(node.getMetadata().getName(), System.nanoTime());
            }
        }

        @Override
        public void onUpdate(Node before, Node node) {
            if (!isRight(node)) {
                onDelete(node, false);
            } else if (!isRight(before)) {
                onAdd(node);
            }
        }

        @Override
        public void onDelete(Node node, boolean finalStateUnknown) {
            rightSince.remove(node.getMetadata().getName());
        }

        private static boolean isRight(Node node) {
            List<String> addresses = Nodes.internalIps(node);
            return addresses.size() == 1
                    && addresses.get(0).startsWith("172.16.")
                    && Collections.disjoint(Nodes.taints(node), List.of(Nodes.UNINITIALIZED, NodeState.STARTUP_TAINT));
        }
    }
}
