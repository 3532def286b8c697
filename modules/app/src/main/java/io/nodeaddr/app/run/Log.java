package io.nodeaddr.app.run;

import ch.qos.logback.classic.AsyncAppender;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import java.io.PrintWriter;
import org.slf4j.LoggerFactory;

/** The log of {@code run}. A thread of its own writes it, so that a blocked stderr holds up no write, renewal or exit. */
public final class Log implements AutoCloseable {
    private static final int CHATTY = 4;
    private static final int MOST_WAITING_LINES = 10_000;
    private static final int PATIENCE_AT_EXIT_MILLIS = 2_000;

    private final Logger own = (Logger) LoggerFactory.getLogger("io.nodeaddr");
    private final AsyncAppender queue = new AsyncAppender();
    private final Appender<ILoggingEvent> writer;

    public Log(PrintWriter out, Format format, int verbosity) {
        LogLine layout = new LogLine(format);
        writer = new UnsynchronizedAppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                out.print(layout.doLayout(event));
                out.flush();
            }
        };
        writer.setContext(own.getLoggerContext());
        writer.start();
        queue.setContext(own.getLoggerContext());
        queue.setQueueSize(MOST_WAITING_LINES);
        queue.setNeverBlock(true);
        queue.setMaxFlushTime(PATIENCE_AT_EXIT_MILLIS);
        queue.addAppender(writer);
        queue.start();
        own.addAppender(queue);
        own.setLevel(verbosity >= CHATTY ? Level.DEBUG : Level.INFO);
    }

    /** Ends the log, and tells whether its last lines could be written. */
    boolean drain() {
        own.detachAppender(queue);
        queue.stop();
        return !writer.isStarted(); // the queue stops its writer after the last line
    }

    @Override
    public void close() {
        drain();
    }

    public enum Format {
        TEXT,
        JSON
    }
}
