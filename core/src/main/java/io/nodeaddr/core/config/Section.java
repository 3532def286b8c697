package io.nodeaddr.core.config;

import io.nodeaddr.core.GoDuration;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Typed access to one section. Names ignore case, the last value wins, and an empty value means unset. */
public final class Section {
    private static final Set<String> TRUE = Set.of("true", "yes", "on", "1");
    private static final Set<String> FALSE = Set.of("false", "no", "off", "0");
    private static final Pattern JOINED_SECRET = Pattern.compile("(?i)[\\s-](password|secret|token|token-body) *=");

    private final ConfFile file;
    private final String name;
    private final String subsection;
    private final List<Entry> entries;

    Section(ConfFile file, String name, String subsection, List<Entry> entries) {
        this.file = file;
        this.name = name;
        this.subsection = subsection;
        this.entries = entries;
    }

    /** Empty for a plain section. */
    public String subsection() {
        return subsection;
    }

    /** As in a header, without the brackets. */
    public String title() {
        return subsection.isEmpty() ? name : name + " " + Text.quote(subsection);
    }

    /** The section's header, or the file's first line if it has no entry. */
    public Origin origin() {
        return entries.isEmpty()
                ? new Origin(file.name(), 1)
                : entries.get(0).header().origin();
    }

    public Optional<Setting<String>> string(String key) {
        return last(key).flatMap(entry -> plain(key, entry));
    }

    /** A string that is never printed. */
    public Optional<Setting<String>> secret(String key) {
        return last(key).flatMap(entry -> {
            String value = valueOf(key, entry);
            if (entry.cutShort()) {
                file.warn(
                        entry.origin(),
                        "an unquoted # or ; cuts %s short, since it starts a comment. Put the value in double quotes."
                                .formatted(key));
            }
            if (value.isEmpty()) {
                return Optional.empty();
            }
            Setting<String> setting = new Setting<>(value, entry.origin());

            warnOfSingleQuotes(key, entry, value);
            file.note(EffectiveSetting.secret(title(), key, entry.origin()));
            return Optional.of(setting);
        });
    }

    /** One item for each line. A key that stands alone clears the list. */
    public List<Setting<String>> list(String key) {
        return list(key, UnaryOperator.identity());
    }

    /** A {@link #list} of names, less any invisible characters around each, which would make it match nothing. */
    public List<Setting<String>> names(String key) {
        return list(key, Invisible::strip);
    }

    private List<Setting<String>> list(String key, UnaryOperator<String> tidy) {
        List<Entry> lines = new ArrayList<>();
        for (Entry entry : all(key)) {
            if (entry.value() == null) {
                lines.clear();
                file.warn(
                        entry.origin(),
                        "%s without \"=\" clears the list. Give it a value, or remove it.".formatted(key));
            } else {
                lines.add(entry.with(tidy.apply(entry.value())));
            }
        }
        return lines.stream().flatMap(entry -> plain(key, entry).stream()).toList();
    }

    /** The values that cloud.conf itself gives a key, empty ones included, as the CCM would see them. */
    public List<Setting<String>> asWritten(String key) {
        return entries.stream()
                .filter(entry -> entry.key().equalsIgnoreCase(key)
                        && entry.header().file().equals(file.name()))
                .flatMap(entry -> Stream.ofNullable(entry.value()).map(value -> new Setting<>(value, entry.origin())))
                .toList();
    }

    /** A key that stands alone is true. */
    public Optional<Setting<Boolean>> bool(String key) {
        List<Entry> lines = all(key);
        if (lines.isEmpty()) {
            return Optional.empty();
        }
        Entry entry = lines.get(lines.size() - 1);
        Entry spelt = entry.value() == null ? entry.with("true") : entry;
        return plain(key, spelt).map(setting -> {
            String word = setting.value().toLowerCase(Locale.ROOT);
            if (!TRUE.contains(word) && !FALSE.contains(word)) {
                throw invalid(key, setting, "Use true or false.");
            }
            return setting.with(TRUE.contains(word));
        });
    }

