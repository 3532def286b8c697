package io.nodeaddr.controller.csr;

import com.google.common.collect.Comparators;
import io.nodeaddr.controller.csr.PendingRequests.Request;
import io.nodeaddr.controller.kube.Cluster;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.controller.kube.Event;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.controller.loop.FaultLog;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.TokenBucket;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.controller.node.EventRecorder;
import io.nodeaddr.controller.node.LookupQueue;
import io.nodeaddr.controller.node.LoopWatcher;
import io.nodeaddr.controller.node.NodeStore;
import io.nodeaddr.controller.node.Offload;
import io.nodeaddr.controller.node.Step;
import io.nodeaddr.controller.node.SyncState;
import io.nodeaddr.controller.node.TrackedNode;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.cert.ServingCertPolicy;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.policy.Decision;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Approves kubelet serving certificates. A request waits for a Decision on facts newer than itself, and is checked
 * again at each later Decision. It is never denied, since a denial makes a kubelet ask about 110 times an hour.
 */
public final class Approver {
    private static final Logger log = LoggerFactory.getLogger(Approver.class);
    private static final int MAX_IN_FLIGHT = 8;
    private static final Duration RETRY = Duration.ofSeconds(30);

    private final Loop loop;
    private final Cluster cluster;
    private final ServingCertPolicy policy;
    private final boolean dryRun;
    private final boolean seesAllNodes;
    private final EventRecorder events;
    private final CsrMetrics metrics;
    private final NodeStore nodes;
    private final PendingRequests pending;
    private final FaultLog faults;
    private final TokenBucket logLimit;
    private final Set<Request> queued = new LinkedHashSet<>();
    private int inFlight;

    public Approver(
            Loop loop,
            Cluster cluster,
            ServingCertPolicy policy,
            boolean dryRun,
            boolean seesAllNodes,
            EventRecorder events,
            CsrMetrics metrics,
            NodeStore nodes,
            LookupQueue lookups) {
        this.loop = loop;
        this.cluster = cluster;
        this.policy = policy;
        this.dryRun = dryRun;
        this.seesAllNodes = seesAllNodes;
        this.events = events;
        this.metrics = metrics;
        this.nodes = nodes;
        this.pending = new PendingRequests(loop, nodes, lookups, this::isOurs, metrics.pending);
        this.logLimit = new TokenBucket(loop, 100, Duration.ofSeconds(1)); // a flood of requests must not flood the log
        this.faults = new FaultLog(loop, "Approving serving certificates");
    }

    public void start() {
        cluster.watchRequests(
                new LoopWatcher<>(loop, this::changed, pending::remove, () -> {}),
                approval -> loop.post(() -> pending.approved(approval)));
    }

    /** Any later answer for such a Node may approve its request, so even a sweep must not reuse earlier facts. */
    public boolean hasRequestOf(TrackedNode node) {
        return !pending.of(node.name()).isEmpty();
    }

    /** Checks the Node's requests against its Decision. Without one, its queued approvals are withdrawn. */
    public void reconciled(TrackedNode node, Step step) {
        pending.recount(node);
        if (node.isManaged()) {
            pending.takeFlawed(node.name()).ifPresent(request -> object(request, request.view.flaws()));
        }
        Optional<Decision> decision = step.decision();
        for (Request request : pending.of(node.name())) {
            if (decision.isEmpty()) {
                queued.remove(request);
            } else if (!request.sent && node.answer().orElseThrow().generation() > request.generation) {
                judge(
                        request,
                        decision.get(),
                        step.syncState() == SyncState.MOVE_WAITING
                                ? node.state().ips()
                                : List.of());
            }
        }
        approveNext();
    }

    private void changed(RequestView view) {
        Request request = pending.add(view);
        if (!isOurs(request.node())) {
            return;
        }
        if (view.sound().isEmpty()) {
            object(request, view.flaws());
        } else if (nodes.named(request.node()).isEmpty()) {
            object(request, List.of(ServingCertPolicy.noSuchNode(request.node())));
        }
    }

    /** Under a selector, a Node that does not exist cannot be told from another controller's. */
    private boolean isOurs(String node) {
        return nodes.named(node).map(TrackedNode::isManaged).orElse(seesAllNodes);
    }

    private void judge(Request request, Decision decision, List<IpAddress> kept) {
        List<String> objections =
                policy.objections(request.content(), decision, kept, nodes::claims, nodes.neighbours());
        if (objections.isEmpty()) {
            queued.add(request);
        } else {
            queued.remove(request);
            object(request, objections);
        }
    }

    private void object(Request request, List<String> objections) {
        if (pending.isSuperseded(request)) {
            return;
        }
        String message = String.join(" ", objections);
        events.record(Event.Subject.of(request.view), EventReason.NOT_APPROVED, message);
        if (!message.equals(request.lastObjection) && logLimit.tryTake()) {
            request.lastObjection = message;
            log.warn("Certificate request {} stays pending: {}", Text.quote(request.view.name()), message);
        }
    }

    private void approveNext() {
        while (inFlight < MAX_IN_FLIGHT && !queued.isEmpty()) {
            Request request = queued.iterator().next();
            queued.remove(request);
            if (pending.of(request.node()).contains(request)) {
                approve(request);
            }
        }
    }

    private void approve(Request request) {
        request.sent = true;
        if (dryRun) {
            log.info("Dry run: would approve {}.", request.describe());
            return;
        }
        inFlight++;
        Offload.call(loop, () -> cluster.approve(request.view), failure -> {
            inFlight--;
            if (failure.isEmpty()) {
                faults.succeeded();
                pending.approved(request);
                metrics.approvals.increment();
                log.info("Approved {}.", request.describe());
            } else if (failure.get().kind() == Kind.REFUSED || failure.get().kind() == Kind.UNAVAILABLE) {
                // After a conflict or a deletion, the watch tells what became of the request.
                faults.failed(failure.get().getMessage());
                loop.after(Comparators.max(RETRY, failure.get().retryAfter()), () -> {
                    request.sent = false;
                    pending.lookUpAgain(request.node());
                });
            }
            approveNext();
        });
    }
}
