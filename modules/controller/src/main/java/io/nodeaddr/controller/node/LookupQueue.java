package io.nodeaddr.controller.node;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.controller.loop.Alarm;
import io.nodeaddr.controller.loop.Backoff;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.Pace;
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
 * Batches the look-ups that cannot wait for a sweep. Joining Nodes and held ones have a lane each, so that a Node that
 * keeps failing never stands in front of a new one.
 */
public final class LookupQueue {
    private static final Duration BATCH_GAP = Duration.ofMillis(250);
    private static final int BATCHES_AT_ONCE = 8;
    private static final Backoff PRESSING = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));
    private static final Backoff RELAXED = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));

    private final Loop loop;
    private final Nodes nodes;
    private final CloudCaller caller;
    private final Lane prompt;
    private final Lane retries;
    private final Alarm retryAlarm;
    private final Map<TrackedNode, Retry> scheduled = new LinkedHashMap<>();
    private final Map<TrackedNode, Integer> failures = new HashMap<>();

    public LookupQueue(Loop loop, Nodes nodes, CloudCaller caller) {
        this.loop = loop;
        this.nodes = nodes;
        this.caller = caller;
        this.prompt = new Lane();
        this.retries = new Lane();
        this.retryAlarm = new Alarm(loop, this::releaseRetries);
    }

    /** An answer with a higher ticket is to a question that was asked after this moment. */
    public long lastTicket() {
        return caller.lastTicket();
    }

    /** Asks about a Node that has no answer, unless a question is on its way. */
    public void askFirst(TrackedNode node) {
        if (nodes.takeUnasked(node)) {
            askNow(node);
        }
    }

    /** The first Node of a burst goes at once, and those behind it go together. */
    public void askNow(TrackedNode node) {
        prompt.add(List.of(node));
    }

    /** Asks again after a pause that grows. It stays short while the Node is tainted or the cloud is failing. */
    public void askAgain(TrackedNode node, boolean pressing) {
        Retry planned = scheduled.get(node);
        if (retries.has(node) || (planned != null && (planned.pressing() || !pressing))) {
            return;
        }
        Duration pause = (pressing ? PRESSING : RELAXED).after(failures.merge(node, 1, Integer::sum), loop.random());
        Retry retry = new Retry(loop.now().plus(pause.dividedBy(2)), loop.now().plus(pause), pressing);
        scheduled.put(node, retry);
        retryAlarm.setFor(retry.due());
    }

    /** The Node needs no more retries. */
    public void release(TrackedNode node) {
        scheduled.remove(node);
        failures.remove(node);
    }

    /** An answer that leaves doubt is followed by another question, without a pause but behind joining Nodes. */
    void store(TrackedNode node, Answer answer, Priority priority) {
        Answer.Fate fate = nodes.answered(node, answer, caller.lastTicket(), priority);
        if (fate == Answer.Fate.DOUBTFUL && node.answer().isPresent()) {
            retries.add(List.of(node));
        }
    }

    /** Takes along every Node that is past half of its pause, so that an outage is retried as one batch. */
    private void releaseRetries() {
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
        scheduled.values().stream().map(Retry::due).min(Duration::compareTo).ifPresent(retryAlarm::setFor);
    }

    private record Retry(Duration earliest, Duration due, boolean pressing) {}

    /** A Node has one question out at a time, so that one whose look-ups hang cannot fill the lane. */
    private final class Lane {
        private final Set<TrackedNode> waiting = new LinkedHashSet<>();
        private final Set<TrackedNode> asked = new HashSet<>();
        private final Set<TrackedNode> wantedAgain = new HashSet<>();
        private final Pace pace = new Pace(loop, 1, BATCH_GAP);
        private final Alarm alarm = new Alarm(loop, this::flush);
        private int running;

        void add(List<TrackedNode> batch) {
            batch.forEach(node -> (asked.contains(node) ? wantedAgain : waiting).add(node));
            flush();
        }

        boolean has(TrackedNode node) {
            return waiting.contains(node) || asked.contains(node);
        }

        private void flush() {
            if (waiting.isEmpty() || running == BATCHES_AT_ONCE) {
                return;
            }
            if (!pace.tryTake()) {
                alarm.setFor(pace.nextAt());
                return;
            }
            waiting.removeIf(node -> !node.isManaged());
            if (waiting.isEmpty()) {
                return;
            }
            running++;
            asked.addAll(waiting);
            caller.ask(Cloud::find, waiting, this::deliver, () -> {
                running--;
                flush();
            });
            waiting.clear();
        }

        private void deliver(TrackedNode node, Answer answer) {
            asked.remove(node);
            if (wantedAgain.remove(node)) {
                add(List.of(node));
            }
            store(node, answer, Priority.URGENT);
        }
    }
}
