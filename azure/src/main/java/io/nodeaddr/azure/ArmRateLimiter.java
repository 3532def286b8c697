package io.nodeaddr.azure;

import com.google.common.util.concurrent.RateLimiter;
import io.nodeaddr.cloud.lookup.CircuitBreaker;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Keeps one search well within Resource Manager's budget of 25 reads a second, which the CCM needs too. */
final class ArmRateLimiter {
    private static final int BURST = 200;
    private static final int CALLS_PER_SECOND = 10;
    private static final int FAILURES_IN_A_ROW = 5;

    private final AtomicInteger calls = new AtomicInteger();
    private final RateLimiter rateLimiter = RateLimiter.create(CALLS_PER_SECOND);
    private final Map<String, CircuitBreaker> breakers = new ConcurrentHashMap<>();

    /** Each series of requests has a circuit breaker, so that a group that the login may not read stops no other. */
    <T> T call(String series, Supplier<T> request) {
        return breakers.computeIfAbsent(series, unused -> new CircuitBreaker(FAILURES_IN_A_ROW))
                .call(() -> {
                    if (calls.incrementAndGet() > BURST) {
                        rateLimiter.acquire();
                    }
                    return request.get();
                });
    }
}
