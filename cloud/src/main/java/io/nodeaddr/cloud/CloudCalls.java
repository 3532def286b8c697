package io.nodeaddr.cloud;

import io.nodeaddr.cloud.CloudException.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every request to a cloud goes through this. It is measured, retried after a transient failure, and delayed as
 * {@code Retry-After} asks. The SDKs' own retries are off, so that all clouds behave alike.
 */
public final class CloudCalls {
    private static final int ATTEMPTS = 3;

    private final Observer observer;
    private final Duration firstBackOff;
    private final RetryAfterTracker retryAfters = new RetryAfterTracker();

    public CloudCalls(Observer observer) {
        this(observer, Duration.ofMillis(200));
    }

    /** {@code firstBackOff} is the mean wait before the second attempt. */
    public CloudCalls(Observer observer, Duration firstBackOff) {
        this.observer = observer;
        this.firstBackOff = firstBackOff;
    }

    public static CloudCalls unobserved() {
        return new CloudCalls((operation, result, took) -> {});
    }

    /**
     * Makes a request, up to three times.
     *
     * @param operation a fixed name for the kind of request, such as {@code list_ports}
     * @param request makes one request, and throws {@link CloudException} if it fails
     */
    public <T> T call(String operation, Supplier<T> request) {
        return call(operation, Set.of(), request);
    }

    /**
     * Makes a request about some resources. A {@code Retry-After} in its reply may then delay only those.
     *
     * @param resources the IDs or names in the request's path or filter
     */
    public <T> T call(String operation, Collection<String> resources, Supplier<T> request) {
        RetryAfterTracker.RequestKey key = new RetryAfterTracker.RequestKey(operation, Set.copyOf(resources));
        for (int attempt = 1; ; attempt++) {
            sleep(retryAfters.waitFor(key).toNanos());
            long began = System.nanoTime();
            try {
                T reply = request.get();
                observer.finished(operation, "ok", Duration.ofNanos(System.nanoTime() - began));
                retryAfters.succeeded();
                return reply;
            } catch (CloudException e) {
                observer.finished(
                        operation,
                        e.kind().name().toLowerCase(Locale.ROOT),
                        Duration.ofNanos(System.nanoTime() - began));
                retryAfters.failed(key, e);
                if (attempt == ATTEMPTS || !e.kind().isRetryable()) {
                    throw e;
                }
                double jitter = ThreadLocalRandom.current().nextDouble(0.5, 1.5);
                sleep((long) (firstBackOff.toNanos() * attempt * attempt * jitter));
            }
        }
    }

    /** Reads a {@code Retry-After} header, in seconds or as a date. Zero if it is absent or neither. */
    public static Duration retryAfter(@Nullable String header) {
        if (header == null) {
            return Duration.ZERO;
        }
        if (header.strip().matches("[0-9]{1,9}")) {
            return Duration.ofSeconds(Long.parseLong(header.strip()));
        }
        try {
            Instant until = ZonedDateTime.parse(header.strip(), DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toInstant();
            Duration left = Duration.between(Instant.now(), until);
            return left.isNegative() ? Duration.ZERO : left;
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
    }

    private static void sleep(long nanos) {
        try {
            TimeUnit.NANOSECONDS.sleep(nanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CloudException(Kind.TIMEOUT, "the call was cancelled.");
        }
    }

    /** Is called after each request, retries included. */
    public interface Observer {
        /** The result is {@code ok}, or a {@link Kind} in lower case. */
        void finished(String operation, String result, Duration took);
    }
}
