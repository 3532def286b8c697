package io.nodeaddr.app.config;

import io.nodeaddr.core.GoDuration;
import io.nodeaddr.core.Text;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a duration in Go's syntax, and refuses one that is not above zero. */
public final class PositiveDuration implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        return GoDuration.parse(text)
                .filter(duration -> duration.toMillis() > 0)
                .orElseThrow(() -> new TypeConversionException(
                        Text.quote(text) + " is not a duration above zero with a unit, such as 30s or 5m."));
    }
}
