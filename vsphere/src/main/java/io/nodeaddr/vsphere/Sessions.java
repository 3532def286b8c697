package io.nodeaddr.vsphere;

import io.nodeaddr.cloud.auth.Tokens;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The session of one of vCenter's two APIs. It has no fixed end, but vCenter drops it after 30 idle minutes. */
final class Sessions<T> {
    private static final Duration LIFETIME = Duration.ofDays(1);
    private static final Duration LONGEST_LOGOUT = Duration.ofSeconds(2);

    /** By default, single sign-on locks an account after five failures in three minutes. */
    private static final Tokens.Timings TIMINGS =
            new Tokens.Timings(life -> life.minusHours(1), Duration.ofSeconds(30), Duration.ofMinutes(15));

    private final Tokens<T> tokens;
    private final Executor background;
    private volatile @Nullable T latest;

    Sessions(Supplier<T> logIn, InstantSource clock, Executor background) {
        this.background = background;
        this.tokens = new Tokens<>(() -> issued(logIn.get()), TIMINGS, clock, background);
    }

    /** Does the work again in a new session if this one has ended. */
    <R> R use(Function<T, R> work) {
        return tokens.authorized(work);
    }

    void end(Consumer<T> logOut) {
        T session = latest;
        latest = null;
        if (session != null) {
            CompletableFuture.runAsync(() -> logOut.accept(session), background)
                    .orTimeout(LONGEST_LOGOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .exceptionally(endsWhenIdle -> null)
                    .join();
        }
    }

    private Tokens.Issued<T> issued(T session) {
        latest = session;
        return new Tokens.Issued<>(session, LIFETIME);
    }
}
