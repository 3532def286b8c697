package io.nodeaddr.cloud.auth;

import com.google.common.collect.Comparators;
import java.time.Duration;

/** What the clouds that log in by OAuth have in common. */
public final class OAuth {
    private OAuth() {}

    /** A metadata server hands out its cached token until shortly before the end, so renewing sooner gains nothing. */
    public static Tokens.Timings renewedBeforeTheEnd(Duration margin) {
        return new Tokens.Timings(
                lifetime -> Comparators.max(lifetime.minus(margin), Duration.ofSeconds(30)),
                Duration.ofSeconds(5),
                Duration.ofMinutes(2));
    }

    /** Whether the text is a code such as {@code invalid_grant}, and so can be quoted without a secret. */
    public static boolean isErrorCode(String text) {
        return text.matches("[a-z]+_[a-z_]{1,30}");
    }
}
