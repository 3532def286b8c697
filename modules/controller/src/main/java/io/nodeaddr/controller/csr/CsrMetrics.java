package io.nodeaddr.controller.csr;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.atomic.AtomicInteger;

/** The metrics of serving certificate requests. */
public final class CsrMetrics {
    final Counter approvals;
    final AtomicInteger pending = new AtomicInteger();

    public CsrMetrics(MeterRegistry registry) {
        approvals = Counter.builder("nodeaddr.serving.cert.approvals")
                .description("Serving certificate requests approved")
                .register(registry);
        Gauge.builder("nodeaddr.serving.certs.pending", pending::get)
                .description("Serving certificate requests that wait")
                .register(registry);
    }
}
