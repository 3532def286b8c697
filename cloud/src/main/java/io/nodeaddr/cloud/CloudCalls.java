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
 * The one path of every request to a cloud: it is measured, repeated after a passing fault, and held back while the
 * cloud has asked for quiet. The SDKs' own retries are off, so that all clouds behave alike.
 */
public final class CloudCalls {
    private static final int ATTEMPTS = 3;

    private final Observer observer;
    private final Duration firstPause;
    private final Pauses pauses = new Pauses();

    public CloudCalls(Observer observer) {
        this(observer, Duration.ofMillis(200));
    }

    /** The first pause is the mean wait before the second attempt. */
    public CloudCalls(Observer observer, Duration firstPause) {
        this.observer = observer;
        this.firstPause = firstPause;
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
     * Makes a request that names some resources, so that a pause that it is told to make need not hold back others.
     *
     * @param resources the IDs or names in the request's path or filter
     */
    public <T> T call(String operation, Collection<String> resources, Supplier<T> request) {
        Pauses.Subject subject = new Pauses.Subject(operation, Set.copyOf(resources));
        for (int attempt = 1; ; attempt++) {
            sleep(pauses.before(subject).toNanos());
            long began = System.nanoTime();
            try {
                T reply = request.get();
                observer.finished(operation, "ok", Duration.ofNanos(System.nanoTime() - began));
                pauses.succeeded();
                return reply;
            } catch (CloudException e) {
                observer.finished(
                        operation,
                        e.kind().name().toLowerCase(Locale.ROOT),
                        Duration.ofNanos(System.nanoTime() - began));
                pauses.failed(subject, e);
                if (attempt == ATTEMPTS || !e.kind().isWorthRepeating()) {
                    throw e;
                }
                double jitter = ThreadLocalRandom.current().nextDouble(0.5, 1.5);
                sleep((long) (firstPause.toNanos() * attempt * attempt * jitter));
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

    /** Told of each request, repeated ones included. */
    public interface Observer {
        /** The result is {@code ok}, or a {@link Kind} in lower case. */
        void finished(String operation, String result, Duration took);
    }
}
