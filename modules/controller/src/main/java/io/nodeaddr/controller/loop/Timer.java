package io.nodeaddr.controller.loop;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Runs a task later. If it is set several times before that, it runs once, at the earliest of those times. */
public final class Timer {
    private final Loop loop;
    private final Runnable task;
    private @Nullable Duration due;

    public Timer(Loop loop, Runnable task) {
        this.loop = loop;
        this.task = task;
    }

    public void setIn(Duration delay) {
        setFor(loop.now().plus(delay));
    }

    public void setFor(Duration time) {
        if (due == null || time.compareTo(due) < 0) {
            due = time;
            loop.after(time.minus(loop.now()), () -> {
                if (time.equals(due)) {
                    due = null;
                    task.run();
                }
            });
        }
    }
}
