package io.nodeaddr.gce;

import com.google.common.collect.Comparators;
import com.google.gson.JsonObject;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.http.Request;
import io.nodeaddr.core.model.Setting;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The service at {@code token-url}. It has upstream's rate limit, since many clusters may share it. */
final class TokenService implements Supplier<Token> {
    private static final String TITLE = "the service at token-url";
    private static final Duration INTERVAL = Duration.ofSeconds(20);
    private static final int BURST = 3;
    private static final String RATE_LIMITED = "%s is asked at most once in %ds, and its last token is no longer valid."
            .formatted(TITLE, INTERVAL.toSeconds());

    private final CredentialSource.TokenUrl service;
    private final MetadataServer vm;

    /** A token bucket as one instant: each call moves it on by one interval. */
    private Instant nextFreeAt = Instant.EPOCH;

    /** If failed calls used up the limit, their failure is the more useful message. */
    private String whyLimited = RATE_LIMITED;

    TokenService(CredentialSource.TokenUrl service, MetadataServer vm) {
        this.service = service;
        this.vm = vm;
    }

    @Override
    public synchronized Token get() {
        Token own = vm.token();
        return vm.calls().call("token_url", () -> {
            acquire(vm.clock().instant());
            try {
                whyLimited = RATE_LIMITED;
                return exchange(own);
            } catch (CloudException e) {
                whyLimited = e.getMessage();
                throw e;
            }
        });
    }

    private void acquire(Instant now) {
        if (nextFreeAt.isAfter(now.plus(INTERVAL.multipliedBy(BURST - 1)))) {
            throw new CloudException(Kind.THROTTLED, whyLimited);
        }
        nextFreeAt = Comparators.max(nextFreeAt, now).plus(INTERVAL);
    }

    private Token exchange(Token own) {
        String body = service.body().map(Setting::value).orElse("");
        Request request = new Request(TITLE, "POST", service.url(), Map.of("Authorization", own.authorization()), body);
        try {
            JsonObject reply =
                    Json.object(HttpError.check(vm.http().send(request)).text());
            return Token.from(TITLE, Json.text(reply, "accessToken"), timeOf(Json.text(reply, "expireTime")));
        } catch (HttpError error) {
            String words = "%s refused the login (HTTP %d). Check token-url and token-body.";
            throw error.asFailure(TITLE, Kind.UNAUTHORIZED, words.formatted(TITLE, error.status()));
        }
    }

    private static @Nullable Instant timeOf(String text) {
        try {
            return OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException e) {
            return null;
        }
    }
}
