package io.nodeaddr.app.run;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LogTest {
    private static final Logger OWN = LoggerFactory.getLogger(LogTest.class);

    private final LoggingEvent event = new LoggingEvent();

    LogTest() {
        event.setInstant(Instant.EPOCH);
        event.setLevel(Level.WARN);
        event.setMessage("Node \"a\"\n2026 INFO forged");
    }

    @Test
    void anEventIsOneLineInEitherFormat() {
        assertThat(new LogLine(Log.Format.TEXT).doLayout(event))
                .isEqualTo("1970-01-01T00:00:00.000Z WARNING Node \"a\"\\n2026 INFO forged\n");
        assertThat(new LogLine(Log.Format.JSON).doLayout(event))
                .isEqualTo("{\"time\":\"1970-01-01T00:00:00.000Z\",\"level\":\"warning\","
                        + "\"msg\":\"Node \\\"a\\\"\\\\n2026 INFO forged\"}\n");
    }

    @Test
    void anExceptionGivesItsPlaceAndNotItsMessage() {
        event.setThrowableProxy(new ThrowableProxy(new IllegalStateException("Bearer hunter2")));

        assertThat(new LogLine(Log.Format.TEXT).doLayout(event).stripTrailing())
                .contains("IllegalStateException in ", "LogTest")
                .doesNotContain("hunter2", "\n");
    }

    @Test
    void onlyOurOwnLinesAreWritten() {
        StringWriter out = new StringWriter();
        Log log = new Log(new PrintWriter(out), Log.Format.TEXT, 3);
        Logger library = LoggerFactory.getLogger("io.fabric8.Client");

        library.error("Authorization: Bearer hunter2");
        OWN.debug("chatter");
        OWN.info("news");

        assertThat(log.drain()).isTrue();
        assertThat(out.toString()).matches("\\S+ INFO news\n");
        assertThat(library.isErrorEnabled()).isFalse();
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aBlockedStreamHoldsUpNoCaller() {
        Semaphore room = new Semaphore(0);
        StringWriter blocked = new StringWriter() {
            @Override
            public void flush() {
                room.acquireUninterruptibly();
            }
        };
        Log log = new Log(new PrintWriter(blocked), Log.Format.TEXT, 0);

        for (int line = 0; line < 25_000; line++) {
            OWN.warn("more than the queue holds");
        }

        assertThat(log.drain()).isFalse();
    }
}
