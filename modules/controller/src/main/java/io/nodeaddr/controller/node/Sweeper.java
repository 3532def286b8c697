package io.nodeaddr.controller.node;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.core.model.Lookup;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Asks about every Node at a fixed period. No cloud reports address changes, so this is how they arrive. */
public final class Sweeper {
    private static final Duration STALLED_AFTER = Duration.ofSeconds(10);

    private final Loop loop;
    private final Nodes nodes;
    private final CloudCaller caller;
    private final LookupQueue queue;
    private final Predicate<TrackedNode> needsFreshFacts;
    private final Set<TrackedNode> outstanding = new HashSet<>();
    private Duration lastAnswer = Duration.ZERO;
    private boolean hasSwept;
    private int sweepsOnNewSettings;
    private volatile Duration lastGoodSweep;

    /** @param needsFreshFacts the Nodes for which the cloud may not repeat what it said before */
    public Sweeper(
            Loop loop, Nodes nodes, CloudCaller caller, LookupQueue queue, Predicate<TrackedNode> needsFreshFacts) {
        this.loop = loop;
        this.nodes = nodes;
        this.caller = caller;
        this.queue = queue;
        this.needsFreshFacts = needsFreshFacts;
        this.lastGoodSweep = loop.now();
    }

    /** Sweeps never pile up: a slow one is left to finish, and one that hangs on a few Nodes is gone round. */
    public void every(Duration period) {
        if (outstanding.isEmpty() || loop.now().minus(lastAnswer).compareTo(STALLED_AFTER) > 0) {
            sweep(false);
        }
        loop.after(period, () -> every(period));
    }

    /** For new settings, which an answer that is under way knows nothing of. */
    public void sweepAll() {
        sweep(true);
    }

    /** Whether the first sweep after the start or a reload is under way, so that not all that it brings is known. */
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
        sweep.ask(Cloud::sweep, batch.stream().filter(needsFreshFacts.negate()).toList());
        sweep.ask(Cloud::find, batch.stream().filter(needsFreshFacts).toList());
        sweep.endIfAnswered();
    }

    private final class Sweep {
        private final boolean onNewSettings;
        private boolean good;
        private int questionsOut;

        Sweep(boolean coversAll, boolean onNewSettings) {
            this.onNewSettings = onNewSettings;
            good = coversAll;
            if (onNewSettings) {
                sweepsOnNewSettings++;
            }
        }

        void ask(CloudCaller.Question question, List<TrackedNode> batch) {
            if (!batch.isEmpty()) {
                questionsOut++;
                caller.ask(question, batch, this::take, () -> {
                    questionsOut--;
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
            if (questionsOut > 0) {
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
