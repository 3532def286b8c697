package io.nodeaddr.app.run;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.Event;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfFile;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells of each reload in the log and the metrics, and of a failed one in a Warning Event for as long as it lasts. */
final class ReloadReporter {
    private static final Logger log = LoggerFactory.getLogger(ReloadReporter.class);
    private static final Duration REFRESH = Duration.ofMinutes(10);
    private static final Duration RETRY = Duration.ofSeconds(15);
    private static final int LONGEST_MESSAGE = 1024;

    private final Loop loop;
    private final Event.Subject host;
    private final Consumer<Event> events;
    private final Counter successes;
    private final Counter failures;
    private volatile boolean upToDate = true;

    /** Counts the times that a fault began or ended, so that the Event of an earlier one is not refreshed. */
    private final AtomicLong episode = new AtomicLong();

    /** The files belong to this host, so the Event is about its Node, named as kube-proxy names it. */
    ReloadReporter(Loop loop, String hostName, Consumer<Event> events, MeterRegistry registry) {
        this.loop = loop;
        String node = hostName.toLowerCase(Locale.ROOT);
        this.host = new Event.Subject("v1", "Node", node, node);
        this.events = events;
        successes = reloads(registry, "ok");
        failures = reloads(registry, "error");
        Gauge.builder("nodeaddr.config.last.reload.successful", () -> upToDate ? 1 : 0)
                .description("Whether the settings in force are those in the files")
                .register(registry);
    }

    void reloaded(ConfFile file) {
        upToDate = true;
        episode.incrementAndGet();
        successes.increment();
        log.info("Reloaded {}.", file.name());
        file.warnings().forEach(warning -> log.warn("{}", warning));
    }

    /** The first failure of a change in the files. */
    void failed(String cause) {
        upToDate = false;
        failures.increment();
        String message = "The changed settings are not used, and the last good ones stay in force: " + cause;
        log.error("{}", message);
        keepRecording(Duration.ZERO, episode.incrementAndGet(), Text.clip(Text.printable(message), LONGEST_MESSAGE), 1);
    }

    void failedAgain() {
        failures.increment();
    }

    private void keepRecording(Duration delay, long since, String message, int count) {
        loop.after(
                delay,
                () -> loop.offload(() -> {
                    if (since == episode.get()) {
                        record(since, message, count);
                    }
                }));
    }

    private void record(long since, String message, int count) {
        try {
            events.accept(new Event(host, true, "ReloadFailed", message, count));
            keepRecording(REFRESH, since, message, count + 1);
        } catch (ClusterException e) {
            log.debug("Cannot record the Event of the failed reload: {}", e.getMessage());
            keepRecording(e.kind() == ClusterException.Kind.UNAVAILABLE ? RETRY : REFRESH, since, message, count);
        }
    }

    private static Counter reloads(MeterRegistry registry, String result) {
        return Counter.builder("nodeaddr.config.reloads")
                .description("Attempts to take changed settings into force")
                .tag("result", result)
                .register(registry);
    }
}
