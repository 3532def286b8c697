package io.nodeaddr.cloud;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.GoDuration;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The pauses that a cloud has asked for with {@code Retry-After}. Throttling pauses every request. Any other failure
 * pauses only the request that failed, since it may concern one instance, or one list.
 */
final class RetryAfterTracker {
    private static final Duration MAX_WAIT = Duration.ofSeconds(10);
    private static final Duration MAX_PAUSE = Duration.ofMinutes(5);
    private static final int MAX_ENTRIES = 10_000;
    private static final RequestKey ALL_REQUESTS = new RequestKey("", Set.of());

    private final Cache<RequestKey, Pause> pauses = CacheBuilder.newBuilder()
            .expireAfterWrite(MAX_PAUSE)
            .maximumSize(MAX_ENTRIES)
            .build();
    private final AtomicReference<@Nullable RequestKey> lastThrottled = new AtomicReference<>();

    /** How long the request must wait. Throws {@link CloudException} if that is too long. */
    Duration waitFor(RequestKey key) {
        return Comparators.max(left(ALL_REQUESTS), left(key));
    }

    void succeeded() {
        lastThrottled.set(null);
    }

    void failed(RequestKey key, CloudException failure) {
        if (failure.retryAfter().isZero()) {
            return;
        }
        long until = System.nanoTime()
                + Comparators.min(failure.retryAfter(), MAX_PAUSE).toNanos();
        boolean throttled = failure.kind() == Kind.THROTTLED;
        pauses.asMap()
                .merge(
                        throttled && isGlobal(key) ? ALL_REQUESTS : key,
                        new Pause(until, throttled ? tooLong() : failure),
                        (old, asked) -> asked.until() - old.until() > 0 ? asked : old);
    }

    /** A rate limit can apply to one resource. It is taken as global once two resources in a row are throttled. */
    private boolean isGlobal(RequestKey key) {
        RequestKey before = lastThrottled.getAndSet(key);
        return key.resources().size() != 1
                || (before != null && !before.resources().equals(key.resources()));
    }

    private Duration left(RequestKey key) {
        Pause pause = pauses.getIfPresent(key);
        if (pause == null) {
            return Duration.ZERO;
        }
        Duration left = Duration.ofNanos(pause.until() - System.nanoTime());
        if (left.compareTo(MAX_WAIT) > 0) {
            throw pause.cause();
        }
        return left;
    }

    private static CloudException tooLong() {
        return new CloudException(
                Kind.THROTTLED,
                "the cloud is throttling, and asked for a pause of over %s. If this lasts, raise its rate limit."
                        .formatted(GoDuration.format(MAX_WAIT)));
    }

    /** A kind of request, and the resources that it names. */
    record RequestKey(String operation, Set<String> resources) {}

    private record Pause(long until, CloudException cause) {}
}
