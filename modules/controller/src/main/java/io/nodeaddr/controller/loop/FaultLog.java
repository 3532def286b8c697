package io.nodeaddr.controller.loop;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each cause of a lasting fault once, and its end, however many Nodes and retries it touches. */
public final class FaultLog {
    private static final Logger log = LoggerFactory.getLogger(FaultLog.class);
    private static final int MAX_CAUSES = 20;

    /** Other Nodes can succeed while one keeps failing, so a fault ends only after this long, which exceeds a retry's delay. */
    private static final Duration QUIET = Duration.ofSeconds(45);

    private final Loop loop;
    private final String activity;
    private final Set<String> causes = new HashSet<>();
    private Duration lastFailure = Duration.ZERO;

    public FaultLog(Loop loop, String activity) {
        this.loop = loop;
        this.activity = activity;
    }

    public void failed(String cause) {
        lastFailure = loop.now();
        if (causes.size() < MAX_CAUSES && causes.add(cause)) {
            log.warn("{} failed, and will be tried again: {}", activity, cause);
        }
    }

    public void succeeded() {
        if (!causes.isEmpty() && loop.now().minus(lastFailure).compareTo(QUIET) > 0) {
            causes.clear();
            log.info("{} works again.", activity);
        }
    }
}
