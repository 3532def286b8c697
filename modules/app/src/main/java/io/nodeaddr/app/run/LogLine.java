package io.nodeaddr.app.run;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.LayoutBase;
import com.google.common.base.Throwables;
import io.nodeaddr.core.Text;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.json.JsonMapper;

/** One line for each event, whatever its text holds. */
final class LogLine extends LayoutBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);

    private final Log.Format format;

    LogLine(Log.Format format) {
        this.format = format;
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        String time = TIME.format(event.getInstant());
        String level = event.getLevel().equals(Level.WARN)
                ? "WARNING"
                : event.getLevel().toString();
        String message = Text.printable(event.getFormattedMessage() + failureOf(event));
        return switch (format) {
            case TEXT -> time + " " + level + " " + message + "\n";
            case JSON ->
                JsonMapper.shared().writeValueAsString(new Fields(time, level.toLowerCase(Locale.ROOT), message))
                        + "\n";
        };
    }

    /** The type and place of a failure, and not its message, which may quote a request. */
    private static String failureOf(ILoggingEvent event) {
        if (!(event.getThrowableProxy() instanceof ThrowableProxy thrown)) {
            return "";
        }
        Throwable root = Throwables.getRootCause(thrown.getThrowable());
        return " (" + root.getClass().getName() + " in " + Text.list(List.of(root.getStackTrace())) + ")";
    }

    record Fields(String time, String level, String msg) {}
}
