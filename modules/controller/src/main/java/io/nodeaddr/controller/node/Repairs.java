package io.nodeaddr.controller.node;

import io.nodeaddr.controller.loop.Backoff;
import io.nodeaddr.controller.loop.Loop;
import java.time.Duration;

/** Spaces out the repairs of something that keeps being undone. The first is made at once. */
final class Repairs {
    static final Backoff RELAXED = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));
    static final Backoff PRESSING = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));
    private static final Duration FORGIVEN_AFTER = Duration.ofMinutes(10);

    private int count;
    private boolean needed;
    private Duration lastMade = Duration.ZERO;
    private Duration notBefore = Duration.ZERO;

    /** True once for each repair, however often its need is noticed. */
    boolean need(Backoff backoff, Loop loop) {
        if (needed) {
            return false;
        }
        needed = true;
        if (loop.now().minus(lastMade).compareTo(FORGIVEN_AFTER) > 0) {
            count = 0;
        }
        notBefore = count == 0 ? Duration.ZERO : lastMade.plus(backoff.after(count, loop.random()));
        count++;
        return true;
    }

    void made(Duration now) {
        if (needed) {
            lastMade = now;
        }
        cancel();
    }

    void cancel() {
        needed = false;
        notBefore = Duration.ZERO;
    }

    boolean isFirst() {
        return count == 1;
    }

    Duration notBefore() {
        return notBefore;
    }
}
