package io.nodeaddr.core.config;

import io.nodeaddr.core.model.Origin;

/** A setting that is in effect, with any secret hidden so that it can be printed. */
public record EffectiveSetting(String section, String key, String value, Origin origin) {
    public static final String HIDDEN = "(hidden)";

    public EffectiveSetting {
        value = value.replaceAll("(?<=://)[^/\\s]*@", HIDDEN + "@"); // a URL may carry a password
    }

    public static EffectiveSetting secret(String section, String key, Origin origin) {
        return new EffectiveSetting(section, key, HIDDEN, origin);
    }
}
