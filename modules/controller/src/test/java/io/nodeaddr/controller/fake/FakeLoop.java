package io.nodeaddr.controller.fake;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import com.google.common.collect.Comparators;
import io.nodeaddr.controller.loop.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * A {@link Loop} on one thread and a virtual clock, which replays exactly from its seed. Offloaded work starts after a
 * random delay and runs in one step. What it posts arrives after more delays, in order for each worker.
 */
public final class FakeLoop implements Loop {
    public static final Duration LONGEST_DELAY = ofSeconds(2);
    private static final int MOST_TASKS_AT_ONE_INSTANT = 100_000;

    private final RandomGenerator random;
    private final Queue<Task> tasks =
            new PriorityQueue<>(Comparator.comparing(Task::due).thenComparingLong(Task::order));
    private Duration now = Duration.ZERO;
    private long order;
    private double stallChance;
    private Worker worker;

    public FakeLoop(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Makes this share of the delays long ones. */
    public void stallWithChance(double chance) {
        stallChance = chance;
    }

    public Duration randomDelay() {
        return ofMillis(random.nextLong(random.nextDouble() < stallChance ? LONGEST_DELAY.toMillis() : 5));
    }

    /** For offloaded work: whatever it posts from here on arrives this much later. */
    public void block(Duration time) {
        worker.clock = worker.clock.plus(time);
    }

    /** For offloaded work: runs the task once the last thing that the worker posts has arrived. */
    public void whenWorkerEnds(Runnable task) {
        worker.atEnd.add(task);
    }

    public void run(Duration time) {
        Duration end = now.plus(time);
        int atThisInstant = 0;
        while (!tasks.isEmpty() && tasks.peek().due().compareTo(end) <= 0) {
            Task task = tasks.remove();
            atThisInstant = task.due().equals(now) ? atThisInstant + 1 : 0;
            if (atThisInstant > MOST_TASKS_AT_ONE_INSTANT) {
                throw new AssertionError("the loop spins at " + now);
            }
            now = task.due();
            task.work().run();
        }
        now = end;
    }

    @Override
    public Duration now() {
        return now;
    }

    @Override
    public Instant instant() {
        return Instant.EPOCH.plus(now);
    }

    @Override
    public void post(Runnable task) {
        at(worker == null ? now : Comparators.max(worker.lastPost, worker.clock.plus(randomDelay())), task);
    }

    @Override
    public void after(Duration delay, Runnable task) {
        tasks.add(new Task(Comparators.max(now, now.plus(delay)), order++, task));
    }

    @Override
    public void offload(Runnable work) {
        after(randomDelay(), () -> {
            worker = new Worker(now);
            work.run();
            worker.atEnd.forEach(task -> at(worker.lastPost, task));
            worker = null;
        });
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    private void at(Duration due, Runnable task) {
        if (worker != null) {
            worker.lastPost = due;
        }
        tasks.add(new Task(due, order++, task));
    }

    private record Task(Duration due, long order, Runnable work) {}

    private static final class Worker {
        final List<Runnable> atEnd = new ArrayList<>();
        Duration clock;
        Duration lastPost;

        Worker(Duration start) {
            clock = start;
            lastPost = start;
        }
    }
}
