package io.nodeaddr.controller.loop;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A {@link Loop} on real threads and the real clock. Once it is closed, it drops what it is given. */
public final class ThreadLoop implements Loop, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ThreadLoop.class);
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

    private final long began = System.nanoTime();
    private final RandomGenerator random = new Random();
    private final ScheduledThreadPoolExecutor thread =
            new ScheduledThreadPoolExecutor(1, daemons("loop"), new ThreadPoolExecutor.DiscardPolicy());
    private final ThreadPoolExecutor workers = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            30,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            daemons("worker-%d"),
            new ThreadPoolExecutor.DiscardPolicy());
    private volatile Duration lastBeat = Duration.ZERO;

    public ThreadLoop() {
        post(this::beat);
    }

    @Override
    public Duration now() {
        return Duration.ofNanos(System.nanoTime() - began);
    }

    @Override
    public Instant instant() {
        return Instant.now();
    }

    @Override
    public void post(Runnable task) {
        thread.execute(guarded(task));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // the task reports its own failure
    public void after(Duration delay, Runnable task) {
        thread.schedule(guarded(task), delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    @Override
    public void offload(Runnable work) {
        workers.execute(guarded(work));
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    /** False if the loop is stuck, which only a restart fixes. */
    public boolean isTurning() {
        return now().minus(lastBeat).compareTo(LONGEST_SILENCE) < 0;
    }

    @Override
    public void close() {
        thread.shutdownNow();
        workers.shutdownNow();
    }

    private void beat() {
        lastBeat = now();
        after(HEARTBEAT, this::beat);
    }

    private static Runnable guarded(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                log.error("A task failed. Please report this as a bug.", e);
            }
        };
    }

    private static ThreadFactory daemons(String name) {
        return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name).build();
    }
}
