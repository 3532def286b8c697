package io.nodeaddr.core.config;

import io.nodeaddr.core.Text;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds invisible characters, which get into values that are copied from a web page. A name with one matches nothing. */
final class Invisible {
    /** Controls, formats and separators, with the marks and fillers that Unicode says to draw as nothing. */
    private static final String BLANK = "[\\p{Cc}\\p{Cf}\\p{Z}\\u034F\\u115F\\u1160\\u17B4\\u17B5\\u180B-\\u180F\\u2800"
            + "\\u3164\\uFE00-\\uFE0F\\uFFA0\\x{E0100}-\\x{E01EF}]";

    /** A tab or line break is typed on purpose, and a variation selector after an emoji is part of it. */
    private static final Pattern CHARACTER =
            Pattern.compile("(?![ \\t\\n]|(?<=[\\p{So}\\x{1F000}-\\x{1FAFF}])\\uFE0F)" + BLANK);

    private static final Pattern RUN = Pattern.compile(BLANK + "++");

    private Invisible() {}

    /** Such as "the invisible character U+00A0 (no-break space)". Never quotes the value, which may be secret. */
    static Optional<String> in(String value) {
        List<String> names = CHARACTER
                .matcher(value)
                .results()
                .map(found -> value.codePointAt(found.start()))
                .distinct()
                .map(Invisible::name)
                .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of("the invisible character" + (names.size() == 1 ? " " : "s ") + Text.list(names));
    }

    /** A sentence to append to an error about the value. Empty if it has no such character. */
    static String hint(String value) {
        return in(value).map(found -> " It has " + found + ", so retype it.").orElse("");
    }

    /** Removes them from both ends, together with any spaces there. */
    static String strip(String value) {
        if (!CHARACTER.matcher(value).find()) {
            return value;
        }
        return RUN.matcher(value).replaceAll(run -> run.start() == 0 || run.end() == value.length() ? "" : "$0");
    }

    private static String name(int character) {
        String name = Objects.requireNonNullElse(Character.getName(character), "unassigned");
        return "U+%04X (%s)".formatted(character, name.toLowerCase(Locale.ROOT));
    }
}
