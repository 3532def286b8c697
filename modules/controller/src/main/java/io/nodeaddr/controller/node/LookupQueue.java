package io.nodeaddr.controller.node;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.controller.loop.Backoff;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.Timer;
import io.nodeaddr.controller.loop.TokenBucket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Batches the look-ups that cannot wait for a sweep. Retries are batched apart from first look-ups, so that a Node that
 * keeps failing never delays a joining one.
 */
public final class LookupQueue {
    private static final Duration BATCH_GAP = Duration.ofMillis(250);
    private static final int MAX_BATCHES_IN_FLIGHT = 8;

    private final Loop loop;
    private final NodeStore nodes;
    private final CloudCaller caller;
    private final Batcher firstTries;
    private final Batcher retries;
    private final Timer retryTimer;
    private final Map<TrackedNode, Retry> scheduled = new LinkedHashMap<>();
    private final Map<TrackedNode, Integer> failures = new HashMap<>();

    public LookupQueue(Loop loop, NodeStore nodes, CloudCaller caller) {
        this.loop = loop;
        this.nodes = nodes;
        this.caller = caller;
        this.firstTries = new Batcher();
        this.retries = new Batcher();
        this.retryTimer = new Timer(loop, this::startDueRetries);
    }

    /** An answer with a higher generation comes from a look-up that started after this call. */
    public long latestGeneration() {
        return caller.latestGeneration();
    }

    /** The first Node of a burst is looked up at once, and the rest together. */
    public void enqueue(TrackedNode node) {
        firstTries.add(List.of(node));
    }

    /** Looks the Node up again after a back-off, which stays short if it is urgent. */
    void retry(TrackedNode node, boolean isUrgent) {
        Retry planned = scheduled.get(node);
        if (retries.has(node) || (planned != null && (planned.isUrgent() || !isUrgent))) {
            return;
        }
        Duration delay =
                (isUrgent ? Backoff.SHORT : Backoff.LONG).after(failures.merge(node, 1, Integer::sum), loop.random());
        Retry retry = new Retry(loop.now().plus(delay.dividedBy(2)), loop.now().plus(delay), isUrgent);
        scheduled.put(node, retry);
        retryTimer.setFor(retry.due());
    }

    /** The Node needs no more retries. */
    void forget(TrackedNode node) {
        scheduled.remove(node);
        failures.remove(node);
    }

    /** After an uncertain answer the Node is looked up again with the retries, without a back-off. */
    void store(TrackedNode node, Answer answer, Priority priority) {
        Answer.Freshness freshness = nodes.answered(node, answer, caller.latestGeneration(), priority);
        if (freshness == Answer.Freshness.UNCERTAIN && node.answer().isPresent()) {
            retries.add(List.of(node));
        }
    }

    /** A due retry takes along all that are past half of their back-off, so an outage is retried in one batch. */
    private void startDueRetries() {
        Duration now = loop.now();
        List<TrackedNode> ready = new ArrayList<>();
        if (scheduled.values().stream().anyMatch(retry -> retry.due().compareTo(now) <= 0)) {
            scheduled.forEach((node, retry) -> {
                if (retry.earliest().compareTo(now) <= 0) {
                    ready.add(node);
                }
            });
        }
        ready.forEach(scheduled::remove);
        retries.add(ready);
        scheduled.values().stream().map(Retry::due).min(Duration::compareTo).ifPresent(retryTimer::setFor);
    }

    private record Retry(Duration earliest, Duration due, boolean isUrgent) {}

    /** A Node is in one batch at a time, so that one whose look-ups hang cannot use up all the batches. */
    private final class Batcher {
        private final Set<TrackedNode> waiting = new LinkedHashSet<>();
        private final Set<TrackedNode> inFlight = new HashSet<>();
        private final Set<TrackedNode> wantedAgain = new HashSet<>();
        private final TokenBucket rateLimit = new TokenBucket(loop, 1, BATCH_GAP);
        private final Timer timer = new Timer(loop, this::flush);
        private int running;

        void add(List<TrackedNode> batch) {
            batch.forEach(node -> (inFlight.contains(node) ? wantedAgain : waiting).add(node));
            flush();
        }

        boolean has(TrackedNode node) {
            return waiting.contains(node) || inFlight.contains(node);
        }

        private void flush() {
            if (waiting.isEmpty() || running == MAX_BATCHES_IN_FLIGHT) {
                return;
            }
            if (!rateLimit.tryTake()) {
                timer.setFor(rateLimit.nextAt());
                return;
            }
            waiting.removeIf(node -> !node.isManaged());
            if (waiting.isEmpty()) {
                return;
            }
            running++;
            inFlight.addAll(waiting);
            caller.lookUp(Cloud::find, waiting, this::deliver, () -> {
                running--;
                flush();
            });
            waiting.clear();
        }

        private void deliver(TrackedNode node, Answer answer) {
            inFlight.remove(node);
            if (wantedAgain.remove(node)) {
                add(List.of(node));
            }
            store(node, answer, Priority.URGENT);
        }
    }
}
