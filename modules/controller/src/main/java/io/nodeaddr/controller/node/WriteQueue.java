package io.nodeaddr.controller.node;

import com.google.common.collect.Comparators;
import com.google.common.collect.Multimap;
import com.google.common.collect.TreeMultimap;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.Timer;
import io.nodeaddr.controller.loop.TokenBucket;
import io.nodeaddr.core.policy.move.LastMove;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A priority queue of patches, with at most one for each Node. A token bucket paces the moves among them. */
public final class WriteQueue {
    private static final int MAX_IN_FLIGHT = 16;

    /** When no patch could be sent for this long, one urgent patch may exceed that limit, so that Nodes still join. */
    private static final Duration STALLED_AFTER = Duration.ofMillis(500);

    /** Enough for one more at each stall, even if every write takes its whole timeout of ten seconds. */
    private static final int MAX_IN_FLIGHT_WHEN_STALLED = 40;

    /** New Nodes whose writes keep failing slowly must leave room for a sweep's writes. */
    private static final int MAX_RETRIES_IN_FLIGHT = MAX_IN_FLIGHT / 2;

    private static final Duration CONTROL_PLANE_POLL = Duration.ofMillis(250);

    private final Loop loop;
    private final WorkQueue work;
    private final NodePatcher patcher;
    private final BooleanSupplier moreMovesMayCome;
    private final boolean dryRun;
    private final Optional<TokenBucket> moveTokens;
    private final Timer timer;
    private final Multimap<Rank, Entry> queue =
            TreeMultimap.create(Comparator.<Rank>naturalOrder(), Comparator.comparingLong(Entry::order));
    private final Map<TrackedNode, Entry> byNode = new HashMap<>();
    private final Map<TrackedNode, Rank> inFlight = new HashMap<>();
    private long sequence;
    private Duration lastSent = Duration.ZERO;
    private volatile int depth;

    /** Nodes are decided in any order, so the control plane also waits while {@code moreMovesMayCome}. */
    public WriteQueue(
            Loop loop,
            WorkQueue work,
            NodePatcher patcher,
            int movesPerMinute,
            BooleanSupplier moreMovesMayCome,
            boolean dryRun) {
        this.loop = loop;
        this.work = work;
        this.patcher = patcher;
        this.moreMovesMayCome = moreMovesMayCome;
        this.dryRun = dryRun;
        this.moveTokens = movesPerMinute == 0
                ? Optional.empty()
                : Optional.of(new TokenBucket(
                        loop, movesPerMinute, Duration.ofMinutes(1).dividedBy(movesPerMinute)));
        this.timer = new Timer(loop, this::dispatch);
    }

    /** Takes a token for each move that these Nodes record, so that a restart grants no fresh burst. */
    public void countEarlierMoves(Collection<TrackedNode> nodes) {
        nodes.stream()
                .flatMap(node -> LastMove.of(node.state()).stream())
                .map(move -> Comparators.max(Duration.between(move.at(), loop.instant()), Duration.ZERO))
                .sorted(Comparator.reverseOrder())
                .forEach(age ->
                        moveTokens.ifPresent(tokens -> tokens.takeAt(loop.now().minus(age))));
    }

    /** How many patches are queued, paced moves aside. May be called from any thread. */
    public int depth() {
        return depth;
    }

    WriteState stateOf(TrackedNode node) {
        if (dryRun) {
            return WriteState.DRY_RUN;
        }
        if (inFlight.containsKey(node)) {
            return WriteState.WRITING;
        }
        return hasMoveToken() ? WriteState.READY : WriteState.OUT_OF_MOVES;
    }

    /**
     * Replaces the Node's queued patch, and keeps its place if the rank is the same. Of urgent patches the newest goes
     * first, so that a Node never waits for a whole pool that joined before it.
     */
    void submit(TrackedNode node, Patch patch, Priority priority) {
        Entry old = byNode.get(node);
        Rank rank = rankOf(node, patch, priority == Priority.URGENT || (old != null && old.rank() == Rank.URGENT));
        sequence++;
        long order = rank == Rank.URGENT ? -sequence : sequence;
        if (old != null && old.rank() == rank) {
            order = old.order();
        }
        remove(node);
        Entry entry = new Entry(node, patch, rank, order);
        byNode.put(node, entry);
        queue.put(rank, entry);
        dispatch();
    }

    void remove(TrackedNode node) {
        Entry entry = byNode.remove(node);
        if (entry != null) {
            queue.remove(entry.rank(), entry);
            updateDepth();
        }
    }

