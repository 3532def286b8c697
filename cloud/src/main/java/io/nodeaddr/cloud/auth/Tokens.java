package io.nodeaddr.cloud.auth;

import com.google.common.collect.Comparators;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Caches a token. Callers share one login, the token is renewed in the background, and a refused login backs off so
 * that it does not lock the account.
 */
public final class Tokens<T> {
    private static final Set<Kind> REFUSALS = Set.of(Kind.UNAUTHORIZED, Kind.FORBIDDEN, Kind.REJECTED);

    private final Supplier<Issued<T>> login;
    private final Timings timings;
    private final InstantSource clock;
    private final Executor renewals;

    private @Nullable T token;
    private @Nullable CompletableFuture<T> pendingLogin;
    private @Nullable CloudException refusal;
    private Instant expiry = Instant.MIN;
    private Instant nextLogin = Instant.MIN;
    private Instant nextDiscard = Instant.MIN;
    private Duration pause;

    public Tokens(Supplier<Issued<T>> login, Timings timings, InstantSource clock, Executor renewals) {
        this.login = login;
        this.timings = timings;
        this.clock = clock;
        this.renewals = renewals;
        this.pause = timings.firstPause();
    }

    /** Makes a request, and makes it once more with a new token if the service refuses the first. */
    public <R> R authorized(Function<T, R> request) {
        for (boolean replaced = false; ; replaced = true) {
            T used = get();
            try {
                return request.apply(used);
            } catch (CloudException e) {
                if (e.kind() != Kind.UNAUTHORIZED || !discard(used, replaced)) {
                    throw e;
                }
            }
        }
    }

    /** Waits only if there is no valid token. Throws {@link CloudException} if none can be had. */
    public T get() {
        try {
            return tokenOrLogin().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } catch (RejectedExecutionException e) {
            throw new CloudException(Kind.TIMEOUT, "the call was cancelled.");
        }
    }

    private synchronized CompletableFuture<T> tokenOrLogin() {
        Instant now = clock.instant();
        T valid = now.isBefore(expiry) ? token : null;
        boolean due = !now.isBefore(nextLogin);
        if (valid == null && !due && refusal != null) {
            throw refusal;
        }
        if (valid != null && !due) {
            return CompletableFuture.completedFuture(valid);
        }
        CompletableFuture<T> next = pendingLogin == null || pendingLogin.isDone()
                ? CompletableFuture.supplyAsync(this::logIn, renewals)
                : pendingLogin;
        pendingLogin = next;
        return valid == null ? next : CompletableFuture.completedFuture(valid);
    }

    private T logIn() {
        Instant began = clock.instant();
        try {
            return succeeded(login.get(), began);
        } catch (CloudException e) {
            failed(e);
            throw e;
        }
    }

    private synchronized T succeeded(Issued<T> issued, Instant began) {
        token = issued.token();
        pendingLogin = null;
        refusal = null;
        pause = timings.firstPause();
        expiry = began.plus(issued.lifetime());
        nextLogin = began.plus(Comparators.max(timings.renewAfter().apply(issued.lifetime()), pause));
        return issued.token();
    }

    private synchronized void failed(CloudException failure) {
        nextLogin = clock.instant().plus(pause);
        refusal = REFUSALS.contains(failure.kind()) ? failure : null;
        if (refusal != null) {
            pause = Comparators.min(pause.multipliedBy(2), timings.longestPause());
        }
    }

    /**
     * Drops a token that a service refused, and says whether another is worth trying. If even a new token is
     * refused, the token is not the cause, so it is kept for other requests.
     */
    private synchronized boolean discard(T refused, boolean wasNew) {
        if (wasNew) {
            nextDiscard = clock.instant().plus(timings.firstPause());
            return false;
        }
        if (refused.equals(token) && !clock.instant().isBefore(nextDiscard)) {
            token = null;
        }
        return !refused.equals(token);
    }

    /** What a login gave. The token's {@code toString} must hide the secret. */
    public record Issued<T>(T token, Duration lifetime) {}

    /**
     * A cloud's own timings.
     *
     * @param renewAfter how much of a token's lifetime passes before it is renewed
     * @param firstPause between two logins. It doubles with each refusal, up to the longest
     */
    public record Timings(UnaryOperator<Duration> renewAfter, Duration firstPause, Duration longestPause) {}
}
