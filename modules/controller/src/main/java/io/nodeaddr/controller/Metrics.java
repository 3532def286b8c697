package io.nodeaddr.controller;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.controller.csr.CsrMetrics;
import io.nodeaddr.controller.node.NodeMetrics;
import java.time.Duration;
import java.util.stream.LongStream;

/**
 * The controller's metrics, as docs/operations.md lists them. None has a label for each Node. All start at zero before
 * the controller does, except the cloud's calls, whose operations only the cloud knows.
 */
public final class Metrics implements CloudCalls.Observer {
    private static final Duration[] CALL_BUCKETS = LongStream.of(50, 100, 250, 500, 1000, 2500, 5000, 15_000, 60_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    final NodeMetrics nodes;
    final CsrMetrics requests;
    private final MeterRegistry registry;

    public Metrics(MeterRegistry registry) {
        this.registry = registry;
        this.nodes = new NodeMetrics(registry);
        this.requests = new CsrMetrics(registry);
    }

    @Override
    public void finished(String operation, String result, Duration took) {
        Timer.builder("nodeaddr.cloud.call.duration")
                .serviceLevelObjectives(CALL_BUCKETS)
                .description("Requests to the cloud")
                .tags("operation", operation, "result", result)
                .register(registry)
                .record(took);
    }
}
