package io.nodeaddr.core;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Go writes them, such as {@code 1m30s}: the form in cloud.conf and in a CCM's flags. */
public final class GoDuration {
    private static final int LONGEST_TEXT = 64;
    private static final Pattern PART = Pattern.compile("([0-9]+\\.?[0-9]*|\\.[0-9]+)(ns|us|µs|μs|ms|s|m|h)");
    private static final Map<String, Long> NANOS = Map.of(
            "ns", 1L,
            "us", 1_000L,
            "µs", 1_000L,
            "μs", 1_000L,
            "ms", 1_000_000L,
            "s", 1_000_000_000L,
            "m", 60_000_000_000L,
            "h", 3_600_000_000_000L);

    private GoDuration() {}

    public static Optional<Duration> parse(String text) {
        String unsigned = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
        if (unsigned.equals("0")) {
            return Optional.of(Duration.ZERO);
        }
        if (unsigned.isEmpty() || unsigned.length() > LONGEST_TEXT) {
            return Optional.empty();
        }
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher part = PART.matcher(unsigned);
        for (int at = 0; at < unsigned.length(); at = part.end()) {
            if (!part.region(at, unsigned.length()).lookingAt()) {
                return Optional.empty();
            }
            long unit = Objects.requireNonNull(NANOS.get(part.group(2)));
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
        }
        if (nanos.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            return Optional.empty();
        }
        return Optional.of(Duration.ofNanos(text.startsWith("-") ? -nanos.longValue() : nanos.longValue()));
    }

    /** To the millisecond, without zero parts. */
    public static String format(Duration duration) {
        long millis = Math.abs(duration.toMillis());
        StringBuilder text = new StringBuilder(duration.isNegative() ? "-" : "");
        if (millis >= 3_600_000) {
            text.append(millis / 3_600_000).append('h');
        }
        if (millis / 60_000 % 60 > 0) {
            text.append(millis / 60_000 % 60).append('m');
        }
        if (millis % 60_000 > 0 || millis == 0) {
            BigDecimal seconds = BigDecimal.valueOf(millis % 60_000, 3);
            text.append(seconds.stripTrailingZeros().toPlainString()).append('s');
        }
        return text.toString();
    }
}
