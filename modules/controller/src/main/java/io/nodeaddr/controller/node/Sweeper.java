package io.nodeaddr.controller.node;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.core.model.Lookup;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Looks up every Node at a fixed period, since no cloud announces a change of addresses. */
public final class Sweeper {
    private static final Duration STALLED_AFTER = Duration.ofSeconds(10);

    private final Loop loop;
    private final NodeStore nodes;
    private final CloudCaller caller;
    private final LookupQueue queue;
    private final Predicate<TrackedNode> needsFreshFacts;
    private final Set<TrackedNode> outstanding = new HashSet<>();
    private Duration lastAnswer = Duration.ZERO;
    private boolean hasSwept;
    private int sweepsOnNewSettings;
    private volatile Duration lastGoodSweep;

    /** @param needsFreshFacts the Nodes that must be fetched in full, because a cloud's sweep may reuse earlier facts */
    public Sweeper(
            Loop loop, NodeStore nodes, CloudCaller caller, LookupQueue queue, Predicate<TrackedNode> needsFreshFacts) {
        this.loop = loop;
        this.nodes = nodes;
        this.caller = caller;
        this.queue = queue;
        this.needsFreshFacts = needsFreshFacts;
        this.lastGoodSweep = loop.now();
    }

    /** A sweep is skipped while the last one still makes progress. If that one hangs, the next covers the other Nodes. */
    public void every(Duration period) {
        if (outstanding.isEmpty() || loop.now().minus(lastAnswer).compareTo(STALLED_AFTER) > 0) {
            sweep(false);
        }
        loop.after(period, () -> every(period));
    }

    /** For new settings. It also covers the Nodes that are being looked up with the old ones. */
    public void sweepAll() {
        sweep(true);
    }

    /** Whether the first sweep after the start or a reload is still running, and so may find more moves. */
    public boolean isOnNewSettings() {
        return sweepsOnNewSettings > 0;
    }

    /** May be called from any thread. Counts from the start until one sweep has had no failure. */
    public Duration ageOfLastGoodSweep() {
        return loop.now().minus(lastGoodSweep);
    }

    private void sweep(boolean evenIfOutstanding) {
        Sweep sweep = new Sweep(evenIfOutstanding || outstanding.isEmpty(), evenIfOutstanding || !hasSwept);
        hasSwept = true;
        List<TrackedNode> batch = nodes.all().stream()
                .filter(node -> node.isManaged() && (outstanding.add(node) || evenIfOutstanding))
                .toList();
        if (!batch.isEmpty()) {
            caller.expireCaches();
        }
        sweep.lookUp(
                Cloud::sweep, batch.stream().filter(needsFreshFacts.negate()).toList());
        sweep.lookUp(Cloud::find, batch.stream().filter(needsFreshFacts).toList());
        sweep.endIfAnswered();
    }

    private final class Sweep {
        private final boolean onNewSettings;
        private boolean good;
        private int batchesInFlight;

        Sweep(boolean coversAll, boolean onNewSettings) {
            this.onNewSettings = onNewSettings;
            good = coversAll;
            if (onNewSettings) {
                sweepsOnNewSettings++;
            }
        }

        void lookUp(CloudCaller.Operation operation, List<TrackedNode> batch) {
            if (!batch.isEmpty()) {
                batchesInFlight++;
                caller.lookUp(operation, batch, this::take, () -> {
                    batchesInFlight--;
                    endIfAnswered();
                });
            }
        }

        private void take(TrackedNode node, Answer answer) {
            good &= !(answer.lookup() instanceof Lookup.Unknown);
            lastAnswer = loop.now();
            outstanding.remove(node);
            queue.store(node, answer, Priority.ROUTINE);
        }

        void endIfAnswered() {
            if (batchesInFlight > 0) {
                return;
            }
            if (onNewSettings) {
                sweepsOnNewSettings--;
            }
            if (good) {
                lastGoodSweep = loop.now();
            }
        }
    }
}
