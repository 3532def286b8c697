package io.nodeaddr.core.config;

import io.nodeaddr.core.model.Origin;

/** One setting as nodeaddr took it, fit to be printed. */
public record Understood(String section, String key, String value, Origin origin) {
    public static final String HIDDEN = "(hidden)";

    public Understood {
        value = value.replaceAll("(?<=://)[^/\\s]*@", HIDDEN + "@"); // a URL may carry a password
    }

    public static Understood secret(String section, String key, Origin origin) {
        return new Understood(section, key, HIDDEN, origin);
    }
}
