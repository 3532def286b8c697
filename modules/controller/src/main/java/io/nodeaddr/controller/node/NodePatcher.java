package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.Cluster;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.kube.StatusPatch;
import io.nodeaddr.controller.loop.Loop;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Sends one patch against the Node's newest version, and stores the result in {@link NodeStore}. */
public final class NodePatcher {
    private final Loop loop;
    private final Cluster cluster;
    private final NodeStore nodes;

    public NodePatcher(Loop loop, Cluster cluster, NodeStore nodes) {
        this.loop = loop;
        this.cluster = cluster;
        this.nodes = nodes;
    }

    void send(TrackedNode node, Patch patch, Consumer<Optional<ClusterException>> done) {
        NodeView before = node.view();
        Optional<StatusPatch> status = patch.statusOf(before.state(), loop.instant());
        AtomicReference<NodeView> after = new AtomicReference<>(before);
        Offload.call(loop, () -> after.set(write(before, patch, status)), failure -> {
            failure.ifPresentOrElse(
                    cause -> nodes.writeFailed(node, patch, before, cause),
                    () -> nodes.writeSucceeded(node, new PendingWrite(patch, before, after.getAcquire())));
            done.accept(failure);
        });
    }

    private NodeView write(NodeView node, Patch patch, Optional<StatusPatch> status) {
        return status.map(it -> node.withStatus(it, cluster.writeStatus(node, it)))
                .orElseGet(() -> node.withMetadata(patch.change(), cluster.writeMetadata(node, patch.change())));
    }
}
