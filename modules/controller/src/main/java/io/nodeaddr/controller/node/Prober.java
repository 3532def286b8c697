package io.nodeaddr.controller.node;

import io.nodeaddr.controller.loop.Backoff;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.Timer;
import io.nodeaddr.controller.loop.TokenBucket;
import io.nodeaddr.core.policy.move.Probe;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Probes the kubelet for each move, for as long as the move waits, and stores each result in {@link NodeStore}. */
public final class Prober {
    private static final int MAX_IN_FLIGHT = 64;

    /** Moves that stay blocked must leave room for those that have not been probed yet. */
    private static final int MAX_REPEATS_IN_FLIGHT = MAX_IN_FLIGHT / 2;

    /** A working Node can wait for weeks to be drained, so it is probed less often. Its drain starts new probes. */
    private static final int RUNS_BEFORE_SLOWING_DOWN = 20;

    /** Handshakes cost CPU time, and every Node of a cluster may be waiting. */
    private static final Duration BETWEEN_REPEATS = Duration.ofMillis(50);

    private final Loop loop;
    private final NodeStore nodes;
    private final Dialler dialler;
    private final TokenBucket repeatLimit;
    private final Timer timer;
    private final Map<TrackedNode, Task> tasks = new HashMap<>();
    private final TaskQueue untried = new TaskQueue();
    private final TaskQueue repeats = new TaskQueue();

    public Prober(Loop loop, NodeStore nodes, Dialler dialler) {
        this.loop = loop;
        this.nodes = nodes;
        this.dialler = dialler;
        this.repeatLimit = new TokenBucket(loop, MAX_REPEATS_IN_FLIGHT, BETWEEN_REPEATS);
        this.timer = new Timer(loop, this::dispatch);
    }

    /** Whether some move has yet to get its first result. */
    public boolean hasUntried() {
        return untried.running > 0 || !untried.waiting.isEmpty();
    }

    /** Replaces any other probes of the Node. */
    void keepProbing(TrackedNode node, Probes probes, boolean isInService, Priority priority) {
        Task present = tasks.get(node);
        if (present != null && present.probes.equals(probes)) {
            present.isInService = isInService;
            return;
        }
        forget(node);
        Task task = new Task(node, probes);
        tasks.put(node, task);
        if (priority == Priority.URGENT) {
            untried.waiting.addFirst(task);
        } else {
            untried.waiting.addLast(task);
        }
        dispatch();
    }

    /** Stops probing the Node and drops its results, which say nothing about a later move. */
    void forget(TrackedNode node) {
        tasks.remove(node);
        node.setProbeResults(null);
    }

    private void dispatch() {
        while (untried.running + repeats.running < MAX_IN_FLIGHT) {
            TaskQueue queue = untried.waiting.isEmpty() && repeats.running < MAX_REPEATS_IN_FLIGHT ? repeats : untried;
            if (queue.waiting.isEmpty()) {
                return;
            }
            if (queue.equals(repeats) && !repeatLimit.tryTake()) {
                timer.setFor(repeatLimit.nextAt());
                return;
            }
            Task task = queue.waiting.remove();
            if (task.isWanted()) {
                task.run(queue);
            }
        }
    }

    private static final class TaskQueue {
        final Deque<Task> waiting = new ArrayDeque<>();
        int running;
    }

    private final class Task {
        private final TrackedNode node;
        private final Probes probes;
        private boolean isInService;
        private int runs;

        Task(TrackedNode node, Probes probes) {
            this.node = node;
            this.probes = probes;
        }

        boolean isWanted() {
            return equals(tasks.get(node));
        }

        /** After an exception the slot is freed all the same, and the move waits for the next run. */
        void run(TaskQueue queue) {
            Map<Probe, Probe.Result> results = new ConcurrentHashMap<>();
            queue.running++;
            loop.offload(() -> {
                try {
                    probes.all()
                            .forEach(probe ->
                                    results.put(probe, probe.run(ip -> dialler.shakeHands(ip, probes.port()))));
                } finally {
                    loop.post(() -> {
                        queue.running--;
                        ended(results);
                        dispatch();
                    });
                }
            });
        }

        private void ended(Map<Probe, Probe.Result> results) {
            if (!isWanted()) {
                return;
            }
            if (results.keySet().equals(probes.all())) {
                nodes.probed(node, new Probes.Results(probes, results));
            }
            runs++;
            Backoff backoff = isInService && runs > RUNS_BEFORE_SLOWING_DOWN ? Backoff.LONG : Backoff.SHORT;
            loop.after(backoff.after(runs, loop.random()), () -> {
                repeats.waiting.add(this);
                dispatch();
            });
        }
    }
}
