package io.nodeaddr.gce;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.api.client.googleapis.json.GoogleJsonError;
import com.google.api.client.googleapis.json.GoogleJsonErrorContainer;
import com.google.api.client.json.gson.GsonFactory;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.auth.OAuth;
import io.nodeaddr.cloud.http.Reply;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;

/** An HTTP error reply. It has no message, since the body may quote a secret. */
final class HttpError extends RuntimeException {
    private static final Set<String> RATE_LIMITS = Set.of("rateLimitExceeded", "userRateLimitExceeded");

    private final Reply reply;
    private final GoogleJsonError error;

    private HttpError(Reply reply) {
        super(null, null, false, false);
        this.reply = reply;
        this.error = errorIn(reply).orElseGet(GoogleJsonError::new);
    }

    /** Returns a successful reply, and throws for any other. */
    static Reply check(Reply reply) {
        if (!reply.isSuccess()) {
            throw new HttpError(reply);
        }
        return reply;
    }

    int status() {
        return reply.status();
    }

    /** Why a Google API refused, such as {@code notFound}. Empty if the reply came from something else. */
    String reason() {
        return error.getErrors() == null || error.getErrors().isEmpty()
                ? ""
                : nullToEmpty(error.getErrors().get(0).getReason());
    }

    /** The message of a Google API's error. */
    String explanation() {
        return nullToEmpty(error.getMessage());
    }

    /** The code of an OAuth error, such as {@code invalid_grant}, or else the status. */
    String oauthError() {
        String code = Json.text(Json.object(reply.text()), "error");
        return OAuth.isErrorCode(code) ? code : "HTTP " + status();
    }

    /** The kind and message apply to a client error. Throttling and server errors have messages of their own. */
    CloudException asFailure(String server, Kind kind, String message) {
        if (status() == 429 || (status() == 403 && RATE_LIMITS.contains(reason()))) {
            return reply.failure(
                    Kind.THROTTLED, server + " is throttling requests. If this lasts, raise the project's rate quota.");
        }
        return status() == 408 || status() >= 500
                ? reply.failure(server + " failed with HTTP " + status() + ".")
                : reply.failure(kind, message);
    }

    private static Optional<GoogleJsonError> errorIn(Reply reply) {
        try {
            return Optional.ofNullable(
                            GsonFactory.getDefaultInstance().fromString(reply.text(), GoogleJsonErrorContainer.class))
                    .map(GoogleJsonErrorContainer::getError);
        } catch (IOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
