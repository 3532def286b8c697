package io.nodeaddr.controller.node;

import com.google.common.collect.Comparators;
import io.nodeaddr.controller.kube.Cluster;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.loop.FaultLog;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.core.model.NodeState;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a Node that has left {@code --node-selector} back to the CCM, by removing the label that the fence looks for. */
public final class LabelRemover {
    private static final Logger log = LoggerFactory.getLogger(LabelRemover.class);
    private static final Duration RETRY = Duration.ofSeconds(5);

    private final Loop loop;
    private final Cluster cluster;
    private final NodeStore nodes;
    private final FaultLog faults;
    private final Queue<NodeView> waiting = new ArrayDeque<>();
    private boolean sending;

    public LabelRemover(Loop loop, Cluster cluster, NodeStore nodes) {
        this.loop = loop;
        this.cluster = cluster;
        this.nodes = nodes;
        this.faults = new FaultLog(loop, "Removing the label " + NodeState.MANAGED_LABEL);
    }

    /** The watch reports a deleted Node in the same way. The patch then gets a 404, which is harmless. */
    public void left(TrackedNode node) {
        if (node.state().hasManagedLabel() && !node.state().isIgnored()) {
            waiting.add(node.view());
            sendNext();
        }
    }

    private void sendNext() {
        while (!sending && !waiting.isEmpty()) {
            NodeView node = waiting.remove();
            if (nodes.named(node.name()).isEmpty()) {
                sending = true;
                Offload.call(loop, () -> cluster.removeManagedLabel(node), failure -> sent(node, failure));
            }
        }
    }

    private void sent(NodeView node, Optional<ClusterException> failure) {
        Duration pause = Duration.ZERO;
        if (failure.isEmpty()) {
            faults.succeeded();
            log.info(
                    "Node {} has left --node-selector, and has lost the label {}.",
                    node.name(),
                    NodeState.MANAGED_LABEL);
        } else if (failure.get().kind() == ClusterException.Kind.UNAVAILABLE) {
            faults.failed(failure.get().getMessage());
            waiting.add(node);
            pause = Comparators.max(RETRY, failure.get().retryAfter());
        } else if (failure.get().kind() == ClusterException.Kind.REFUSED) {
            log.warn(
                    "Node {} has left --node-selector, and keeps the label {}: {}",
                    node.name(),
                    NodeState.MANAGED_LABEL,
                    failure.get().getMessage());
        }
        loop.after(pause, () -> {
            sending = false;
            sendNext();
        });
    }
}
