package io.nodeaddr.vsphere;

import com.google.common.base.CaseFormat;
import io.nodeaddr.cloud.config.YamlMap;
import io.nodeaddr.cloud.config.YamlSettings;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A mapping of the YAML form, whose keys are in camel case. */
final class YamlKeys implements Keys {
    private static final List<String> TOP_LEVEL = List.of("global", "vcenter", "labels", "nodes");

    private final ConfFile file;
    private final String title;
    private final YamlMap map;
    private final YamlSettings settings;
    private final Set<String> known = new TreeSet<>();
    private final List<YamlKeys> sections = new ArrayList<>();

    YamlKeys(ConfFile file, String title, YamlMap map) {
        this.file = file;
        this.title = title;
        this.map = map;
        this.settings = new YamlSettings(file, title, map);
    }

    /** An empty one if the file has none. */
    YamlKeys section(String key) {
        known.add(key);
        YamlKeys section = new YamlKeys(
                file,
                title.isEmpty() ? key : title + "." + key,
                map.map(key).orElseGet(() -> YamlMap.parse(file.name(), "")));
        sections.add(section);
        return section;
    }

    /** The vCenters. It refuses a top-level section that is indented among them, which would be taken for a vCenter. */
    List<Keys> sections() {
        TOP_LEVEL.stream().filter(key -> map.placeOf(key + ".server").isEmpty()).forEach(this::refuseIndented);
        return map.keys().stream().<Keys>map(this::section).toList();
    }

    /** Throws if this section of the top level is written here. */
    void refuseIndented(String key) {
        map.placeOf(key).ifPresent(place -> {
            throw new ConfException(place, key + " is in the wrong place. " + unindent());
        });
    }

    private String unindent() {
        return "It is indented under %s. Move it, with the lines below it, to the top level."
                .formatted(Text.printable(title));
    }

    @Override
    public Optional<Setting<String>> text(String key) {
        return settings.plain(asked(key));
    }

    @Override
    public Optional<Setting<String>> secret(String key) {
        return settings.secret(asked(key));
    }

    @Override
    public Optional<Setting<Boolean>> flag(String key) {
        return settings.flag(asked(key));
    }

    @Override
    public List<Setting<String>> items(String key) {
        return settings.items(asked(key));
    }

    @Override
    public void ignore(String... keys) {
        Stream.of(keys).map(this::spelling).forEach(known::add);
    }

    @Override
    public String spelling(String key) {
        return CaseFormat.LOWER_HYPHEN.to(CaseFormat.LOWER_CAMEL, key);
    }

    @Override
    public Origin origin() {
        return map.origin();
    }

    /** Call this once every key has been read. The CCM silently ignores the others, gcfg's spellings included. */
    void warnOfTypos() {
        for (String key : map.keys()) {
            Optional<String> advice = known.contains(key) || key.contains(".") ? Optional.empty() : advice(key);
            advice.ifPresent(fix -> file.warn(
                    map.placeOf(key).orElse(origin()),
                    "%s has no effect, here or in the CCM. %s".formatted(Text.printable(key), fix)));
        }
        sections.forEach(YamlKeys::warnOfTypos);
    }

    private Optional<String> advice(String key) {
        if (TOP_LEVEL.contains(key)) {
            return Optional.of(unindent());
        }
        return key.equalsIgnoreCase(Networking.SECTION)
                ? Optional.of("Put [Networking] into a file for --networking-config.")
                : Spelling.nearest(key, known).map(meant -> "Did you mean " + meant + "?");
    }

    /** Marks the key as known, and returns its YAML spelling. */
    private String asked(String key) {
        ignore(key);
        return spelling(key);
    }
}
