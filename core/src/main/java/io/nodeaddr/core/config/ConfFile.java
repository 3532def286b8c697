package io.nodeaddr.core.config;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A parsed cloud.conf. Reading a key through a {@link Section} also makes it known, so the effective settings and
 * the warnings about misspelt keys follow from the code that reads them. Not thread-safe.
 */
public final class ConfFile {
    private final String name;
    private final List<Entry> entries;
    private final List<Entry.Header> headers;
    private final Optional<NotGcfg> notGcfg;
    private final KnownKeys known = new KnownKeys();
    private final Set<ConfWarning> warnings = new LinkedHashSet<>();
    private final Set<EffectiveSetting> effective = new LinkedHashSet<>();

    private ConfFile(String name, List<Entry> entries, List<Entry.Header> headers, Optional<NotGcfg> notGcfg) {
        this.headers = headers;
        this.notGcfg = notGcfg;
        this.name = name;
        this.entries = entries;
        for (Entry entry : entries) {
            if (entry.value() != null) {
                checkCharacters(entry.key(), new Setting<>(entry.value(), entry.origin()));
            }
        }
    }

    /** For the clouds whose file is optional. */
    public static ConfFile empty() {
        return new ConfFile("cloud.conf", List.of(), List.of(), Optional.empty());
    }

    /** Throws {@link ConfException} if the CCM would refuse the file. */
    public static ConfFile parse(String name, byte[] bytes) {
        return open(name, bytes).requireGcfg();
    }

    /** For a file whose cloud is not known yet. One that is not gcfg has no keys, and keeps its {@link #otherText}. */
    public static ConfFile open(String name, byte[] bytes) {
        String text = TextFile.decode(name, bytes);
        try {
            List<Entry.Header> headers = new ArrayList<>();
            return new ConfFile(name, GcfgParser.parse(name, text, headers::add), headers, Optional.empty());
        } catch (ConfException syntaxError) {
            return new ConfFile(
                    name,
                    List.of(),
                    List.of(),
                    Optional.of(new NotGcfg(new Setting<>(text, Origin.of(name)), syntaxError)));
        }
    }

    /** Throws the {@link ConfException} that says why the file is not gcfg. */
    public ConfFile requireGcfg() {
        if (notGcfg.isPresent()) {
            throw notGcfg.get().syntaxError();
        }
        return this;
    }

    /** The whole text, secrets included, of a file that is not gcfg, for the providers that read another syntax. */
    public Optional<String> otherText() {
        return notGcfg.map(other -> other.text().value());
    }

