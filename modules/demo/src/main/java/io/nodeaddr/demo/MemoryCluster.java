package io.nodeaddr.demo;

import io.fabric8.kubernetes.client.Watcher;
import io.nodeaddr.controller.kube.Approval;
import io.nodeaddr.controller.kube.Cluster;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.Event;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.controller.kube.StatusPatch;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.policy.NodeChange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A cluster in memory, with the API server's check of versions and the fence's rule. It has Nodes, and no certificate requests. */
final class MemoryCluster implements Cluster {
    private final Map<String, NodeView> nodes = new LinkedHashMap<>();
    private final List<Watcher<NodeView>> watchers = new ArrayList<>();
    private int writes;

    MemoryCluster(List<NodeView> initial) {
        initial.forEach(node -> nodes.put(node.name(), node));
    }

    synchronized NodeView node(String name) {
        return Objects.requireNonNull(nodes.get(name));
    }

    /** Another controller's write of the addresses. Returns whether the fence let it through. */
    synchronized boolean overwrite(String name, List<NodeAddress> addresses) {
        NodeView node = node(name);
        boolean passes = !node.state().hasManagedLabel() || node.state().isIgnored();
        if (passes) {
            writeStatus(node, new StatusPatch(addresses, node.state().hasManagedLabel(), Optional.empty()));
        }
        return passes;
    }

    synchronized int size() {
        return nodes.size();
    }

    synchronized int writes() {
        return writes;
    }

    @Override
    public synchronized void watchNodes(Watcher<NodeView> watcher) {
        watchers.add(watcher);
        nodes.values().forEach(watcher::changed);
        watcher.listed();
    }

    @Override
    public String writeStatus(NodeView node, StatusPatch patch) {
        return write(node, version -> node.withStatus(patch, version));
    }

    @Override
    public void removeManagedLabel(NodeView node) {
        writeStatus(node, new StatusPatch(node.state().addresses(), false, Optional.empty()));
    }

    @Override
    public String writeMetadata(NodeView node, NodeChange change) {
        return write(node, version -> node.withMetadata(change, version));
    }

    private synchronized String write(NodeView base, Function<String, NodeView> patch) {
        if (!node(base.name()).version().equals(base.version())) {
            throw new ClusterException(ClusterException.Kind.CONFLICT, "the Node has a newer version.");
        }
        NodeView written = patch.apply("written-" + ++writes);
        nodes.put(written.name(), written);
        watchers.forEach(watcher -> watcher.changed(written));
        return written.version();
    }

    @Override
    public void watchRequests(Watcher<RequestView> watcher, Consumer<Approval> approvals) {
        watcher.listed();
    }

    @Override
    public void approve(RequestView request) {
        throw new ClusterException(ClusterException.Kind.GONE, "there is no such request.");
    }

    /** The demo's table says all that the Events would. */
    @Override
    public void record(Event event) {}
}
