package io.nodeaddr.app.run;

import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Builds the cloud's client and logs in while Spring starts. Nothing waits for the login. */
@SuppressWarnings("FutureReturnValueIgnored") // a failure to connect is thrown by cloud(), and look-ups repeat a login
final class FirstLogin {
    private static final Logger log = LoggerFactory.getLogger(FirstLogin.class);

    private final CompletableFuture<CloudCalls.Observer> observer = new CompletableFuture<>();
    private final CloudCalls calls = new CloudCalls(this::finished);
    private final CompletableFuture<Cloud> cloud;

    FirstLogin(Configuration settings) {
        SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("login-");
        threads.setDaemon(true);
        cloud = threads.submitCompletable(() -> settings.connect(calls));
        cloud.thenAcceptAsync(FirstLogin::logIn, threads);
    }

    Cloud cloud() {
        return cloud.join();
    }

    CloudCalls calls() {
        return calls;
    }

    /** The calls that have already ended are reported too. */
    void reportTo(CloudCalls.Observer metrics) {
        observer.complete(metrics);
    }

    private void finished(String operation, String result, Duration took) {
        log.debug("Cloud call {}: {} in {} ms.", operation, result, took.toMillis());
        observer.thenAccept(metrics -> metrics.finished(operation, result, took));
    }

    private static void logIn(Cloud cloud) {
        try {
            log.info("Logged in: {}", cloud.logIn());
        } catch (CloudException e) {
            log.warn("Cannot log in to the cloud, and will keep trying: {}", e.getMessage());
        } catch (RuntimeException e) {
            log.error("The login failed. Please report this as a bug.", e);
        }
    }
}
