package io.nodeaddr.app.run;

import com.google.common.collect.Comparators;
import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.controller.loop.Backoff;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.policy.AddressPolicy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows cloud.conf and the files that it names. New settings take over only once they have parsed and logged in. The
 * login runs beside the polls, so that a newer file never waits for it.
 */
final class Reloader {
    private static final Logger log = LoggerFactory.getLogger(Reloader.class);
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Backoff AFTER_OUTAGE = new Backoff(Duration.ofSeconds(5), Duration.ofSeconds(30));

    /** The file may be ahead of the password change, so a refusal is tried again, but slowly enough to lock nothing. */
    private static final Backoff AFTER_REFUSAL = new Backoff(Duration.ofMinutes(1), Duration.ofMinutes(15));

    private final Loop loop;
    private final ConfigurationSource source;
    private final CloudCalls calls;
    private final BiConsumer<Cloud, AddressPolicy> adopt;
    private final ReloadReporter reporter;
    private Connected inForce;
    private Environment lastRead;

    /** Counts the changes of the files, so that the login for an older one can be dropped. */
    private long newest;

    private @Nullable Due next;

    Reloader(
            Loop loop,
            ConfigurationSource source,
            Connected initial,
            CloudCalls calls,
            BiConsumer<Cloud, AddressPolicy> adopt,
            ReloadReporter reporter) {
        this.loop = loop;
        this.source = source;
        this.inForce = initial;
        this.lastRead = initial.settings().environment();
        this.calls = calls;
        this.adopt = adopt;
        this.reporter = reporter;
    }

    /** Polls, because file watches miss a Secret volume's symlink swap. */
    void start() {
        loop.after(
                POLL,
                () -> loop.offload(() -> {
                    try {
                        poll();
                    } finally {
                        start();
                    }
                }));
    }

    /** A change must stand for one more poll, so that a file that is half written is never taken or reported. */
    private synchronized void poll() {
        Due due = next;
        if (lastRead.filesChanged()) {
            lastRead = new Environment(source.variables());
            newest++;
            next = new Due(loop.now(), read());
        } else if (due != null && loop.now().compareTo(due.time()) >= 0) {
            next = null;
            due.step().run();
        }
    }

    /** Returns what is to be done if the files stay as they are. */
    private Runnable read() {
        try {
            Configuration read = source.reader().apply(lastRead);
            if (!read.provider().equals(inForce.settings().provider())) {
                throw new UserFacingException("the file is now for another cloud. Restart nodeaddr if that is meant.");
            }
            return haveSameCloudSettings(read, inForce.settings())
                    ? () -> takeIntoForce(new Connected(read, inForce.cloud()))
                    : logIn(new Attempt(newest, read, 1));
        } catch (UserFacingException e) {
            return () -> reporter.failed(String.valueOf(e.getMessage()));
        }
    }

    private Runnable logIn(Attempt attempt) {
        return () -> loop.offload(() -> {
            try {
                loggedIn(attempt, connect(attempt.settings()));
            } catch (UserFacingException e) {
                failed(attempt, e);
            }
        });
    }

    private Cloud connect(Configuration settings) {
        Cloud fresh = settings.connect(calls);
        try {
            log.info("Logged in: {}", fresh.logIn());
            return fresh;
        } catch (CloudException e) {
            fresh.close();
            throw e;
        }
    }

    private synchronized void loggedIn(Attempt attempt, Cloud fresh) {
        if (attempt.change() == newest) {
            takeIntoForce(new Connected(attempt.settings(), fresh));
        } else {
            fresh.close();
        }
    }

    private synchronized void failed(Attempt attempt, UserFacingException failure) {
        if (attempt.change() != newest) {
            return;
        }
        String cause = String.valueOf(failure.getMessage());
        if (failure instanceof CloudException login) {
            Attempt again = new Attempt(newest, attempt.settings(), attempt.number() + 1);
            next = new Due(loop.now().plus(pauseAfter(login, attempt.number())), logIn(again));
            cause = "they do not log in: " + cause;
        }
        if (attempt.number() == 1) {
            reporter.failed(cause);
        } else {
            reporter.failedAgain();
        }
    }

    private Duration pauseAfter(CloudException failure, int attempts) {
        Backoff backoff = switch (failure.kind()) {
            case UNAUTHORIZED, FORBIDDEN, NOT_FOUND, REJECTED -> AFTER_REFUSAL;
            case UNREACHABLE, TIMEOUT, SERVER_ERROR, THROTTLED, MALFORMED -> AFTER_OUTAGE;
        };
        return Comparators.max(
                backoff.after(attempts, loop.random()), Comparators.min(failure.retryAfter(), AFTER_REFUSAL.max()));
    }

    private void takeIntoForce(Connected candidate) {
        inForce = candidate;
        reporter.reloaded(candidate.settings().file());
        adopt.accept(candidate.cloud(), candidate.settings().policy());
    }

    /** A change to [Networking] alone needs no login, so it takes effect during an outage too. */
    private boolean haveSameCloudSettings(Configuration one, Configuration other) {
        return one.file().valuesOutside(Networking.SECTION).equals(other.file().valuesOutside(Networking.SECTION))
                && namedFiles(one).equals(namedFiles(other));
    }

    private Map<Path, String> namedFiles(Configuration settings) {
        Map<Path, String> files = new HashMap<>(settings.environment().files());
        source.files().forEach(files::remove);
        return files;
    }

    /** Settings, and the client that was made from them. */
    record Connected(Configuration settings, Cloud cloud) {}

    private record Attempt(long change, Configuration settings, int number) {}

    private record Due(Duration time, Runnable step) {}
}
