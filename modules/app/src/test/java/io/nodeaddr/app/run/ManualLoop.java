package io.nodeaddr.app.run;

import io.nodeaddr.controller.loop.Loop;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;

/** Runs everything on the test's thread, second by second. */
final class ManualLoop implements Loop {
    private final Random random = new Random(1);
    private final List<Timer> timers = new ArrayList<>();
    private final List<Runnable> hanging = new ArrayList<>();
    private Duration now = Duration.ZERO;
    private boolean inWork;
    private boolean hangs;

    void passSeconds(int seconds) {
        for (int second = 0; second < seconds; second++) {
            now = now.plusSeconds(1);
            List<Timer> due = timers.stream()
                    .filter(timer -> timer.due().compareTo(now) <= 0)
                    .toList();
            timers.removeAll(due);
            due.forEach(timer -> timer.task().run());
        }
    }

    /** The next work that a poll hands off, which is a login, does not get on until {@link #endHangingLogin}. */
    void hangNextLogin() {
        hangs = true;
    }

    void endHangingLogin() {
        hanging.remove(0).run();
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
        task.run();
    }

    @Override
    public void after(Duration delay, Runnable task) {
        timers.add(new Timer(now.plus(delay), task));
    }

    @Override
    public void offload(Runnable work) {
        if (inWork && hangs) {
            hangs = false;
            hanging.add(work);
            return;
        }
        boolean wasInWork = inWork;
        inWork = true;
        work.run();
        inWork = wasInWork;
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    private record Timer(Duration due, Runnable task) {}
}
