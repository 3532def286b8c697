package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.Answer.Fate;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.Neighbours;
import io.nodeaddr.core.policy.NodeChange;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All that is known of the Nodes. The watch, the cloud, a write, a probe and a reload each store their fact here, which marks
 * the Nodes that it concerns in the {@link WorkQueue}. Nothing here acts on a fact.
 */
public final class Nodes {
    private final Loop loop;
    private final WorkQueue work;
    private final Predicate<NodeState> isInScope;
    private final NodeChange.Mode mode;
    private final Map<String, TrackedNode> byName = new LinkedHashMap<>();
    private final Neighbourhood neighbourhood;
    private final Set<TrackedNode> unasked = new HashSet<>();
    private AddressPolicy policy;
    private volatile boolean listed;

    public Nodes(
            Loop loop, WorkQueue work, Predicate<NodeState> isInScope, AddressPolicy policy, NodeChange.Mode mode) {
        this.loop = loop;
        this.work = work;
        this.isInScope = isInScope;
        this.policy = policy;
        this.mode = mode;
        this.neighbourhood = new Neighbourhood(loop, work);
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

    /** Whether the Node of this name is on the instance, or may be for all that is known. */
    public boolean claims(String name, Instance instance) {
        return named(name)
                .filter(node -> neighbourhood.mayClaim(node, instance))
                .isPresent();
    }

    public Neighbours neighbours() {
        return neighbourhood.known();
    }

    /** True once for a Node that lacks an answer: a joining kubelet changes its Node often, and one question serves. */
    public boolean takeUnasked(TrackedNode node) {
        return unasked.remove(node);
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
        } else if (!node.observe(view)) {
            return;
        }
        node.setInScope(isInScope.test(node.state()));
        if (!node.isManaged()) {
            leaveAlone(node);
        }
        updated(node, Priority.URGENT);
    }

    public void deleted(String name) {
        TrackedNode node = byName.remove(name);
        if (node != null) {
            node.setGone();
            leaveAlone(node);
            updated(node, Priority.URGENT);
        }
    }

    public void use(AddressPolicy newPolicy) {
        policy = newPolicy;
        for (TrackedNode node : byName.values()) {
            node.flapping().forget();
            work.mark(node, Priority.ROUTINE);
        }
    }

    /** The last ticket is that of the last question asked so far. */
    public Fate answered(TrackedNode node, Answer answer, long lastTicket, Priority priority) {
        node.add(new News.Answered(answer.lookup()));
        Fate fate = node.isManaged() ? node.offer(answer, lastTicket) : Fate.OUTDATED;
        if (fate == Fate.KEPT) {
            unasked.remove(node);
            neighbourhood.record(node, answer.lookup());
        } else if (node.isManaged() && node.answer().isEmpty()) {
            unasked.add(node); // its identity changed while the question was out
        }
        updated(node, unasked.contains(node) ? Priority.URGENT : priority);
        return fate;
    }

    public void wrote(TrackedNode node, Patch patch, NodeView before, NodeView after) {
        node.drift().forgetUnconfirmed();
        mayHaveApplied(node, patch);
        switch (patch.part()) {
            case ADDRESSES -> settle(node, after.state().addresses());
            case REMOVAL -> node.removals().made(loop.now());
            case METADATA -> node.metadataDrift().wrote(patch.change(), loop.now());
        }
        node.add(new News.Patched(patch.part(), Optional.empty()));
        node.wrote(patch, before, after);
        updated(node, Priority.URGENT);
    }

    public void writeFailed(TrackedNode node, Patch patch, NodeView sent, ClusterException failure) {
        if (failure.kind() == ClusterException.Kind.UNAVAILABLE) {
            if (patch.part() == Patch.Part.ADDRESSES) {
                node.drift().mayHaveWritten(patch.addresses().orElseThrow(), patch.newInternalIp());
            }
            mayHaveApplied(node, patch);
        } else if (failure.kind() == ClusterException.Kind.CONFLICT) {
            node.conflicted(sent);
        }
        node.add(new News.Patched(patch.part(), Optional.of(failure)));
        updated(node, Priority.URGENT);
    }

    public void probed(TrackedNode node, Probes.Results results) {
        node.setProbed(results);
        work.mark(node, Priority.ROUTINE);
    }

    public void forgetProbe(TrackedNode node) {
        node.setProbed(null);
    }

    /** Applies the policy, and notes what the Decision rests on and whether the Node has drifted from it. */
    public Decision decide(TrackedNode node, Answer answer) {
        NodeState state = node.state();
        if (!mode.missesLabelOn(state) && node.drift().isUnconfirmed(state.addresses())) {
            node.drift().confirm(state.addresses()).ifPresent(node::add);
            settle(node, state.addresses());
        }
        Decision decision = policy.decide(node.arrival().forPolicy(state), answer.lookup(), neighbourhood.of(node));
        NodeChange change = node.changeTo(decision);
        if (change.addresses().isPresent() || change.setsManagedLabel()) {
            node.drift().notice(node.view(), change.setsManagedLabel(), loop).ifPresent(node::add);
        } else if (decision instanceof Decision.Publish) {
            settle(node, state.addresses());
        }
        node.arrival().notice().ifPresent(node::add);
        node.metadataDrift().notice(change, loop).ifPresent(node::add);
        if (change.removal().isPresent()) {
            node.removals().need(Repairs.RELAXED, loop);
        } else {
            node.removals().cancel();
        }
        Stream.concat(
                        Stream.of(Patch.Part.values()).map(node::nextRepair),
                        Stream.of(node.flapping().pausedUntil()))
                .filter(time -> time.compareTo(loop.now()) > 0)
                .forEach(time -> work.markAt(node, time));
        return decision;
    }

    private void settle(TrackedNode node, List<NodeAddress> addresses) {
        node.drift().settle(addresses, loop.now());
        node.arrival().addressed();
    }

    private void mayHaveApplied(TrackedNode node, Patch patch) {
        if (patch.isRepair()) {
            node.flapping().repaired(loop.now());
        }
        if (patch.part() == Patch.Part.REMOVAL) {
            node.drift().forget(); // what was last decided is dead, and nothing to put back
        }
        if (patch.part() == Patch.Part.METADATA && patch.change().removesTaint()) {
            node.arrival().mayHaveUntainted();
        }
    }

    /** Any fact can leave a Node without an answer, even our own write of its providerID. */
    private void updated(TrackedNode node, Priority priority) {
        // A late answer about a deleted Node must not release the addresses of a new Node of its name.
        if (byName.getOrDefault(node.name(), node).equals(node)) {
            neighbourhood.observe(node);
        }
        if (node.isManaged()) {
            neighbourhood.identify(node);
        }
        if (node.isManaged() && node.answer().isEmpty()) {
            node.forgetAnswer();
            // The first sweep asks about the Nodes of the first list.
            if (neighbourhood.expect(node) && listed) {
                unasked.add(node);
            }
        }
        work.mark(node, priority);
    }

    private void leaveAlone(TrackedNode node) {
        node.forgetAnswer();
        node.drift().forget();
        node.arrival().forget();
        unasked.remove(node);
        neighbourhood.leave(node);
    }
}
