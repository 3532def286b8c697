package io.nodeaddr.controller.node;

import io.nodeaddr.controller.loop.Alarm;
import io.nodeaddr.controller.loop.Backoff;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.Pace;
import io.nodeaddr.core.policy.move.Probe;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Tries the kubelet for each move, for as long as the move waits, and stores each result in {@link Nodes}. */
public final class Prober {
    private static final int AT_ONCE = 64;

    /** The moves that stay blocked leave room for those that have not been tried. */
    private static final int REPEATS_AT_ONCE = AT_ONCE / 2;

    private static final Backoff RETRIES = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));

    /** A working Node can wait for weeks to be drained, and its drain starts a new trial. */
    private static final Backoff WHILE_IN_SERVICE = new Backoff(Duration.ofMinutes(5), Duration.ofMinutes(5));

    private static final int RUNS_BEFORE_SLOWING_DOWN = 20;

    /** Handshakes cost CPU time, and every Node of a cluster may be waiting. */
    private static final Duration BETWEEN_REPEATS = Duration.ofMillis(50);

    private final Loop loop;
    private final Nodes nodes;
    private final Dialler dialler;
    private final Pace repeatPace;
    private final Alarm alarm;
    private final Map<TrackedNode, Trial> trials = new HashMap<>();
    private final Lane untried = new Lane();
    private final Lane repeats = new Lane();

    public Prober(Loop loop, Nodes nodes, Dialler dialler) {
        this.loop = loop;
        this.nodes = nodes;
        this.dialler = dialler;
        this.repeatPace = new Pace(loop, REPEATS_AT_ONCE, BETWEEN_REPEATS);
        this.alarm = new Alarm(loop, this::dispatch);
    }

    /** Whether some move has yet to get its first result. */
    public boolean hasUntried() {
        return untried.running > 0 || !untried.waiting.isEmpty();
    }

    /** Replaces any other probes of the Node. */
    public void keepTrying(TrackedNode node, Probes probes, boolean isInService, Priority priority) {
        Trial present = trials.get(node);
        if (present != null && present.probes.equals(probes)) {
            present.isInService = isInService;
            return;
        }
        release(node);
        Trial trial = new Trial(node, probes);
        trials.put(node, trial);
        if (priority == Priority.URGENT) {
            untried.waiting.addFirst(trial);
        } else {
            untried.waiting.addLast(trial);
        }
        dispatch();
    }

    /** The Node has no move to try, and what was found says nothing of a later one. */
    public void release(TrackedNode node) {
        trials.remove(node);
        nodes.forgetProbe(node);
    }

    private void dispatch() {
        while (untried.running + repeats.running < AT_ONCE) {
            Lane lane = untried.waiting.isEmpty() && repeats.running < REPEATS_AT_ONCE ? repeats : untried;
            if (lane.waiting.isEmpty()) {
                return;
            }
            if (lane.equals(repeats) && !repeatPace.tryTake()) {
                alarm.setFor(repeatPace.nextAt());
                return;
            }
            Trial trial = lane.waiting.remove();
            if (trial.isWanted()) {
                trial.run(lane);
            }
        }
    }

    private static final class Lane {
        final Deque<Trial> waiting = new ArrayDeque<>();
        int running;
    }

    private final class Trial {
        private final TrackedNode node;
        private final Probes probes;
        private boolean isInService;
        private int runs;

        Trial(TrackedNode node, Probes probes) {
            this.node = node;
            this.probes = probes;
        }

        boolean isWanted() {
            return equals(trials.get(node));
        }

        /** It ends even after a bug, so that no lane stalls, and the move then waits. */
        void run(Lane lane) {
            Map<Probe, Probe.Result> results = new ConcurrentHashMap<>();
            lane.running++;
            loop.offload(() -> {
                try {
                    probes.all()
                            .forEach(probe ->
                                    results.put(probe, probe.run(ip -> dialler.shakeHands(ip, probes.port()))));
                } finally {
                    loop.post(() -> {
                        lane.running--;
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
            Backoff pause = isInService && runs > RUNS_BEFORE_SLOWING_DOWN ? WHILE_IN_SERVICE : RETRIES;
            loop.after(pause.after(runs, loop.random()), () -> {
                repeats.waiting.add(this);
                dispatch();
            });
        }
    }
}
