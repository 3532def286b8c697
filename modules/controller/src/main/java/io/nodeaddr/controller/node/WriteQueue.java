package io.nodeaddr.controller.node;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.controller.loop.Alarm;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.Pace;
import io.nodeaddr.controller.node.WriteState.Mode;
import io.nodeaddr.core.policy.move.LastMove;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Decides when each patch is sent: one at a time for a Node, urgent ones first, and moves at their pace, with those of the control plane last. */
public final class WriteQueue {
    private static final int WORKERS = 16;

    /** New Nodes whose writes keep failing, perhaps slowly, leave the other workers free. */
    private static final int WORKERS_FOR_RETRIES = WORKERS / 2;

    private static final Duration OVERTAKING_INTERVAL = Duration.ofMillis(500);

    /** Enough that a write can still overtake when each of the others takes its whole timeout of ten seconds. */
    private static final int MOST_AT_ONCE = WORKERS + 24;

    private static final Duration CONTROL_PLANE_POLL = Duration.ofMillis(250);

    private final Loop loop;
    private final WorkQueue work;
    private final NodePatcher patcher;
    private final BooleanSupplier moreMovesMayCome;
    private final boolean dryRun;
    private final Pauses pauses;
    private final Optional<Pace> movePace;
    private final Pace overtakingPace;
    private final Alarm alarm;

    // A Node waits in one lane at most.
    private final Lane urgent = new Lane();
    private final Lane moves = new Lane();
    private final Lane controlPlaneMoves = new Lane();
    private final Lane retries = new Lane();
    private final Lane routine = new Lane();
    private final List<Lane> lanes = List.of(urgent, moves, controlPlaneMoves, retries, routine);
    private final Set<TrackedNode> writing = new HashSet<>();
    private volatile int depth;

    /** The control plane also waits while {@code moreMovesMayCome}, since Nodes are decided in any order. */
    public WriteQueue(
            Loop loop,
            WorkQueue work,
            NodePatcher patcher,
            int movesPerMinute,
            BooleanSupplier moreMovesMayCome,
            boolean dryRun) {
        this.moreMovesMayCome = moreMovesMayCome;
        this.loop = loop;
        this.work = work;
        this.patcher = patcher;
        this.dryRun = dryRun;
        this.pauses = new Pauses(loop, work);
        this.movePace = movesPerMinute == 0
                ? Optional.empty()
                : Optional.of(
                        new Pace(loop, movesPerMinute, Duration.ofMinutes(1).dividedBy(movesPerMinute)));
        this.overtakingPace = new Pace(loop, 2, OVERTAKING_INTERVAL);
        this.alarm = new Alarm(loop, this::dispatch);
    }

    /** Counts the moves that these Nodes record, so that a restart grants no fresh burst. */
    public void countEarlierMoves(Collection<TrackedNode> nodes) {
        nodes.stream()
                .flatMap(node -> LastMove.of(node.state()).stream())
                .map(move -> Comparators.max(Duration.between(move.at(), loop.instant()), Duration.ZERO))
                .sorted(Comparator.reverseOrder())
                .forEach(
                        age -> movePace.ifPresent(pace -> pace.takeAt(loop.now().minus(age))));
    }

    public WriteState stateOf(TrackedNode node) {
        return new WriteState(modeOf(node), pauses.pausedParts(node));
    }

    /** How many patches wait for a free worker. May be called from any thread. */
    public int depth() {
        return depth;
    }

    /** Replaces the patch that was waiting for the Node. It keeps its place if it stays in its lane. */
    public void submit(TrackedNode node, Patch patch, Priority priority) {
        Lane lane = laneFor(node, patch, priority);
        if (!lane.waiting.containsKey(node)) {
            withdraw(node);
        }
        lane.waiting.put(node, patch);
        dispatch();
    }

    /** Nothing is to be written for the Node now. */
    public void withdraw(TrackedNode node) {
        lanes.forEach(lane -> lane.waiting.remove(node));
        measure();
    }

    /** Nothing is left to write for the Node, so its failures no longer count. */
    public void release(TrackedNode node) {
        pauses.forget(node);
        withdraw(node);
    }

    private Mode modeOf(TrackedNode node) {
        if (dryRun) {
            return Mode.DRY_RUN;
        }
        if (writing.contains(node)) {
            return Mode.WRITING;
        }
        return hasMoveLeft() ? Mode.READY : Mode.OUT_OF_MOVES;
    }

