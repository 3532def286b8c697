package io.nodeaddr.app.run;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.nodeaddr.controller.Controller;
import io.nodeaddr.controller.kube.KubeCluster;
import io.nodeaddr.controller.kube.Leadership;
import io.nodeaddr.controller.loop.ThreadLoop;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.springframework.context.SmartLifecycle;

/** Runs the controller once this replica holds the Lease, or at once if there is no election. */
final class LeaderRunner implements SmartLifecycle, MeterBinder {
    private final Controller controller;
    private final KubeCluster cluster;
    private final ThreadLoop loop;
    private final Optional<Leadership> lease;
    private final CountDownLatch lost = new CountDownLatch(1);
    private volatile boolean running;
    private volatile boolean leading;

    LeaderRunner(Controller controller, KubeCluster cluster, ThreadLoop loop, Optional<Leadership> lease) {
        this.controller = controller;
        this.cluster = cluster;
        this.loop = loop;
        this.lease = lease;
    }

    @Override
    public void start() {
        running = true;
        lease.ifPresentOrElse(election -> election.start(this::lead, lost::countDown), this::lead);
    }

    /** Writing ends before the Lease is given up. */
    @Override
    public void stop() {
        running = false;
        loop.close();
        lease.ifPresent(Leadership::close);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** A leader is ready while it would see a new Node, and a standby while it could take over. */
    boolean isReady() {
        return leading ? seesNodes() : lease.filter(Leadership::canReachLease).isPresent();
    }

    void awaitLoss() throws InterruptedException {
        lost.await();
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("nodeaddr.leader", () -> leading ? 1 : 0)
                .description("Whether this replica is the one that acts")
                .register(registry);
        Gauge.builder("nodeaddr.node.watch.up", () -> seesNodes() ? 1 : 0)
                .description("Whether this replica has listed the Nodes and is watching them")
                .register(registry);
    }

    private void lead() {
        leading = true;
        controller.start();
    }

    private boolean seesNodes() {
        return controller.isReady() && cluster.isWatchingNodes();
    }
}
