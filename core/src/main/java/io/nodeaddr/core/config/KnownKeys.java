package io.nodeaddr.core.config;

import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The known sections and keys, for warning of misspelt or misplaced ones, which the CCMs silently ignore. */
final class KnownKeys {
    private final Map<String, Set<String>> read = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Set<String>> ignored = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> exclusive = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    void addSection(String section) {
        keys(read, section);
    }

    void addKey(String section, String key) {
        keys(read, section).add(key);
    }

    void addIgnoredKey(String section, String key) {
        keys(ignored, section).add(key);
    }

    void markExclusive(String section) {
        exclusive.add(section);
    }

    Set<ConfWarning> warningsFor(List<Entry> entries) {
        Set<ConfWarning> warnings = new LinkedHashSet<>();
        for (Entry entry : entries) {
            String section = sectionOf(entry);
            Optional<String> meantSection = read.containsKey(section) ? Optional.empty() : nearestSection(entry);
            if (meantSection.isPresent()) {
                warnings.add(new ConfWarning(
                        entry.header().origin(),
                        "section [%s] has no effect. Did you mean [%s]?".formatted(section, meantSection.get())));
            } else {
                warningFor(entry).ifPresent(message -> warnings.add(new ConfWarning(entry.origin(), message)));
            }
        }
        return warnings;
    }

    private Optional<String> nearestSection(Entry entry) {
        String section = sectionOf(entry);
        return Spelling.nearest(section, read.keySet())
                .or(() -> ownerOf(entry.key()).filter(owner -> section.regionMatches(true, 0, owner, 0, 3)));
    }

    /** Names a key only if it is close to a known one or has a value, since a stray word may be half a password. */
    private Optional<String> warningFor(Entry entry) {
        String section = sectionOf(entry);
        String key = entry.key();
        Set<String> siblings = read.getOrDefault(section, Set.of());
        if (siblings.contains(key) || ignored.getOrDefault(section, Set.of()).contains(key)) {
            return exclusive.contains(section) && !entry.header().subsection().isEmpty()
                    ? Optional.of("%s has no effect in a subsection. Move it to plain [%s].".formatted(key, section))
                    : Optional.empty();
        }
        // Other programs share the file and reuse names such as region, so only an exclusive section claims its keys.
        Optional<String> owner = ownerOf(key).filter(other -> exclusive.contains(other) || exclusive.contains(section));
        if (owner.isPresent()) {
            return Optional.of("%s has no effect in [%s]. Move it to [%s].".formatted(key, section, owner.get()));
        }
        Optional<String> meant = Spelling.nearest(key, siblings)
                .or(() -> siblings.stream()
                        .filter(sibling -> key.contains("-") && sibling.startsWith(key + "-"))
                        .findFirst());
        if (meant.isPresent()) {
            return Optional.of("unknown key %s has no effect. Did you mean %s?".formatted(key, meant.get()));
        }
        if (exclusive.contains(section)) {
            return Optional.of("%s has no effect. [%s] takes: %s."
                    .formatted(
                            entry.value() == null ? "this line" : "unknown key " + key,
                            section,
                            String.join(", ", siblings)));
        }
        if (entry.value() == null && !siblings.isEmpty()) {
            return Optional.of(
                    "this line has no \"=\" and no effect. If it is the rest of the line above, join the two.");
        }
        return Optional.empty();
    }

    /** Clipped, since the name is worked on again for each of its entries. */
    private static String sectionOf(Entry entry) {
        return Text.clip(entry.header().section(), 64);
    }

    private Optional<String> ownerOf(String key) {
        return read.entrySet().stream()
                .filter(section -> section.getValue().contains(key))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static Set<String> keys(Map<String, Set<String>> sections, String section) {
        return sections.computeIfAbsent(section, unused -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
    }
}
