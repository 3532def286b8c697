package io.nodeaddr.controller;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.controller.csr.Approver;
import io.nodeaddr.controller.kube.Cluster;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.CloudCaller;
import io.nodeaddr.controller.node.EventRecorder;
import io.nodeaddr.controller.node.LabelRemover;
import io.nodeaddr.controller.node.LookupQueue;
import io.nodeaddr.controller.node.LoopWatcher;
import io.nodeaddr.controller.node.NodeEvents;
import io.nodeaddr.controller.node.NodePatcher;
import io.nodeaddr.controller.node.NodeStore;
import io.nodeaddr.controller.node.Prober;
import io.nodeaddr.controller.node.Reconciler;
import io.nodeaddr.controller.node.StateReporter;
import io.nodeaddr.controller.node.Step;
import io.nodeaddr.controller.node.Sweeper;
import io.nodeaddr.controller.node.TrackedNode;
import io.nodeaddr.controller.node.WorkQueue;
import io.nodeaddr.controller.node.WriteQueue;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.core.policy.NodeChange;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wires the controller, which does the job of the CCM's cloud-node controller or keeps the addresses beside it. Work
 * flows one way: every fact goes into the {@link NodeStore}, which enqueues the Node in the {@link WorkQueue}, and the
 * {@link Reconciler} then takes it one {@link Step} further. All state lives on the {@link Loop}. The public methods may
 * be called from any thread.
 */
public final class Controller {
    private static final Logger log = LoggerFactory.getLogger(Controller.class);

    private final Loop loop;
    private final Cluster cluster;
    private final Options options;
    private final Metrics metrics;
    private final NodeStore nodes;
    private final CloudCaller caller;
    private final Sweeper sweeper;
    private final WriteQueue writes;
    private final Optional<Approver> approver;
    private final Optional<LabelRemover> labelRemover;

    public Controller(Loop loop, Cluster cluster, Cloud cloud, AddressPolicy policy, Options options, Metrics metrics) {
        this.loop = loop;
        this.cluster = cluster;
        this.options = options;
        this.metrics = metrics;
        WorkQueue work = new WorkQueue(loop);
        EventRecorder events = new EventRecorder(loop, cluster, options.dryRun());
        nodes = new NodeStore(
                loop,
                work,
                node -> node.isInScope(options.ownsProviderId(), options.ignoreLabels()),
                policy,
                options.mode(),
                new NodeEvents(loop, events, metrics.nodes, options.mode(), options.dryRun()));
        caller = new CloudCaller(loop, cloud);
        LookupQueue lookups = new LookupQueue(loop, nodes, caller);

        approver = options.servingCerts()
                .map(rule -> new Approver(
                        loop,
                        cluster,
                        rule,
                        options.dryRun(),
                        options.seesAllNodes(),
                        events,
                        metrics.requests,
                        nodes,
                        lookups));
        Predicate<TrackedNode> hasRequest =
                node -> approver.filter(it -> it.hasRequestOf(node)).isPresent();
        sweeper = new Sweeper(loop, nodes, caller, lookups, hasRequest);
        NodePatcher patcher = new NodePatcher(loop, cluster, nodes);
        boolean labelsNodes = options.mode() == NodeChange.Mode.ADDRESSES_ONLY && !options.dryRun();
        labelRemover = Optional.of(new LabelRemover(loop, cluster, nodes))
                .filter(unused -> labelsNodes && !options.seesAllNodes());
        Prober prober = new Prober(loop, nodes, options.dialler());
        BooleanSupplier moreMovesMayCome = () -> !work.isEmpty() || sweeper.isOnNewSettings() || prober.hasUntried();
        writes = new WriteQueue(loop, work, patcher, options.movesPerMinute(), moreMovesMayCome, options.dryRun());
        StateReporter reporter = new StateReporter(
                events,
                metrics.nodes,
                options.mode(),
                options.ignoreLabels(),
                options.movesPerMinute(),
                options.dryRun());
        BiConsumer<TrackedNode, Step> listener = (node, step) -> {
            reporter.report(node, step);
            approver.ifPresent(it -> it.reconciled(node, step));
        };
        Reconciler reconciler =
                new Reconciler(loop, work, nodes, lookups, options.moveChecks(), prober, writes, listener);
        work.setReconciler(reconciler::reconcile);
    }

    public void start() {
        metrics.nodes.readFrom(caller::depth, writes::depth, sweeper::ageOfLastGoodSweep);
        cluster.watchNodes(new LoopWatcher<>(loop, nodes::changed, this::deleted, this::listed));
    }

    /** Whether the first list of Nodes has arrived. */
    public boolean isReady() {
        return nodes.areListed();
    }

    /** Applies new settings. The cloud may be the one in use. */
    public void reconfigure(Cloud cloud, AddressPolicy newPolicy) {
        loop.post(() -> {
            nodes.use(newPolicy);
            caller.use(cloud);
            if (nodes.areListed()) {
                sweeper.sweepAll();
            }
        });
    }

    private void deleted(String name) {
        Optional<TrackedNode> node = nodes.named(name);
        nodes.deleted(name);
        labelRemover.ifPresent(remover -> node.ifPresent(remover::left));
    }

    private void listed() {
        if (!nodes.areListed()) {
            nodes.listed();
            writes.countEarlierMoves(nodes.all());
            log.info("Watching {}.", Text.count(nodes.all().size(), "Node"));
            sweeper.every(options.sweepPeriod());
            approver.ifPresent(Approver::start);
        }
    }
}
