package io.nodeaddr.controller.loop;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.random.RandomGenerator;

/** Exponential back-off. Jitter only shortens a delay, so that none exceeds {@code max}. */
public record Backoff(Duration initial, Duration max) {
    /** For what an operator or a new Node is waiting for. */
    public static final Backoff SHORT = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));

    /** For what can last for days. */
    public static final Backoff LONG = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));

    private static final int MAX_DOUBLINGS = 20;

    /** The delay after this many failures in a row, counting from one. */
    public Duration after(int failures, RandomGenerator random) {
        Duration full = Comparators.min(initial.multipliedBy(1L << Math.min(failures - 1, MAX_DOUBLINGS)), max);
        return Duration.ofNanos((long) (full.toNanos() * random.nextDouble(0.8, 1)));
    }
}
