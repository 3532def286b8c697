package io.nodeaddr.gce;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.auth.Tokens;
import io.nodeaddr.cloud.http.Request;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** An OAuth access token. */
record Token(String value, Instant expiry) {
    /** Checks what {@code issuer} sent, which goes into a header. */
    static Token from(String issuer, String value, @Nullable Instant expiry) {
        if (expiry == null || !Request.fitsHeader(value)) {
            throw new CloudException(Kind.MALFORMED, issuer + " sent something other than a token and its expiry.");
        }
        return new Token(value, expiry);
    }

    Tokens.Issued<Token> issued(InstantSource clock) {
        return new Tokens.Issued<>(this, Duration.between(clock.instant(), expiry));
    }

    String authorization() {
        return "Bearer " + value;
    }

    @Override
    public String toString() {
        return "a token valid until " + expiry;
    }
}
