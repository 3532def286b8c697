package io.nodeaddr.core;

import java.util.Collection;
import java.util.stream.Collectors;

/** Puts text from a cloud, a Node or a file into a message. */
public final class Text {
    private static final int LONGEST_QUOTE = 256;
    private static final int LONGEST_LIST = 12;

    private Text() {}

    /** Escapes whatever a terminal or a log reader would act on: controls, line breaks and direction overrides. */
    public static String printable(String text) {
        if (text.codePoints().noneMatch(Text::isInvisible)) {
            return text;
        }
        StringBuilder escaped = new StringBuilder();
        text.codePoints().forEach(point -> {
            switch (point) {
                case '\n' -> escaped.append("\\n");
                case '\t' -> escaped.append("\\t");
                default -> escaped.append(isInvisible(point) ? "\\u%04x".formatted(point) : Character.toString(point));
            }
        });
        return escaped.toString();
    }

    private static boolean isInvisible(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> true;
            default -> false;
        };
    }

    /** Printable, of bounded length, and in double quotes. */
    public static String quote(String text) {
        return '"' + printable(clip(text, LONGEST_QUOTE)) + '"';
    }

    /** At most {@code length} characters, the last three of them dots if some were cut. */
    public static String clip(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        int end = length - 3;
        return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "...";
    }

    /** A comma list that stays short: "a, b and 40 more", or "none". */
    public static String list(Collection<?> items) {
        String shown = items.stream().limit(LONGEST_LIST).map(String::valueOf).collect(Collectors.joining(", "));
        if (items.size() > LONGEST_LIST) {
            return shown + " and " + (items.size() - LONGEST_LIST) + " more";
        }
        return items.isEmpty() ? "none" : shown;
    }

    /** "1 node", "2 nodes". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** A host name up to its first dot. */
    public static String firstLabel(String name) {
        int dot = name.indexOf('.');
        return dot < 0 ? name : name.substring(0, dot);
    }
}
