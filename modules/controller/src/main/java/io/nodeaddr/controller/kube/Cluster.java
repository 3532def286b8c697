package io.nodeaddr.controller.kube;

import io.nodeaddr.core.policy.NodeChange;
import java.util.function.Consumer;

/**
 * All that the controller does to Kubernetes. A write blocks, is guarded by the version of the object given, and throws
 * {@link ClusterException} if it fails.
 */
public interface Cluster {
    /** Returns at once, and keeps trying while the API server is away. */
    void watchNodes(Watcher<NodeView> watcher);

    /**
     * Like {@link #watchNodes}, for kubelet serving certificate requests. One that is decided counts as deleted.
     *
     * @param approvals gets each approved request, old ones included, just before it counts as deleted
     */
    void watchRequests(Watcher<RequestView> watcher, Consumer<Approval> approvals);

    /** Returns the Node's new version. */
    String writeStatus(NodeView node, StatusPatch patch);

    /** Guarded by the Node's UID alone, since a Node that has left the selector is no longer watched. */
    void removeManagedLabel(NodeView node);

    /** Writes the providerID, the labels and the removal of the taints, and returns the Node's new version. */
    String writeMetadata(NodeView node, NodeChange change);

    void approve(RequestView request);

    void record(Event event);

    /** Gets the versions of each object in order, from one thread at a time. */
    interface Watcher<T> {
        void changed(T object);

        void deleted(String name);

        /** Every object that existed at the start has been reported. */
        void listed();
    }
}
