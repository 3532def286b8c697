package io.nodeaddr.controller.kube;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.Lock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Competes for a Lease in kube-system.
 */
public final class Leadership implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Leadership.class);
    private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(3);

    private final KubeApi api;
    private final LeaseName name;
    private final String identity;
    private final Timings timings;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(
            2,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("lease-%d").build());
    private volatile @Nullable CompletableFuture<?> election;
    private volatile @Nullable Long renewedAt;
    private volatile boolean reachable;
    private volatile boolean closed;

    public Leadership(KubeApi api, LeaseName name, String identity, Timings timings) {
        this.name = name;
        this.api = api;
        this.identity = identity;
        this.timings = timings;
    }

    /** Calls {@code won} once this process leads, and {@code lost} if it then stops leading without being closed. */
    @SuppressWarnings("FutureReturnValueIgnored") // the watchdog runs until the executor is shut down
    public void start(Runnable won, Runnable lost) {
        Runnable unlessClosed = () -> {
            renewedAt = null;
            if (!closed) {
                lost.run();
            }
        };
        LeaderCallbacks callbacks = new LeaderCallbacks(won, unlessClosed, holder -> {
            if (holder != null && !holder.isEmpty()) {
                log.info(identity.equals(holder) ? "Leading, as {}." : "Standing by while {} leads.", holder);
            }
        });
        var config = new LeaderElectionConfig(
                new TrackingLock(),
                timings.lease(),
                timings.renewDeadline(),
                timings.retry(),
                callbacks,
                true,
                "nodeaddr");
        // As in client-go, so that one unanswered request leaves time for another.
        Duration callTimeout = Comparators.max(timings.renewDeadline().dividedBy(2), Duration.ofSeconds(1));
        election = new LeaderElector(api.client(callTimeout), config, threads).start();
        // The elector looks at its deadline only between calls, and a call can hang.
        Runnable watchdog = () -> {
            if (renewedAt != null && !mayWrite()) {
                unlessClosed.run();
            }
        };
        threads.scheduleWithFixedDelay(watchdog, 1, 1, TimeUnit.SECONDS);
    }

    /** True until the renew deadline, which ends before any other replica may take the Lease. */
    public boolean mayWrite() {
        Long since = renewedAt;
        return !closed
                && since != null
                && System.nanoTime() - since < timings.renewDeadline().toNanos();
    }

    /** Whether the last read of the Lease succeeded, so that this replica could take over. */
    public boolean canReachLease() {
        return reachable;
    }

    /** Gives the Lease up, so that a standby need not wait for it to run out. */
    @Override
    public void close() {
        closed = true;
        CompletableFuture<?> running = election;
        if (running != null) {
            CompletableFuture.runAsync(() -> running.cancel(true), task -> new Thread(task, "lease-release").start())
                    .completeOnTimeout(null, RELEASE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .exceptionally(failure -> null)
                    .join();
        }
        threads.shutdownNow();
    }

    /** The three timings of a CCM's {@code --leader-elect-*} flags. */
    public record Timings(Duration lease, Duration renewDeadline, Duration retry) {}

    /** Records when each renewal began, and logs each new failure once. */
    private final class TrackingLock implements Lock {
        private final Lock lease = new LenientLeaseLock(name, identity);
        private String lastFailure = "";
        private @Nullable ZonedDateTime seenRenewal;
        private ZonedDateTime seenAt = ZonedDateTime.now(ZoneOffset.UTC);

        /** As client-go does, counts the Lease's life from when it was seen to change, so that clock skew is harmless. */
        @Override
        public @Nullable LeaderElectionRecord get(KubernetesClient client) {
            LeaderElectionRecord found =
                    logFailure(() -> retryIfUnanswered(() -> lease.get(client), () -> lease.get(client)));
            reachable = true;
            if (found == null) {
                return null;
            }
            if (!Objects.equals(found.getRenewTime(), seenRenewal)) {
                seenRenewal = found.getRenewTime();
                seenAt = ZonedDateTime.now(ZoneOffset.UTC);
            }
            return found.toBuilder().renewTime(seenAt).build();
        }

        @Override
        public void create(KubernetesClient client, LeaderElectionRecord record) {
            write(record, () -> lease.create(client, record));
        }

        /** fabric8 releases with a null holder, which its merge patch leaves out, so the old name would stay. */
        @Override
        public void update(KubernetesClient client, LeaderElectionRecord record) {
            LeaderElectionRecord sent = record.toBuilder()
                    .holderIdentity(Objects.requireNonNullElse(record.getHolderIdentity(), ""))
                    .build();
            Supplier<Boolean> update = () -> {
                lease.update(client, sent);
                return true;
            };
            // The unanswered write may have arrived, so the Lease is read again for its version and its holder.
            write(
                    sent,
                    () -> retryIfUnanswered(update, () -> {
                        LeaderElectionRecord now = lease.get(client);
                        if (now == null || !identity.equals(now.getHolderIdentity())) {
                            throw new KubernetesClientException("a write to the Lease got no answer");
                        }
                        return update.get();
                    }));
        }

        /** Retries at once on a new connection, since a timeout plus the retry period can exceed the renew deadline. */
        private <T> T retryIfUnanswered(Supplier<T> call, Supplier<T> again) {
            try {
                return call.get();
            } catch (KubernetesClientException e) {
                if (e.getCode() >= 400 || closed) {
                    throw e;
                }
                return again.get();
            }
        }

        private void write(LeaderElectionRecord record, Runnable call) {
            long began = System.nanoTime();
            logFailure(() -> {
                call.run();
                return record;
            });
            lastFailure = "";
            renewedAt = identity.equals(record.getHolderIdentity()) ? began : null;
        }

        private <T> T logFailure(Supplier<T> call) {
            try {
                return call.get();
            } catch (RuntimeException e) {
                ClusterException failure = api.explain(RbacRule.HOLD_LEASE, e);
                if (failure.kind() != ClusterException.Kind.CONFLICT) {
                    reachable = false;
                    if (!closed && !failure.getMessage().equals(lastFailure)) {
                        lastFailure = failure.getMessage();
                        log.warn(
                                "Cannot hold the Lease kube-system/{}, and will keep trying: {}",
                                name.text(),
                                lastFailure);
                    }
                }
                // Any other exception would silently end the election.
                throw e instanceof KubernetesClientException
                        ? e
                        : new KubernetesClientException(failure.getMessage(), e);
            }
        }

        @Override
        public String identity() {
            return identity;
        }

        @Override
        public String describe() {
            return lease.describe();
        }
    }
}
