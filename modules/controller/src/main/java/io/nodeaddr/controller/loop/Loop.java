package io.nodeaddr.controller.loop;

import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;

/**
 * The one thread that owns the controller's state, with its clock and its random numbers. Nothing on it blocks, so nothing needs
 * a lock, and a test can replay any order of events.
 */
public interface Loop {
    /** The time since the loop began. It never goes back. */
    Duration now();

    /** The time of day, for what has to outlive the process. */
    Instant instant();

    /** Runs the task on the loop. May be called from any thread. */
    void post(Runnable task);

    void after(Duration delay, Runnable task);

    /** Runs blocking work on another thread. The caller bounds how much of it runs at once. */
    void offload(Runnable work);

    RandomGenerator random();
}
