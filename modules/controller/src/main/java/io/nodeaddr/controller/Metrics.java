package io.nodeaddr.controller;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.node.Patch;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.move.MoveCheck;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * The controller's metrics, as docs/operations.md lists them. None has a label for each Node. All but the cloud's calls,
 * whose operations only the cloud knows, are there at zero before the controller starts.
 */
public final class Metrics implements CloudCalls.Observer {
    final Counter moves;
    final Counter internalIpChanges;
    final Counter overwrites;
    final Counter approvals;
    final Timer initialization;
    final AtomicInteger pendingRequests;

    private final MeterRegistry registry;
    private final AtomicInteger uninitialized;
    private final AtomicInteger foreign;
    private final Map<Object, AtomicInteger> nodes = new ConcurrentHashMap<>();
    private final Map<List<String>, Counter> writes = new ConcurrentHashMap<>();
    private volatile IntSupplier lookupQueue = () -> 0;
    private volatile IntSupplier writeQueue = () -> 0;
    private volatile Supplier<Duration> sweepAge = () -> Duration.ZERO;

    public Metrics(MeterRegistry registry) {
        this.registry = registry;
        moves = counter("nodeaddr.moves", "Changes of a running Node's first InternalIP");
        internalIpChanges = counter(
                "nodeaddr.internal.ip.changes",
                "Changes of a running Node's first InternalIP that were neither a move nor a repair");
        overwrites = counter("nodeaddr.overwrites", "Times that another writer changed a Node's addresses");
        approvals = counter("nodeaddr.serving.cert.approvals", "Serving certificate requests approved");
        initialization = histogram("nodeaddr.node.initialization.duration", 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 30, 60, 300)
                .description("From first seeing a tainted Node to the last write that it needs")
                .register(registry);
        uninitialized =
                gauge("nodeaddr.nodes.uninitialized", "Nodes in scope that have a taint for nodeaddr to remove");
        foreign = gauge(
                "nodeaddr.nodes.foreign.uninitialized",
                "Nodes that have the uninitialized taint and another provider's providerID");
        queueDepth("lookup", () -> lookupQueue.getAsInt());
        queueDepth("write", () -> writeQueue.getAsInt());
        pendingRequests = gauge("nodeaddr.serving.certs.pending", "Serving certificate requests that wait");
        for (Standing standing : Standing.values()) {
            nodes.put(standing, gauge("nodeaddr.nodes", "Nodes by state", "state", lowerCase(standing)));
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

    @Override
    public void finished(String operation, String result, Duration took) {
        histogram("nodeaddr.cloud.call.duration", 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)
                .description("Requests to the cloud")
                .tags("operation", operation, "result", result)
                .register(registry)
                .record(took);
    }

    /** Adds a Node to the gauges, or with -1 takes it out. */
    void count(Tally node, int delta) {
        Objects.requireNonNull(nodes.get(node.standing())).addAndGet(delta);
        node.hold()
                .ifPresent(reason -> Objects.requireNonNull(nodes.get(reason)).addAndGet(delta));
        node.failedChecks()
                .forEach(check -> Objects.requireNonNull(nodes.get(check)).addAndGet(delta));
        if (node.tainted()) {
            (node.standing() == Standing.IGNORED ? foreign : uninitialized).addAndGet(delta);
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

    /** Names the sources of the gauges that are read at each scrape, on the scraper's thread. */
    void readFrom(IntSupplier lookupDepth, IntSupplier writeDepth, Supplier<Duration> age) {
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

    private static Timer.Builder histogram(String name, double... seconds) {
        return Timer.builder(name)
                .serviceLevelObjectives(Arrays.stream(seconds)
                        .mapToObj(bound -> Duration.ofMillis(Math.round(bound * 1000)))
                        .toArray(Duration[]::new));
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /**
     * What one Node adds to the gauges.
     *
     * @param tainted whether it has a taint for nodeaddr to remove, and no label that asks to ignore it
     */
    record Tally(Standing standing, Optional<HoldReason> hold, List<MoveCheck> failedChecks, boolean tainted) {}
}