    /**
     * Merges in a file that holds only the given section. Each of its keys replaces all values of that key here. Call this
     * before any key is read.
     */
    public ConfFile withSection(String section, ConfFile other) {
        Set<String> replaced = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Entry entry : other.entries) {
            if (!entry.isIn(section)) {
                throw new ConfException(
                        entry.header().origin(),
                        "this file may hold only [%s], and has [%s]. Correct the name, or move the section to cloud.conf."
                                .formatted(section, Text.clip(entry.header().section(), 64)));
            }
            replaced.add(entry.key());
        }
        Stream<Entry> kept = entries.stream().filter(entry -> !entry.isIn(section) || !replaced.contains(entry.key()));
        return new ConfFile(name, Stream.concat(kept, other.entries.stream()).toList(), headers, notGcfg);
    }

    public String name() {
        return name;
    }

    /** Whether it has no key and no named section, as a file of no bytes or of comments alone. */
    public boolean isEmpty() {
        return notGcfg.isEmpty()
                && headers.stream().allMatch(header -> header.subsection().isEmpty())
                && entries.stream().noneMatch(entry -> entry.header().file().equals(name));
    }

    /** Whether the key is written, without making it known. For telling which cloud a file is for. */
    public boolean has(String section, String key) {
        return entries.stream()
                .anyMatch(entry -> entry.header().section().equalsIgnoreCase(section)
                        && entry.key().equalsIgnoreCase(key));
    }

    /** The plain {@code [section]}, which is empty if the file has none. */
    public Section section(String section) {
        return new Section(this, section, "", bySubsection(section).getOrDefault("", List.of()));
    }

    /** Each {@code [section "name"]}, in the order of the file. */
    public List<Section> subsections(String section) {
        return bySubsection(section).entrySet().stream()
                .map(own -> new Section(this, section, own.getKey(), own.getValue()))
                .toList();
    }

    /** Like {@link #subsections}, without the plain section, and with those that are a header alone. */
    public List<Section> namedSubsections(String section) {
        Map<String, List<Entry>> written = bySubsection(section);
        return headersOf(section)
                .map(Entry.Header::subsection)
                .filter(subsection -> !subsection.isEmpty())
                .distinct()
                .map(subsection -> new Section(this, section, subsection, written.getOrDefault(subsection, List.of())))
                .toList();
    }

    /** Whether the section has a header, without making it known. */
    public boolean hasSection(String section) {
        return headersOf(section).findAny().isPresent();
    }

    private Stream<Entry.Header> headersOf(String section) {
        return headers.stream().filter(header -> header.section().equalsIgnoreCase(section));
    }

    private Map<String, List<Entry>> bySubsection(String section) {
        known.addSection(section);
        return entries.stream()
                .filter(entry -> entry.header().section().equalsIgnoreCase(section))
                .collect(Collectors.groupingBy(
                        entry -> entry.header().subsection(), LinkedHashMap::new, Collectors.toList()));
    }

    public void warn(Origin origin, String message) {
        warnings.add(new ConfWarning(origin, message));
    }

    /** Adds a value from another file, and warns of invisible characters and typographic quotes in it. */
    public void notePlain(String section, String key, Setting<String> value) {
        checkCharacters(key, value);
        note(new EffectiveSetting(section, key, value.value(), value.origin()));
    }

    /** Like {@link #notePlain}, for a value that is never printed. */
    public void noteSecret(String section, String key, Setting<String> value) {
        checkCharacters(key, value);
        note(EffectiveSetting.secret(section, key, value.origin()));
    }

    /** Never quotes the value, which may be secret. */
    private void checkCharacters(String key, Setting<String> value) {
        Invisible.in(value.value())
                .ifPresent(found -> warn(value.origin(), "%s has %s. Retype the value.".formatted(key, found)));
        if (value.value().matches("(?s)[“”„‘’«].*")) {
            warn(
                    value.origin(),
                    "%s is in typographic quotes, which become part of the value. Retype them as plain \"."
                            .formatted(key));
        }
    }

    /** Adds a setting that came from elsewhere, such as the environment. */
    public void note(EffectiveSetting setting) {
        effective.add(setting);
    }

    /** Call this once every key has been read: the keys that are left are checked for misspellings. */
    public List<ConfWarning> warnings() {
        List<ConfWarning> all = new ArrayList<>(warnings);
        all.addAll(known.warningsFor(entries));
        all.sort(Comparator.comparing(
                        (ConfWarning warning) -> !warning.origin().file().equals(name))
                .thenComparing(warning -> warning.origin().line()));
        return List.copyOf(all);
    }

    public List<EffectiveSetting> effectiveSettings() {
        return List.copyOf(effective);
    }

    /** The values outside one section, for telling whether only that section changed. Holds secrets. */
    public List<String> valuesOutside(String section) {
        return otherText().map(List::of).orElseGet(() -> entriesOutside(section));
    }

    private List<String> entriesOutside(String section) {
        return entries.stream()
                .filter(entry -> !entry.header().section().equalsIgnoreCase(section))
                .flatMap(entry -> Stream.of(
                        entry.header().section(), entry.header().subsection(), entry.key() + "=" + entry.value()))
                .toList();
    }

    KnownKeys known() {
        return known;
    }

    private record NotGcfg(Setting<String> text, ConfException syntaxError) {}
}
