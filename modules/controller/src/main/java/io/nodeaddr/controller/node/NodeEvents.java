package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.controller.kube.Event.Subject;
import io.nodeaddr.controller.loop.FaultLog;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.Patch.Part;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.Move;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports what happens to a Node, in the log, in Events and in counters. {@link StateReporter} reports what lasts. */
public final class NodeEvents {
    private static final Logger log = LoggerFactory.getLogger(NodeEvents.class);

    /** These are the only labels that a running Node is given. */
    private static final String BETA_LABELS =
            " As upstream does, nodeaddr copies the beta zone, region and instance-type labels to their stable names; to keep another value, change or remove the beta label.";

    private static final String RESTART_AGENTS =
            " Restart this Node's kube-proxy and CNI agent, which may keep the address that they started with.";

    private final Loop loop;
    private final EventRecorder recorder;
    private final NodeMetrics metrics;
    private final NodeChange.Mode mode;
    private final boolean dryRun;
    private final FaultLog cloudFaults;
    private final FaultLog writeFaults;

    public NodeEvents(Loop loop, EventRecorder recorder, NodeMetrics metrics, NodeChange.Mode mode, boolean dryRun) {
        this.loop = loop;
        this.recorder = recorder;
        this.metrics = metrics;
        this.mode = mode;
        this.dryRun = dryRun;
        this.cloudFaults = new FaultLog(loop, "Asking the cloud");
        this.writeFaults = new FaultLog(loop, "Writing Nodes");
    }

    void answered(Lookup lookup) {
        if (lookup instanceof Lookup.Unknown unknown) {
            cloudFaults.failed(unknown.cause());
        } else {
            cloudFaults.succeeded();
        }
    }

    void writeSucceeded(Part part) {
        metrics.wrote(part, Optional.empty());
        writeFaults.succeeded();
    }

    void writeFailed(TrackedNode node, Part part, ClusterException failure) {
        metrics.wrote(part, Optional.of(failure));
        if (failure.kind() == Kind.REFUSED || failure.kind() == Kind.UNAVAILABLE) {
            writeFaults.failed(failure.getMessage());
        }
        if (failure.kind() == Kind.REFUSED) {
            record(node, EventReason.WRITE_REFUSED, failure.getMessage());
        }
    }

    void initialised(TrackedNode node, List<NodeAddress> addresses) {
        String list = Text.list(addresses);
        metrics.initialization.record(loop.now().minus(node.firstSeen()));
        if (mode == NodeChange.Mode.ADDRESSES_ONLY) {
            log.info("The new Node {} has {}.", node.name(), list);
            record(node, EventReason.SYNCED, "The new Node has " + list + ".");
        } else {
            log.info("Node {} is initialised, with {}.", node.name(), list);
            record(node, EventReason.SYNCED, "Initialised, with " + list + ".");
        }
    }

    void labelled(TrackedNode node) {
        log.info("Node {} has its providerID or labels set.", node.name());
    }

    /** For a write to a running Node. */
    void statusChanged(TrackedNode node, NodeState before, NodeState after) {
        if (!after.addresses().equals(before.addresses())) {
            log.info(
                    "Node {} now has {}. It had {}.",
                    node.name(),
                    Text.list(after.addresses()),
                    Text.list(before.addresses()));
        }
        if (before.hasManagedLabel() && !after.hasManagedLabel()) {
            log.info(
                    "Node {} has lost the label {}, so that the CCM can mend it.",
                    node.name(),
                    NodeState.MANAGED_LABEL);
        }
    }

    void internalIpChanged(TrackedNode node, Patch.NewInternalIp change) {
        if (!change.moves().isEmpty()) {
            metrics.moves.increment();
            record(
                    node,
                    EventReason.MOVED,
                    "The first InternalIP moved " + Move.describe(change.moves()) + "." + RESTART_AGENTS);
            return;
        }
        metrics.internalIpChanges.increment();
        String why = change.to().containsAll(change.from()) ? "" : " The cloud does not confirm the old address.";
        record(
                node,
                EventReason.CHANGED,
                "The first InternalIP changed from %s to %s.%s"
                        .formatted(Text.list(change.from()), Text.list(change.to()), why));
    }

    /** In a dry run the CCM still does the job, so it is no rival. */
    void overwritten(TrackedNode node, Optional<String> managers) {
        if (!dryRun) {
            metrics.overwrites.increment();
            warn(node, EventReason.OVERWRITTEN, RivalWriters.overwritten(managers, mode));
        }
    }

    void initialisedByAnother(TrackedNode node, Optional<String> manager) {
        if (!dryRun) {
            warn(node, EventReason.INITIALISED_BY_ANOTHER, RivalWriters.initialisedByAnother(manager));
        }
    }

    void undone(TrackedNode node, Part part, List<String> what) {
        boolean isCopiedLabel = part == Part.METADATA && !node.state().isTainted();
        warn(
                node,
                EventReason.WRITE_UNDONE,
                "An admission rule or another controller undid what nodeaddr wrote: %s. The write is repeated, more slowly each time. Look for a mutating webhook or policy on Nodes, and for other writers with kubectl get node %s -o yaml --show-managed-fields.%s"
                        .formatted(Text.list(what), node.name(), isCopiedLabel ? BETA_LABELS : ""));
    }

    private void warn(TrackedNode node, EventReason reason, String message) {
        record(node, reason, message);
        log.warn("Node {}: {}", node.name(), message);
    }

    private void record(TrackedNode node, EventReason reason, String message) {
        recorder.record(Subject.of(node.view()), reason, message);
    }
}
