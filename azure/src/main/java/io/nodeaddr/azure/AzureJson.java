package io.nodeaddr.azure;

import io.nodeaddr.cloud.config.YamlMap;
import io.nodeaddr.cloud.config.YamlSettings;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the keys of azure.json as the CCM does, as YAML and in any case, and notes each for {@code config check}. */
final class AzureJson {
    private static final String SECTION = "azure.json";
    private static final Pattern NETWORKING = Pattern.compile("(?im)^[ \\t]*\\[Networking]");
    private static final String NETWORKING_FIX =
            "azure.json cannot hold [Networking]. Put that section in a file of its own, and name it with --networking-config.";

    private final ConfFile file;
    private final YamlMap map;
    private final YamlSettings settings;
    private final Set<String> asked = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    private AzureJson(ConfFile file, YamlMap map) {
        this.file = file;
        this.map = map;
        this.settings = new YamlSettings(file, SECTION, map);
    }

    static AzureJson of(ConfFile file) {
        Origin top = new Origin(file.name(), 1);
        String fix = " Give the azure.json that the CCM reads.";
        String text = file.otherText()
                .orElseThrow(() -> new ConfException(top, "this is a gcfg file, not JSON or YAML." + fix));

        Matcher section = NETWORKING.matcher(text);
        if (section.find()) {
            int line = (int) text.substring(0, section.end()).lines().count();
            throw new ConfException(new Origin(file.name(), line), NETWORKING_FIX);
        }
        YamlMap map = YamlMap.parseIgnoringCase(file.name(), text);
        if (map.keys().isEmpty()) {
            throw new ConfException(top, "the file has no keys." + fix);
        }
        map.placeOf("Networking").ifPresent(place -> file.warn(place, NETWORKING_FIX));
        return new AzureJson(file, map);
    }

    Optional<Setting<String>> plain(String key) {
        asked.add(key);
        return settings.plain(key);
    }

    Optional<Setting<String>> secret(String key) {
        asked.add(key);
        return settings.secret(key);
    }

    boolean isOn(String key) {
        asked.add(key);
        return settings.flag(key).map(Setting::value).orElse(false);
    }

    /** A name or UUID that goes into a URL. */
    Optional<String> name(String key) {
        return plain(key).map(setting -> checkedName(key, setting));
    }

    String requiredName(String key) {
        return name(key).orElseThrow(() -> lacks(key));
    }

    static String checkedName(String key, Setting<String> setting) {
        if (!ResourceId.NAME.matcher(setting.value()).matches()) {
            throw Section.invalid(key, setting, "Use only letters, digits and - _ . ( ), and no whole resource ID.");
        }
        return setting.value();
    }

    ConfException lacks(String key) {
        String slip = Spelling.nearest(key, map.keys())
                .filter(near -> !near.equalsIgnoreCase(key))
                .map(near -> " Correct the key " + Text.quote(near) + ".")
                .orElse(" Give it the value that the CCM uses.");
        return error(key + " is not set." + slip);
    }

    ConfException error(String problem) {
        return new ConfException(map.origin(), problem);
    }

    /** Call this last. Only the CCM uses most of the file's keys, so only a near miss gets a warning. */
    void warnOfTypos() {
        List<String> unset =
                asked.stream().filter(key -> map.placeOf(key).isEmpty()).toList();
        for (String key : map.keys()) {
            String suggestion = asked.contains(key) ? "" : Spelling.suggestion(key, unset);
            if (!suggestion.isEmpty()) {
                file.warn(map.placeOf(key).orElse(map.origin()), Text.quote(key) + " has no effect." + suggestion);
            }
        }
    }
}
