package io.nodeaddr.controller.node;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.move.MoveCheck;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** The metrics of Nodes, their writes and their queues. */
public final class NodeMetrics {
    private static final Duration[] INITIALIZATION_BUCKETS = LongStream.of(
                    100, 250, 500, 1000, 2500, 5000, 15_000, 30_000, 60_000, 300_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    final Counter moves;
    final Counter internalIpChanges;
    final Counter overwrites;

    final Timer initialization;

    private final MeterRegistry registry;
    private final AtomicInteger uninitialized;
    private final AtomicInteger foreign;
    private final Map<Object, AtomicInteger> nodes = new ConcurrentHashMap<>();
    private final Map<List<String>, Counter> writes = new ConcurrentHashMap<>();
    private volatile IntSupplier lookupQueue = () -> 0;
    private volatile IntSupplier writeQueue = () -> 0;
    private volatile Supplier<Duration> sweepAge = () -> Duration.ZERO;

    public NodeMetrics(MeterRegistry registry) {
        this.registry = registry;
        moves = counter("nodeaddr.moves", "Changes of a running Node's first InternalIP");
        internalIpChanges = counter(
                "nodeaddr.internal.ip.changes",
                "Changes of a running Node's first InternalIP that were neither a move nor a repair");
        overwrites = counter("nodeaddr.overwrites", "Times that another writer changed a Node's addresses");

        initialization = Timer.builder("nodeaddr.node.initialization.duration")
                .serviceLevelObjectives(INITIALIZATION_BUCKETS)
                .description("From first seeing a tainted Node to the last write that it needs")
                .register(registry);
        uninitialized =
                gauge("nodeaddr.nodes.uninitialized", "Nodes in scope that have a taint for nodeaddr to remove");
        foreign = gauge(
                "nodeaddr.nodes.foreign.uninitialized",
                "Nodes that have the uninitialized taint and another provider's providerID");
        queueDepth("lookup", () -> lookupQueue.getAsInt());
        queueDepth("write", () -> writeQueue.getAsInt());

        for (SyncState state : SyncState.values()) {
            nodes.put(state, gauge("nodeaddr.nodes", "Nodes by state", "state", lowerCase(state)));
        }
        for (HoldReason reason : HoldReason.values()) {
            nodes.put(reason, gauge("nodeaddr.nodes.held", "Held Nodes by reason", "reason", reason.toString()));
        }
        for (MoveCheck check : MoveCheck.values()) {
            nodes.put(
                    check,
                    gauge(
                            "nodeaddr.moves.waiting",
                            "Moves that wait, by the check that they fail",
                            "check",
                            check.toString()));
        }
        for (String part : List.of("addresses", "metadata")) {
            for (String result : List.of("ok", "conflict", "gone", "error")) {
                writes.put(
                        List.of(part, result),
                        counter("nodeaddr.node.writes", "Patches of Nodes", "part", part, "result", result));
            }
        }
        Gauge.builder("nodeaddr.last.good.sweep.age", () -> sweepAge.get().toMillis() / 1000.0)
                .baseUnit("seconds")
                .description("Time since the cloud last answered for every Node")
                .register(registry);
    }

    /** Adds a Node to the gauges, or with -1 takes it out. */
    void count(Tally node, int delta) {
        Objects.requireNonNull(nodes.get(node.state())).addAndGet(delta);
        node.hold()
                .ifPresent(reason -> Objects.requireNonNull(nodes.get(reason)).addAndGet(delta));
        node.failedChecks()
                .forEach(check -> Objects.requireNonNull(nodes.get(check)).addAndGet(delta));
        if (node.tainted()) {
            (node.state() == SyncState.IGNORED ? foreign : uninitialized).addAndGet(delta);
        }
    }

    void wrote(Patch.Part part, Optional<ClusterException> failure) {
        String result = failure.map(ClusterException::kind)
                .map(kind -> switch (kind) {
                    case CONFLICT, GONE -> lowerCase(kind);
                    case REFUSED, UNAVAILABLE -> "error";
                })
                .orElse("ok");
        String written = part == Patch.Part.METADATA ? "metadata" : "addresses";
        Objects.requireNonNull(writes.get(List.of(written, result))).increment();
    }

    /** Sets the sources of three gauges. They are called at each scrape, on the scraper's thread. */
    public void readFrom(IntSupplier lookupDepth, IntSupplier writeDepth, Supplier<Duration> age) {
        lookupQueue = lookupDepth;
        writeQueue = writeDepth;
        sweepAge = age;
    }

    private Counter counter(String name, String help, String... tags) {
        return Counter.builder(name).description(help).tags(tags).register(registry);
    }

    private AtomicInteger gauge(String name, String help, String... tags) {
        AtomicInteger value = new AtomicInteger();
        Gauge.builder(name, value::get).description(help).tags(tags).register(registry);
        return value;
    }

    private void queueDepth(String queue, Supplier<Number> depth) {
        Gauge.builder("nodeaddr.queue.depth", depth)
                .description("Nodes that wait for the cloud or for a write")
                .tags("queue", queue)
                .register(registry);
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /**
     * What one Node adds to the gauges.
     *
     * @param tainted whether it has a taint for nodeaddr to remove, and no label that asks to ignore it
     */
    record Tally(SyncState state, Optional<HoldReason> hold, List<MoveCheck> failedChecks, boolean tainted) {}
}
