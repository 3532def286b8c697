package io.nodeaddr.controller.loop;

import com.google.common.collect.Comparators;
import java.time.Duration;

/** A token bucket on the loop's clock. It starts full. */
public final class TokenBucket {
    private final Loop loop;
    private final Duration interval;
    private final Duration burstLength;
    private Duration fullAt = Duration.ofDays(-1);

    /** Allows {@code burst} at once, and then one in each interval. */
    public TokenBucket(Loop loop, int burst, Duration interval) {
        this.loop = loop;
        this.interval = interval;
        this.burstLength = interval.multipliedBy(burst - 1L);
    }

    public boolean tryTake() {
        Duration now = loop.now();
        if (nextAt().compareTo(now) > 0) {
            return false;
        }
        fullAt = Comparators.max(fullAt, now).plus(interval);
        return true;
    }

    /** Takes a token at a past time, which may be before the loop began. An empty bucket stays at zero. */
    public void takeAt(Duration time) {
        fullAt = Comparators.min(Comparators.max(fullAt, time), time.plus(burstLength))
                .plus(interval);
    }

    /** Returns a token that was not used after all. */
    public void giveBack() {
        fullAt = fullAt.minus(interval);
    }

    /** When {@link #tryTake} next succeeds. */
    public Duration nextAt() {
        return fullAt.minus(burstLength);
    }
}
