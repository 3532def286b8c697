package io.nodeaddr.controller.kube;

import com.google.common.collect.Comparators;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.time.Duration;
import java.util.Objects;

/** A call to Kubernetes that failed. */
public final class ClusterException extends UserFacingException {
    /** A longer Retry-After is cut to this, so that one reply cannot stop the work for hours. */
    public static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final Kind kind;
    private final Duration retryAfter;

    public ClusterException(Kind kind, String message) {
        this(kind, message, Duration.ZERO);
    }

    public ClusterException(Kind kind, String message, Duration retryAfter) {
        super(Text.printable(message));
        this.kind = kind;
        this.retryAfter = retryAfter.isNegative() ? Duration.ZERO : Comparators.min(retryAfter, LONGEST_PAUSE);
    }

    /** The pause that the API server asked for, up to 30 seconds. Zero if it asked for none. */
    public Duration retryAfter() {
        return retryAfter;
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }

    public enum Kind {
        /** The object has a newer version. */
        CONFLICT,
        GONE,
        /** The API server said no: a missing right, or an admission rule. */
        REFUSED,
        /** There was no proper answer, so a write may or may not have happened. */
        UNAVAILABLE
    }
}
