package io.nodeaddr.controller.fake;

import io.nodeaddr.controller.loop.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.random.RandomGenerator;

/** One process's share of a {@link FakeLoop}. Once it is stopped, none of its tasks runs. */
final class StoppableLoop implements Loop {
    private final FakeLoop loop;
    private final Duration began;
    private boolean stopped;

    StoppableLoop(FakeLoop loop) {
        this.loop = loop;
        began = loop.now();
    }

    void stop() {
        stopped = true;
    }

    @Override
    public Duration now() {
        return loop.now().minus(began);
    }

    @Override
    public Instant instant() {
        return loop.instant();
    }

    @Override
    public void post(Runnable task) {
        loop.post(unlessStopped(task));
    }

    @Override
    public void after(Duration delay, Runnable task) {
        loop.after(delay, unlessStopped(task));
    }

    @Override
    public void offload(Runnable work) {
        loop.offload(unlessStopped(work));
    }

    @Override
    public RandomGenerator random() {
        return loop.random();
    }

    private Runnable unlessStopped(Runnable task) {
        return () -> {
            if (!stopped) {
                task.run();
            }
        };
    }
}