    /** No retry stands in front of a joining Node, but for another's after a conflict, which is part of any join. */
    private Lane laneFor(TrackedNode node, Patch patch, Priority priority) {
        if (patch.isPaced()) {
            return node.state().isControlPlane() ? controlPlaneMoves : moves;
        }
        Optional<Kind> failure = pauses.lastFailure(node, patch.part());
        if (failure.isPresent() && !node.isNew()) {
            return routine;
        }
        if (failure.filter(kind -> kind != Kind.CONFLICT).isPresent()) {
            return retries;
        }
        return priority == Priority.URGENT || urgent.waiting.containsKey(node) ? urgent : routine;
    }

    private void dispatch() {
        boolean started = true;
        while (started && writing.size() < WORKERS) {
            started = urgent.startOldest()
                    || (hasMoveLeft() && moves.startOldest())
                    || (hasMoveLeft() && isControlPlanesTurn() && controlPlaneMoves.startOldest())
                    || (retries.running < WORKERS_FOR_RETRIES && retries.startOldest())
                    || routine.startOldest();
        }
        overtake();
        if (hasMoveLeft()) {
            if (!controlPlaneMoves.waiting.isEmpty()) {
                alarm.setIn(CONTROL_PLANE_POLL);
            }
        } else if (!moves.waiting.isEmpty() || !controlPlaneMoves.waiting.isEmpty()) {
            movePace.map(Pace::nextAt).ifPresent(alarm::setFor);
        }
        measure();
    }

    private boolean isControlPlanesTurn() {
        return moves.waiting.isEmpty() && moves.running == 0 && !moreMovesMayCome.getAsBoolean();
    }

    /** A control-plane Node that stood back learns by another pass that it now waits for the pace. */
    private void takeMove() {
        movePace.ifPresent(Pace::tryTake);
        if (!hasMoveLeft()) {
            controlPlaneMoves.waiting.keySet().forEach(node -> work.mark(node, Priority.ROUTINE));
        }
    }

    /**
     * While every worker is busy, the newest urgent patch goes now and then all the same. So a Node need not wait for a
     * pool that joined before it, and whose writes a webhook is slow to answer.
     */
    private void overtake() {
        if (urgent.waiting.isEmpty() || writing.size() < WORKERS || writing.size() >= MOST_AT_ONCE) {
            return;
        }
        if (overtakingPace.tryTake()) {
            Streams.findLast(urgent.current()).ifPresent(urgent::start);
        }
        alarm.setIn(OVERTAKING_INTERVAL);
    }

    private void failed(TrackedNode node, Patch patch, String version, ClusterException failure) {
        if (patch.isPaced() && failure.kind() != Kind.UNAVAILABLE) {
            movePace.ifPresent(Pace::giveBack);
        }
        pauses.failed(node, patch.part(), version, failure);
    }

    private boolean hasMoveLeft() {
        return movePace.filter(pace -> pace.nextAt().compareTo(loop.now()) <= 0).isPresent();
    }

    private void measure() {
        depth = urgent.waiting.size() + retries.waiting.size() + routine.waiting.size();
    }

    private final class Lane {
        final Map<TrackedNode, Patch> waiting = new LinkedHashMap<>();
        int running;

        /** The patch of a marked Node may be out of date. It is passed over until its pass replaces or withdraws it. */
        Stream<TrackedNode> current() {
            return waiting.keySet().stream().filter(node -> !work.isMarked(node));
        }

        boolean startOldest() {
            Optional<TrackedNode> oldest = current().findFirst();
            oldest.ifPresent(this::start);
            return oldest.isPresent();
        }

        void start(TrackedNode node) {
            Patch patch = Objects.requireNonNull(waiting.remove(node));
            String version = node.view().version();
            if (patch.isPaced()) {
                takeMove();
            }
            running++;
            writing.add(node);
            patcher.send(node, patch, failure -> {
                running--;
                writing.remove(node);
                failure.ifPresentOrElse(
                        cause -> failed(node, patch, version, cause), () -> pauses.succeeded(node, patch.part()));
                // After the Node's own pass, so that its next patch can have this worker.
                loop.post(WriteQueue.this::dispatch);
            });
        }
    }
}
