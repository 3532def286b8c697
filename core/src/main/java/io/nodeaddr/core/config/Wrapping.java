package io.nodeaddr.core.config;

import io.nodeaddr.core.model.Setting;
import java.util.regex.Pattern;

/** What an editor or a template leaves around a value, in a file of any format. */
final class Wrapping {
    private static final Pattern TYPOGRAPHIC_QUOTES = Pattern.compile("(?s)[“”„‘’«].*[“”‘’»]");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[^}]+}|\\{\\{.+}}");

    private Wrapping() {}

    static void checkPlain(ConfFile file, String key, Setting<String> setting) {
        if (TYPOGRAPHIC_QUOTES.matcher(setting.value()).matches()) {
            throw new ConfException(setting.origin(), typographicQuotes(key));
        }
        warnOfPlaceholder(file, key, setting);
    }

    /** A password may really hold such characters, so nothing here is an error. */
    static void checkSecret(ConfFile file, String key, Setting<String> setting) {
        if (TYPOGRAPHIC_QUOTES.matcher(setting.value()).matches()) {
            file.warn(setting.origin(), typographicQuotes(key));
        }
        warnOfPlaceholder(file, key, setting);
    }

    private static String typographicQuotes(String key) {
        return "%s is in typographic quotes, which become part of the value. Retype them as plain \".".formatted(key);
    }

    private static void warnOfPlaceholder(ConfFile file, String key, Setting<String> setting) {
        if (PLACEHOLDER.matcher(setting.value()).matches()) {
            file.warn(
                    setting.origin(),
                    "%s is a template's placeholder, and nothing expands it here. Fill it in.".formatted(key));
        }
    }
}
