package io.nodeaddr.controller.node;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.nodeaddr.controller.kube.Cluster;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.Event;
import io.nodeaddr.controller.kube.Event.Subject;
import io.nodeaddr.controller.loop.FaultLog;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.TokenBucket;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.policy.Decision.Hold;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * Records Events without flooding etcd. Callers report a lasting fault each time they see it; it is written once, and
 * then refreshed now and then so that it does not expire.
 */
public final class EventRecorder {
    private static final Duration REFRESH = Duration.ofMinutes(10);
    private static final int BURST = 100;
    private static final Duration INTERVAL = Duration.ofSeconds(3);
    private static final Duration RETRY = Duration.ofSeconds(15);
    private static final int MAX_WAITING = 10_000;
    private static final int MAX_MESSAGE_LENGTH = 2048;

    /** A new first InternalIP happens once and disturbs much, so its Event is not rate-limited and is retried. */
    private static final Set<String> NEVER_DROPPED =
            Set.of(EventReason.MOVED.toString(), EventReason.CHANGED.toString());

    private final Loop loop;
    private final Cluster cluster;
    private final boolean dryRun;
    private final Cache<Event, Sent> sent;
    private final Map<String, TokenBucket> rateLimits = new HashMap<>();
    private final Queue<Event> waiting = new ArrayDeque<>();
    private final FaultLog faults;
    private boolean sending;

    public EventRecorder(Loop loop, Cluster cluster, boolean dryRun) {
        this.loop = loop;
        this.cluster = cluster;
        this.dryRun = dryRun;
        this.faults = new FaultLog(loop, "Recording Events");
        this.sent = CacheBuilder.newBuilder()
                .maximumSize(MAX_WAITING)
                .expireAfterWrite(REFRESH.multipliedBy(2))
                .ticker(new Ticker() {
                    @Override
                    public long read() {
                        return loop.now().toNanos();
                    }
                })
                .build();
    }

    void record(Subject subject, Hold hold) {
        record(new Event(subject, true, hold.reason().toString(), hold.message(), 0));
    }

    public void record(Subject subject, EventReason reason, String message) {
        record(new Event(subject, reason.isWarning(), reason.toString(), message, 0));
    }

    private void record(Event event) {
        boolean always = NEVER_DROPPED.contains(event.reason());
        Event key = counted(event, 0);
        Sent before = sent.getIfPresent(key);
        boolean due = before == null || loop.now().minus(before.at()).compareTo(REFRESH) >= 0;
        if (dryRun
                || waiting.size() >= MAX_WAITING
                || !(always || (due && rateLimitOf(event).tryTake()))) {
            return;
        }
        int count = before == null ? 1 : before.count() + 1;
        sent.put(key, new Sent(loop.now(), count));
        waiting.add(counted(event, count));
        sendNext();
    }

    /** Each reason has its own bucket, so that a flood of one kind hides no other. */
    private TokenBucket rateLimitOf(Event event) {
        return rateLimits.computeIfAbsent(event.reason(), reason -> new TokenBucket(loop, BURST, INTERVAL));
    }

    private void sendNext() {
        Event event = sending ? null : waiting.poll();
        if (event == null) {
            return;
        }
        sending = true;
        Offload.call(loop, () -> cluster.record(event), failure -> {
            failure.map(ClusterException::getMessage).ifPresentOrElse(faults::failed, faults::succeeded);
            if (failure.isPresent()) {
                failed(event, failure.get());
            }
            loop.after(failure.map(ClusterException::retryAfter).orElse(Duration.ZERO), () -> {
                sending = false;
                sendNext();
            });
        });
    }

    /** A lasting fault is reported again by itself, and needs no retry. */
    private void failed(Event event, ClusterException failure) {
        sent.invalidate(counted(event, 0));
        if (failure.kind() == ClusterException.Kind.UNAVAILABLE && NEVER_DROPPED.contains(event.reason())) {
            loop.after(RETRY, () -> record(event));
        }
    }

    private static Event counted(Event event, int count) {
        return new Event(
                event.subject(),
                event.warning(),
                event.reason(),
                Text.clip(event.message(), MAX_MESSAGE_LENGTH),
                count);
    }

    private record Sent(Duration at, int count) {}
}