    public Optional<Setting<Duration>> duration(String key) {
        return string(key)
                .map(setting -> setting.with(GoDuration.parse(setting.value())
                        .orElseThrow(
                                () -> invalid(key, setting, "Use a duration with a unit, such as 30s or 1m30s."))));
    }

    /** One of an enum's names, in any case. */
    public <E extends Enum<E>> Optional<Setting<E>> choice(String key, Class<E> choices) {
        return string(key).map(setting -> setting.with(choose(key, setting, choices)));
    }

    /** Reads one word of a value as an enum's name. */
    public static <E extends Enum<E>> E choose(String key, Setting<String> word, Class<E> choices) {
        for (E choice : choices.getEnumConstants()) {
            if (choice.toString().equalsIgnoreCase(word.value())) {
                return choice;
            }
        }
        List<String> names =
                Arrays.stream(choices.getEnumConstants()).map(E::toString).toList();
        throw invalid(key, word, "Use one of: " + Text.list(names) + "." + Spelling.suggestion(word.value(), names));
    }

    /** The error for a value that is no secret. */
    public static ConfException invalid(String key, Setting<String> setting, String fix) {
        return new ConfException(
                setting.origin(),
                "%s cannot be %s. %s%s"
                        .formatted(key, Text.quote(setting.value()), fix, Invisible.hint(setting.value())));
    }

    /** Keys that the CCM knows and that do not bear on nodes, so that they get no warning. */
    public void ignore(String... keys) {
        for (String key : keys) {
            file.known().addIgnoredKey(name, key);
        }
    }

    /** Warns about a key that people expect to exist, and that is too far from the real one to be guessed. */
    public void warnIfPresent(String key, String advice) {
        ignore(key);
        entries.stream()
                .filter(entry -> entry.key().equalsIgnoreCase(key))
                .forEach(entry -> file.warn(entry.origin(), "unknown key %s has no effect. %s".formatted(key, advice)));
    }

    /** For a section that no other program reads, where every unknown key is a mistake. */
    public void warnOfUnknownKeys() {
        file.known().markExclusive(name);
    }

    private List<Entry> all(String key) {
        file.known().addKey(name, key);
        return entries.stream()
                .filter(entry -> entry.key().equalsIgnoreCase(key))
                .toList();
    }

    private Optional<Entry> last(String key) {
        List<Entry> lines = all(key);
        lines.forEach(entry -> valueOf(key, entry));
        return lines.stream().reduce((earlier, later) -> {
            if (!valueOf(key, earlier).isEmpty() && !valueOf(key, earlier).equals(later.value())) {
                file.warn(
                        earlier.origin(),
                        "%s is set again on line %d, which wins. Remove one.".formatted(key, later.line()));
            }
            return later;
        });
    }

    private Optional<Setting<String>> plain(String key, Entry entry) {
        String value = valueOf(key, entry);
        if (value.isEmpty()) {
            return Optional.empty();
        }
        Setting<String> setting = new Setting<>(value, entry.origin());

        if (JOINED_SECRET.matcher(value).find()) {
            throw new ConfException(
                    entry.origin(),
                    "the value of %s runs on into another key. Put each key on a line of its own.".formatted(key));
        }
        warnOfSingleQuotes(key, entry, value);
        file.note(new EffectiveSetting(title(), key, value, entry.origin()));
        return Optional.of(setting);
    }

    private void warnOfSingleQuotes(String key, Entry entry, String value) {
        if (value.length() > 1 && value.startsWith("'") && value.endsWith("'")) {
            file.warn(
                    entry.origin(),
                    "%s is in single quotes, which become part of the value. Use double quotes.".formatted(key));
        }
    }

    private String valueOf(String key, Entry entry) {
        String value = entry.value();
        if (value == null) {
            throw new ConfException(entry.origin(), "%s has no value. Write it as %s = VALUE.".formatted(key, key));
        }
        return value;
    }
}
