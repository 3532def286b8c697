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
 * The pauses that a cloud has asked for with {@code Retry-After}. Throttling pauses every request. Any other fault
 * pauses only the request that met it, since it may concern one instance, or one list.
 */
final class Pauses {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final int MOST_KEPT = 10_000;
    private static final Subject EVERYTHING = new Subject("", Set.of());

    private final Cache<Subject, Pause> pauses = CacheBuilder.newBuilder()
            .expireAfterWrite(LONGEST_PAUSE)
            .maximumSize(MOST_KEPT)
            .build();
    private final AtomicReference<@Nullable Subject> lastThrottled = new AtomicReference<>();

    /** How long the request must wait. Throws {@link CloudException} if that is too long to wait for. */
    Duration before(Subject subject) {
        return Comparators.max(left(EVERYTHING), left(subject));
    }

    void succeeded() {
        lastThrottled.set(null);
    }

    void failed(Subject subject, CloudException failure) {
        if (failure.retryAfter().isZero()) {
            return;
        }
        long until = System.nanoTime()
                + Comparators.min(failure.retryAfter(), LONGEST_PAUSE).toNanos();
        boolean throttled = failure.kind() == Kind.THROTTLED;
        pauses.asMap()
                .merge(
                        throttled && concernsEverything(subject) ? EVERYTHING : subject,
                        new Pause(until, throttled ? tooLong() : failure),
                        (old, asked) -> asked.until() - old.until() > 0 ? asked : old);
    }

    /** A limit may be set on one resource, so throttling of a single one counts for all once it has met a second. */
    private boolean concernsEverything(Subject subject) {
        Subject before = lastThrottled.getAndSet(subject);
        return subject.resources().size() != 1
                || (before != null && !before.resources().equals(subject.resources()));
    }

    private Duration left(Subject subject) {
        Pause pause = pauses.getIfPresent(subject);
        if (pause == null) {
            return Duration.ZERO;
        }
        Duration left = Duration.ofNanos(pause.until() - System.nanoTime());
        if (left.compareTo(LONGEST_WAIT) > 0) {
            throw pause.cause();
        }
        return left;
    }

    private static CloudException tooLong() {
        return new CloudException(
                Kind.THROTTLED,
                "the cloud is throttling, and asked for a pause of over %s. If this lasts, raise its rate limit."
                        .formatted(GoDuration.format(LONGEST_WAIT)));
    }

    /** A kind of request, and the resources that it names. */
    record Subject(String operation, Set<String> resources) {}

    private record Pause(long until, CloudException cause) {}
}