    /** Joins go before retries. A join that hit a conflict is still a join. */
    private static Rank rankOf(TrackedNode node, Patch patch, boolean isUrgent) {
        if (patch.isPaced()) {
            return node.state().isControlPlane() ? Rank.CONTROL_PLANE_MOVE : Rank.MOVE;
        }
        Optional<Kind> failure = node.backoff().lastFailure(patch.part());
        if (node.isNew()) {
            return failure.isEmpty() || failure.get() == Kind.CONFLICT ? Rank.URGENT : Rank.JOIN_RETRY;
        }
        return isUrgent && failure.isEmpty() ? Rank.URGENT : Rank.ROUTINE;
    }

    private void dispatch() {
        for (Optional<Entry> next = next(); next.isPresent(); next = next()) {
            send(next.get());
        }
        if (queue.containsKey(Rank.URGENT)) {
            timer.setIn(STALLED_AFTER);
        }
        if (!hasMoveToken() && queuedMoves() > 0) {
            moveTokens.map(TokenBucket::nextAt).ifPresent(timer::setFor);
        } else if (queue.containsKey(Rank.CONTROL_PLANE_MOVE)) {
            timer.setIn(CONTROL_PLANE_POLL);
        }
        updateDepth();
    }

    /** Skips the Nodes that wait to be reconciled, since their patches may be out of date. */
    private Optional<Entry> next() {
        for (Rank rank : queue.keySet()) {
            if (maySend(rank)) {
                for (Entry entry : queue.get(rank)) {
                    if (!work.contains(entry.node())) {
                        return Optional.of(entry);
                    }
                }
            }
        }
        return Optional.empty();
    }

    private boolean maySend(Rank rank) {
        if (inFlight.size() >= MAX_IN_FLIGHT) {
            return rank == Rank.URGENT
                    && inFlight.size() < MAX_IN_FLIGHT_WHEN_STALLED
                    && loop.now().minus(lastSent).compareTo(STALLED_AFTER) >= 0;
        }
        return switch (rank) {
            case URGENT, ROUTINE -> true;
            case MOVE -> hasMoveToken();
            case CONTROL_PLANE_MOVE -> hasMoveToken() && !hasOtherMoves();
            case JOIN_RETRY -> Collections.frequency(inFlight.values(), rank) < MAX_RETRIES_IN_FLIGHT;
        };
    }

    private boolean hasOtherMoves() {
        return queue.containsKey(Rank.MOVE) || inFlight.containsValue(Rank.MOVE) || moreMovesMayCome.getAsBoolean();
    }

    private void send(Entry entry) {
        TrackedNode node = entry.node();
        boolean isPaced = entry.patch().isPaced();
        remove(node);
        if (isPaced) {
            takeMoveToken();
        }
        inFlight.put(node, entry.rank());
        lastSent = loop.now();
        patcher.send(node, entry.patch(), failure -> {
            inFlight.remove(node);
            // A move that got no reply may have happened, so its token stays spent.
            if (isPaced && failure.isPresent() && failure.get().kind() != Kind.UNAVAILABLE) {
                moveTokens.ifPresent(TokenBucket::giveBack);
            }
            // Posted, so that the Node is reconciled first and its next patch can go at once.
            loop.post(this::dispatch);
        });
    }

    private void takeMoveToken() {
        moveTokens.ifPresent(TokenBucket::tryTake);
        if (!hasMoveToken()) {
            // The control plane was queued while there were tokens, so it has had no MoveWaiting Event yet.
            queue.get(Rank.CONTROL_PLANE_MOVE).forEach(entry -> work.enqueue(entry.node(), Priority.ROUTINE));
        }
    }

    private boolean hasMoveToken() {
        return moveTokens
                .filter(tokens -> tokens.nextAt().compareTo(loop.now()) <= 0)
                .isPresent();
    }

    private int queuedMoves() {
        return queue.get(Rank.MOVE).size() + queue.get(Rank.CONTROL_PLANE_MOVE).size();
    }

    private void updateDepth() {
        depth = queue.size() - queuedMoves();
    }

    /** The order in which patches are sent. */
    private enum Rank {
        /** The Node is joining, or has just changed. */
        URGENT,
        MOVE,
        CONTROL_PLANE_MOVE,
        JOIN_RETRY,
        /** A sweep found the change, or a running Node's write is retried. */
        ROUTINE
    }

    private record Entry(TrackedNode node, Patch patch, Rank rank, long order) {}
}
