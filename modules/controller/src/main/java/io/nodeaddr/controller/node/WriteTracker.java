package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.Patch.Part;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Follows each patch from its reply to the watch, and records and reports what it really did. */
record WriteTracker(Loop loop, NodeChange.Mode mode, NodeEvents events) {
    void succeeded(TrackedNode node, PendingWrite write) {
        Patch patch = write.patch();
        events.writeSucceeded(patch.part());
        node.backoff().succeeded(patch.part());
        node.unansweredWrites().clear(); // they were guarded by an older resourceVersion, and can no longer land
        mayHaveApplied(node, patch);
        switch (patch.part()) {
            case ADDRESSES -> node.hasRightAddresses(write.expected().state().addresses(), loop.now());
            case METADATA -> node.history().wroteMetadata(patch.change());
            case REMOVAL -> {}
        }
        node.backoff().repaired(patch.part(), loop.now());

        String oldVersion = write.before().version();
        if (write.expected().version().equals(oldVersion)) {
            verify(node, write, write.before()); // admission undid all of it, so the watch will show nothing
        } else if (node.view().version().equals(oldVersion)) {
            node.setView(write.expected()); // so that the next patch need not wait for the watch
            node.pendingWrites().add(write);
        } else {
            verify(node, write, node.view()); // the watch was faster than the reply
        }
    }

    void failed(TrackedNode node, Patch patch, NodeView before, ClusterException cause) {
        events.writeFailed(node, patch.part(), cause);
        node.backoff().failed(patch.part(), before.version(), cause, loop);
        if (cause.kind() == Kind.UNAVAILABLE) {
            mayHaveApplied(node, patch);
            if (patch.part() == Part.ADDRESSES) {
                node.unansweredWrites().removeIf(earlier -> earlier.addresses().equals(patch.addresses()));
                node.unansweredWrites().add(patch);
            }
        }
    }

    /**
     * Verifies the pending writes that this version from the watch includes.
     *
     * @return false if one of our writes has already replaced this version
     */
    boolean observe(TrackedNode node, NodeView seen) {
        List<PendingWrite> pending = node.pendingWrites();
        boolean isCurrent =
                pending.stream().noneMatch(write -> write.before().version().equals(seen.version()));
        Predicate<PendingWrite> isIncluded =
                write -> isCurrent || write.expected().version().equals(seen.version());
        pending.stream().filter(isIncluded).forEach(write -> verify(node, write, seen));
        pending.removeIf(isIncluded);
        return isCurrent;
    }

    /** A patch that got no reply may still have been applied. Its addresses must not be blamed on another writer. */
    void confirmUnanswered(TrackedNode node) {
        NodeState state = node.state();
        Optional<Patch> applied = node.unansweredWrites().stream()
                .filter(patch -> patch.addresses().equals(Optional.of(state.addresses())))
                .findAny();
        if (applied.isPresent() && !mode.missesLabelOn(state)) {
            node.unansweredWrites().clear();
            node.hasRightAddresses(state.addresses(), loop.now());
            applied.get().newInternalIp().ifPresent(change -> events.internalIpChanged(node, change));
        }
    }

    private void mayHaveApplied(TrackedNode node, Patch patch) {
        if (patch.isRepair()) {
            node.history().repairedInternalIp(loop.now());
        }
        if (patch.part() == Part.REMOVAL) {
            node.forgetRightAddresses(); // they are dead, so putting them back would be no repair
        }
        if (patch.part() == Part.METADATA && patch.change().removesTaint()) {
            node.initialization().sentTaintRemoval();
        }
    }

    /** {@code seen} is the version that the patch made, or a later one. */
    private void verify(TrackedNode node, PendingWrite write, NodeView seen) {
        if (write.patch().part() == Part.METADATA) {
            verifyMetadata(node, write, seen.state());
        } else {
            // If a later version has other addresses, another writer set them, and ours were there in between.
            boolean isOurVersion = seen.version().equals(write.expected().version());
            verifyAddresses(node, write, (isOurVersion ? seen : write.expected()).state());
        }
    }

    private void verifyMetadata(TrackedNode node, PendingWrite write, NodeState after) {
        NodeChange change = write.patch().change();
        String providerId = write.expected().state().identity().providerId();
        if (write.patch().initialises()) {
            if (!after.hasStartupTaint() && !(after.uninitialized() && change.removesTaint())) {
                events.initialised(node, after.addresses());
            }
        } else if (after.labels().entrySet().containsAll(change.labels().entrySet())
                && after.identity().providerId().equals(providerId)) {
            events.labelled(node);
        }
    }

    private void verifyAddresses(TrackedNode node, PendingWrite write, NodeState after) {
        Patch patch = write.patch();
        NodeState before = write.before().state();
        NodeState expected = write.expected().state();
        boolean wasNew = before.isTainted() || patch.initialises();
        boolean hasInternalIps = after.firstInternalIps().equals(expected.firstInternalIps());

        if (!NodeAddress.same(after.addresses(), expected.addresses())) {
            // A new Node counts too, since a CCM may remove its taint before the next try.
            boolean setsNewInternalIp = wasNew || patch.newInternalIp().isPresent();
            node.history().setChangedByAdmission(setsNewInternalIp && !hasInternalIps);
        } else if (patch.initialises()) {
            events.initialised(node, after.addresses());
        }
        if (!wasNew) {
            events.statusChanged(node, before, after);
            if (hasInternalIps) {
                patch.newInternalIp().ifPresent(change -> events.internalIpChanged(node, change));
            }
        }
    }
}
