package io.nodeaddr.controller;

import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.Patch;
import io.nodeaddr.controller.node.Probes;
import io.nodeaddr.controller.node.TrackedNode;
import io.nodeaddr.controller.node.WriteState;
import io.nodeaddr.controller.node.WriteState.Mode;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.Decision.Publish;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.FailedCheck;
import io.nodeaddr.core.policy.move.Kubelet;
import io.nodeaddr.core.policy.move.Move;
import io.nodeaddr.core.policy.move.MoveChecks;
import io.nodeaddr.core.policy.move.Probe;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What comes next for one Node. Nothing else gives a Node its {@link Standing}. */
sealed interface Step {
    /**
     * Chooses the step, and changes nothing.
     *
     * @param decided empty while the Node has no answer, or is being written
     */
    static Step next(TrackedNode node, Optional<Decision> decided, WriteState writes, MoveChecks checks, Loop loop) {
        if (!node.isManaged()) {
            return new Leave();
        }
        if (decided.isEmpty()) {
            return node.answer().isEmpty() ? new Ask() : new Wait(Optional.empty());
        }
        Decision decision = decided.get();
        if (node.view().isOutsideCloud(decision)
                || (node.view().kubeletSetsAddresses() && decision instanceof Publish)) {
            return new LeaveToKubelet(decision);
        }
        NodeChange change = node.changeTo(decision);
        List<Patch> choices = Patch.choices(node, change, loop.instant());
        Predicate<Patch> yields = it -> node.nextRepair(it.part()).compareTo(loop.now()) > 0;
        boolean dryRun = writes.mode() == Mode.DRY_RUN;
        Optional<Patch> patch = choices.stream()
                .filter(it -> !dryRun && !yields.test(it) && !writes.paused().contains(it.part()))
                .findFirst();
        if (decision instanceof Decision.Hold hold) {
            boolean isNoFaultYet = hold.reason() == HoldReason.CLOUD_UNAVAILABLE && node.awaitsNeighbours();
            return isNoFaultYet ? new Wait(Optional.empty()) : new Hold(hold, patch);
        }
        Publish publish = (Publish) decision;
        if (change.isEmpty()) {
            return new Settle(publish);
        }
        if (node.isFlapping(loop.now()) && choices.stream().anyMatch(Patch::isRepair)) {
            return new Hold(RivalWriters.flapping(node.view()), Optional.empty());
        }
        if (dryRun) {
            Check check = Check.of(node, publish, change.moves(), checks);
            return check.isPassed() ? new DryRun(publish, check.probes()) : check;
        }
        if (patch.isEmpty()) {
            return choices.stream().anyMatch(yields) ? new Yield(publish) : new Wait(decided);
        }
        Check check = Check.of(node, publish, patch.get().moves(), checks);
        return check.isPassed()
                ? new Write(
                        publish,
                        patch.get(),
                        check.probes(),
                        patch.get().isPaced() && writes.mode() == Mode.OUT_OF_MOVES)
                : check;
    }

    default Standing standing() {
        return Standing.PENDING;
    }

    /** The Decision that stands, if one does. */
    default Optional<Decision> decision() {
        return Optional.empty();
    }

    /** What is to be tried, again and again, until the move is made. */
    default Optional<Probes> probes() {
        return Optional.empty();
    }

    default List<FailedCheck> failedChecks() {
        return List.of();
    }

    /** A step for a Node that is to have the addresses of a Decision. */
    sealed interface Publishing extends Step {
        Publish publish();

        @Override
        default Optional<Decision> decision() {
            return Optional.of(publish());
        }
    }

    /** The Node is gone, or is not nodeaddr's. */
    record Leave() implements Step {
        @Override
        public Standing standing() {
            return Standing.IGNORED;
        }
    }

    /** The Node's kubelet would undo any write. */
    record LeaveToKubelet(Decision decided) implements Step {
        @Override
        public Standing standing() {
            return Standing.IGNORED;
        }

        @Override
        public Optional<Decision> decision() {
            return Optional.of(decided);
        }
    }

    /** The cloud has yet to answer for the Node. */
    record Ask() implements Step {}

    /**
     * Without a Decision, the Node waits for its write to end or for its neighbours' first answers. With one, it needs
     * a write that is paused.
     */
    record Wait(Optional<Decision> decision) implements Step {}

    /** The Node would be written now. */
    record DryRun(Publish publish, Optional<Probes> probes) implements Publishing {}

    /** Another writer or admission keeps undoing what is written, and the next repair waits. */
    record Yield(Publish publish) implements Publishing {
        @Override
        public Standing standing() {
            return Standing.OVERWRITTEN;
        }
    }

    /** A move waits for its checks: for the first results of its probes, or for those that have failed. */
    record Check(Publish publish, Optional<Probes> probes, boolean isComplete, List<FailedCheck> failedChecks)
            implements Publishing {
        static Check of(TrackedNode node, Publish publish, List<Move> moves, MoveChecks checks) {
            Kubelet kubelet = node.view().kubelet();
            Optional<Probes> probes = Optional.of(checks.probesFor(moves, kubelet))
                    .filter(all -> !all.isEmpty())
                    .map(all -> new Probes(all, kubelet.port(), kubelet.cordoned()));
            Optional<Map<Probe, Probe.Result>> results =
                    probes.map(node::resultsOf).orElse(Optional.of(Map.of()));
            return new Check(
                    publish,
                    probes,
                    results.isPresent(),
                    results.map(all -> checks.failed(moves, kubelet, all)).orElse(List.of()));
        }

        boolean isPassed() {
            return isComplete && failedChecks.isEmpty();
        }

        @Override
        public Standing standing() {
            return isComplete ? Standing.MOVE_WAITING : Standing.PENDING;
        }
    }

    /**
     * One patch brings the Node closer to its Decision. Another pass follows it, so the taint goes only when a Decision
     * finds the addresses in place.
     *
     * @param waitsForPace whether it is a move that has to wait for its turn, and not just for a free worker
     */
    record Write(Publish publish, Patch patch, Optional<Probes> probes, boolean waitsForPace) implements Publishing {
        @Override
        public Standing standing() {
            return patch.isPaced() ? Standing.MOVE_WAITING : Standing.PENDING;
        }
    }

    /** The Node is right. */
    record Settle(Publish publish) implements Publishing {
        @Override
        public Standing standing() {
            return Standing.SETTLED;
        }
    }

    /** The Node keeps its addresses and its taint. The patch gives it its providerID and labels all the same. */
    record Hold(Decision.Hold hold, Optional<Patch> patch) implements Step {
        @Override
        public Standing standing() {
            return Standing.HELD;
        }

        @Override
        public Optional<Decision> decision() {
            return Optional.of(hold);
        }
    }
}
