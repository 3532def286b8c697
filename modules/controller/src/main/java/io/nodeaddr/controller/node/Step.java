package io.nodeaddr.controller.node;

import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.Decision.Publish;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.FailedCheck;
import io.nodeaddr.core.policy.move.Kubelet;
import io.nodeaddr.core.policy.move.Move;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** What comes next for one Node. It also gives the Node its {@link SyncState}. */
public sealed interface Step {
    /**
     * Chooses the step, and changes nothing.
     *
     * @param decided empty while the Node has no answer, or is being written
     */
    static Step next(TrackedNode node, Optional<Decision> decided, WriteState writes, MoveChecks checks, Loop loop) {
        if (!node.isManaged()) {
            return new Ignore();
        }
        if (decided.isEmpty()) {
            return node.answer().isEmpty() ? new Lookup() : new Wait(Optional.empty());
        }
        Decision decision = decided.get();
        if (node.view().isOutsideCloud(decision)
                || (node.view().kubeletSetsAddresses() && decision instanceof Publish)) {
            return new LeaveAlone(decision);
        }
        NodeChange change = node.changeTo(decision);
        List<Patch> choices = Patch.choices(node, change, loop.instant());
        Duration now = loop.now();
        Predicate<Patch> repairWaits = it -> node.backoff().delaysRepair(it.part(), now);
        Predicate<Patch> retryWaits =
                it -> node.backoff().delaysRetry(it.part(), node.view().version(), now);
        boolean dryRun = writes == WriteState.DRY_RUN;
        Optional<Patch> patch = choices.stream()
                .filter(it -> !dryRun && !repairWaits.test(it) && !retryWaits.test(it))
                .findFirst();
        if (decision instanceof Decision.Hold hold) {
            boolean awaitsAnswers = hold.reason() == HoldReason.CLOUD_UNAVAILABLE && node.awaitsNeighbours();
            return awaitsAnswers ? new Wait(Optional.empty()) : new Hold(hold, patch);
        }
        Publish publish = (Publish) decision;
        if (change.isEmpty()) {
            return new InSync(publish);
        }
        if (node.history().flappingUntil().compareTo(now) > 0
                && choices.stream().anyMatch(Patch::isRepair)) {
            return new Hold(RivalWriters.flapping(node.view()), Optional.empty());
        }
        if (dryRun) {
            Probe probe = Probe.of(node, publish, change.moves(), checks);
            return probe.isPassed() ? new DryRun(publish, probe.probes()) : probe;
        }
        if (patch.isEmpty()) {
            return choices.stream().anyMatch(repairWaits) ? new BackOff(publish) : new Wait(decided);
        }
        Probe probe = Probe.of(node, publish, patch.get().moves(), checks);
        return probe.isPassed()
                ? new Write(
                        publish,
                        patch.get(),
                        probe.probes(),
                        patch.get().isPaced() && writes == WriteState.OUT_OF_MOVES)
                : probe;
    }

    default SyncState syncState() {
        return SyncState.PENDING;
    }

    /** Empty if the Node has not been decided. */
    default Optional<Decision> decision() {
        return Optional.empty();
    }

    /** The probes to repeat until the move is made. */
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
    record Ignore() implements Step {
        @Override
        public SyncState syncState() {
            return SyncState.IGNORED;
        }
    }

    /** The Node has no instance and needs none, or its kubelet would undo any write. */
    record LeaveAlone(Decision decided) implements Step {
        @Override
        public SyncState syncState() {
            return SyncState.IGNORED;
        }

        @Override
        public Optional<Decision> decision() {
            return Optional.of(decided);
        }
    }

    /** The cloud has yet to answer for the Node. */
    record Lookup() implements Step {}

    /**
     * Without a Decision, the Node waits for its write's reply or for its neighbours' first answers. With one, it waits
     * to retry a failed write.
     */
    record Wait(Optional<Decision> decision) implements Step {}

    /** The Node would be written now. */
    record DryRun(Publish publish, Optional<Probes> probes) implements Publishing {}

    /** Another writer or admission keeps undoing what is written, and the next repair waits. */
    record BackOff(Publish publish) implements Publishing {
        @Override
        public SyncState syncState() {
            return SyncState.OVERWRITTEN;
        }
    }

    /** A move waits, because its probes have no results yet or because a check has failed. */
    record Probe(Publish publish, Optional<Probes> probes, boolean isComplete, List<FailedCheck> failedChecks)
            implements Publishing {
        static Probe of(TrackedNode node, Publish publish, List<Move> moves, MoveChecks checks) {
            Kubelet kubelet = node.view().kubelet();
            Optional<Probes> probes = Optional.of(checks.probesFor(moves, kubelet))
                    .filter(all -> !all.isEmpty())
                    .map(all -> new Probes(all, kubelet.port(), kubelet.cordoned()));
            var results = probes.map(node::resultsOf).orElse(Optional.of(Map.of()));
            return new Probe(
                    publish,
                    probes,
                    results.isPresent(),
                    results.map(all -> checks.failed(moves, kubelet, all)).orElse(List.of()));
        }

        boolean isPassed() {
            return isComplete && failedChecks.isEmpty();
        }

        @Override
        public SyncState syncState() {
            return isComplete ? SyncState.MOVE_WAITING : SyncState.PENDING;
        }
    }

    /**
     * One patch brings the Node closer to its Decision. The Node is then reconciled again, so its taint goes only when
     * a Decision finds the addresses in place.
     *
     * @param waitsForToken whether it is a move that {@code --moves-per-minute} delays
     */
    record Write(Publish publish, Patch patch, Optional<Probes> probes, boolean waitsForToken) implements Publishing {
        @Override
        public SyncState syncState() {
            return patch.isPaced() ? SyncState.MOVE_WAITING : SyncState.PENDING;
        }
    }

    /** The Node is right. */
    record InSync(Publish publish) implements Publishing {
        @Override
        public SyncState syncState() {
            return SyncState.SETTLED;
        }
    }

    /** The Node keeps its addresses and its taint. A patch may still set its metadata, or remove dead addresses. */
    record Hold(Decision.Hold hold, Optional<Patch> patch) implements Step {
        @Override
        public SyncState syncState() {
            return SyncState.HELD;
        }

        @Override
        public Optional<Decision> decision() {
            return Optional.of(hold);
        }
    }
}
