package io.nodeaddr.cloud.config;

import com.google.common.base.Ascii;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;

/**
 * Reads a mapping's values as settings, so that each is checked for likely mistakes and {@code config check} lists it.
 *
 * @param section what that list calls the mapping
 */
public record YamlSettings(ConfFile file, String section, YamlMap map) {
    public Optional<Setting<String>> plain(String path) {
        Optional<Setting<String>> found = map.text(path);
        found.ifPresent(setting -> file.notePlain(section, path, setting));
        return found;
    }

    public Optional<Setting<String>> secret(String path) {
        Optional<Setting<String>> found = map.text(path);
        found.ifPresent(setting -> file.noteSecret(section, path, setting));
        if (found.isPresent() && map.endsInComment(path)) {
            file.warn(
                    found.get().origin(),
                    "an unquoted # may cut %s short, since it starts a comment. Put the value in quotes."
                            .formatted(path));
        }
        return found;
    }

    /** In the words of YAML 1.1, which the CCMs read. */
    public Optional<Setting<Boolean>> flag(String path) {
        return plain(path).map(word -> switch (Ascii.toLowerCase(word.value())) {
            case "true", "yes", "y", "on" -> word.with(true);
            case "false", "no", "n", "off" -> word.with(false);
            default -> throw Section.invalid(path, word, "Use true or false.");
        });
    }

    /** Stripped, and without the empty ones. */
    public List<Setting<String>> items(String path) {
        List<Setting<String>> items = map.list(path).stream()
                .map(item -> item.with(item.value().strip()))
                .filter(item -> !item.value().isEmpty())
                .toList();
        items.forEach(item -> file.notePlain(section, path, item));
        return items;
    }
}
