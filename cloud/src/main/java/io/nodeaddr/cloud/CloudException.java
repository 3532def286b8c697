package io.nodeaddr.cloud;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.time.Duration;
import java.util.Objects;

/** A cloud call that failed. It keeps no cause, because an SDK's exception may quote a request and its secrets. */
public final class CloudException extends UserFacingException {
    private static final int MAX_MESSAGE_LENGTH = 700;

    private final Kind kind;
    private final Duration retryAfter;
    private final int status;

    public CloudException(Kind kind, String message) {
        this(kind, message, Duration.ZERO);
    }

    /** @param retryAfter how long the cloud asked its clients to wait */
    public CloudException(Kind kind, String message, Duration retryAfter) {
        this(kind, message, retryAfter, 0);
    }

    /** @param status the HTTP status of the failed reply */
    public CloudException(Kind kind, String message, Duration retryAfter, int status) {
        super(Text.printable(Text.clip(message, MAX_MESSAGE_LENGTH)));
        this.status = status;
        this.kind = kind;
        this.retryAfter = retryAfter;
    }

    public Kind kind() {
        return kind;
    }

    public Duration retryAfter() {
        return retryAfter;
    }

    /** Zero unless the failure is an HTTP status. */
    public int status() {
        return status;
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }

    /** In lower case, these are the {@code result} label of the cloud call metric. */
    public enum Kind {
        UNREACHABLE,
        TIMEOUT,
        SERVER_ERROR,
        THROTTLED,
        /** The reply is not what the API promises: a proxy's page, half a body, a missing list. */
        MALFORMED,
        /** The credentials or the token were refused. */
        UNAUTHORIZED,
        FORBIDDEN,
        NOT_FOUND,
        /** The request or the settings behind it are wrong, so a retry cannot help. */
        REJECTED;

        /** A timeout is not retried, since the caller has waited long enough already. */
        boolean isRetryable() {
            return this == UNREACHABLE || this == SERVER_ERROR || this == THROTTLED;
        }

        public static Kind ofStatus(int httpStatus) {
            return switch (httpStatus) {
                case 401 -> UNAUTHORIZED;
                case 403 -> FORBIDDEN;
                case 404 -> NOT_FOUND;
                case 408 -> TIMEOUT;
                case 429 -> THROTTLED;
                default -> httpStatus >= 500 ? SERVER_ERROR : httpStatus >= 400 ? REJECTED : MALFORMED;
            };
        }
    }
}
