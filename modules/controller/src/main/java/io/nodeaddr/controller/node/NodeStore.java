package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.Answer.Freshness;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.Neighbours;
import io.nodeaddr.core.policy.NodeChange;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The cache of Nodes. The watch, the cloud, a write, a probe and a reload each store their result here, which enqueues
 * the Nodes concerned in the {@link WorkQueue}. Only the {@link Reconciler} starts look-ups, probes and writes for them.
 */
public final class NodeStore {
    private final Loop loop;
    private final WorkQueue work;
    private final Predicate<NodeState> isInScope;
    private final NodeChange.Mode mode;
    private final NodeEvents events;
    private final WriteTracker writes;
    private final DriftDetector drift;
    private final NodeIndexer indexer;
    private final Map<String, TrackedNode> byName = new LinkedHashMap<>();
    private final Set<TrackedNode> needLookup = new HashSet<>();
    private AddressPolicy policy;
    private volatile boolean listed;

    public NodeStore(
            Loop loop,
            WorkQueue work,
            Predicate<NodeState> isInScope,
            AddressPolicy policy,
            NodeChange.Mode mode,
            NodeEvents events) {
        this.loop = loop;
        this.work = work;
        this.isInScope = isInScope;
        this.policy = policy;
        this.mode = mode;
        this.events = events;
        this.writes = new WriteTracker(loop, mode, events);
        this.drift = new DriftDetector(loop, events);
        this.indexer = new NodeIndexer(loop, work);
    }

    /** A live view. */
    public Collection<TrackedNode> all() {
        return Collections.unmodifiableCollection(byName.values());
    }

    public Optional<TrackedNode> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Whether the first list has arrived. May be called from any thread. */
    public boolean areListed() {
        return listed;
    }

    /** Whether the Node of this name runs on the instance, or might because its own is not known yet. */
    public boolean claims(String name, Instance instance) {
        return named(name).filter(node -> indexer.mayClaim(node, instance)).isPresent();
    }

    public Neighbours neighbours() {
        return indexer.neighbours();
    }

    public void listed() {
        listed = true;
    }

    public void changed(NodeView view) {
        TrackedNode node = byName.get(view.name());
        if (node == null || !node.view().uid().equals(view.uid())) {
            deleted(view.name());
            node = new TrackedNode(view, loop.now(), mode);
            byName.put(view.name(), node);
        } else if (!writes.observe(node, view) || !update(node, view)) {
            return;
        }
        node.setInScope(isInScope.test(node.state()));
        if (!node.isManaged()) {
            ignore(node);
        }
        indexAndEnqueue(node, Priority.URGENT);
    }

    public void deleted(String name) {
        TrackedNode node = byName.remove(name);
        if (node != null) {
            node.setGone();
            ignore(node);
            indexAndEnqueue(node, Priority.URGENT);
        }
    }

    public void use(AddressPolicy newPolicy) {
        policy = newPolicy;
        for (TrackedNode node : byName.values()) {
            node.history().forgetInternalIpRepairs();
            work.enqueue(node, Priority.ROUTINE);
        }
    }

    /** True only once for each missing answer, since a joining kubelet changes its Node often. */
    boolean takeNeedsLookup(TrackedNode node) {
        return needLookup.remove(node);
    }

    /** @param latestGeneration that of the latest look-up started so far */
    Freshness answered(TrackedNode node, Answer answer, long latestGeneration, Priority priority) {
        events.answered(answer.lookup());
        Freshness freshness = node.isManaged() ? node.offer(answer, latestGeneration) : Freshness.STALE;
        if (freshness == Freshness.FRESH) {
            needLookup.remove(node);
            indexer.record(node, answer.lookup());
        } else if (node.isManaged() && node.answer().isEmpty()) {
            needLookup.add(node); // its identity changed during the look-up
        }
        indexAndEnqueue(node, needLookup.contains(node) ? Priority.URGENT : priority);
        return freshness;
    }

    void writeSucceeded(TrackedNode node, PendingWrite write) {
        writes.succeeded(node, write);
        indexAndEnqueue(node, Priority.URGENT);
    }

    void writeFailed(TrackedNode node, Patch patch, NodeView before, ClusterException cause) {
        writes.failed(node, patch, before, cause);
        indexAndEnqueue(node, Priority.URGENT);
    }

    void probed(TrackedNode node, Probes.Results results) {
        node.setProbeResults(results);
        work.enqueue(node, Priority.ROUTINE);
    }

    /** Applies the policy, and checks the Node for drift. Call it only while no write of the Node is in flight. */
    Decision decide(TrackedNode node, Answer answer) {
        writes.confirmUnanswered(node);
        NodeState state = node.initialization().forPolicy(node.state());
        Decision decision = policy.decide(state, answer.lookup(), indexer.neighboursOf(node));
        drift.check(node, decision);
        return decision;
    }

    /** Returns whether the Node needs reconciling. After a heartbeat it does not, unless a write conflicted with that. */
    private static boolean update(TrackedNode node, NodeView seen) {
        NodeView old = node.view();
        node.initialization().observe(old, seen);
        node.setView(seen);
        return !seen.kubelet().equals(old.kubelet())
                || seen.kubeletSetsAddresses() != old.kubeletSetsAddresses()
                || node.backoff().hadConflictAt(old.version());
    }

    private void indexAndEnqueue(TrackedNode node, Priority priority) {
        // A late result for a deleted Node must not release the addresses of a new Node with its name.
        if (byName.getOrDefault(node.name(), node).equals(node)) {
            indexer.updateAddresses(node);
        }
        if (node.isManaged()) {
            indexer.updateIdentity(node);
        }
        // Any change of the Node's identity can outdate its answer, even our own write of the providerID.
        if (node.isManaged() && node.answer().isEmpty()) {
            node.forgetAnswer();
            // The Nodes of the first list are left to the first sweep.
            if (indexer.expectAnswer(node) && listed) {
                needLookup.add(node);
            }
        }
        work.enqueue(node, priority);
    }

    private void ignore(TrackedNode node) {
        node.forgetAnswer();
        node.forgetRightAddresses();
        node.initialization().cancel();
        needLookup.remove(node);
        indexer.ignore(node);
    }
}
