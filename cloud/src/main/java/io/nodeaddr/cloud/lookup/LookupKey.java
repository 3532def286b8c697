package io.nodeaddr.cloud.lookup;

import java.util.Locale;

/** A value that a Node and its instance have in common. It is kept in lower case. */
public record LookupKey(Type type, String value) {
    public LookupKey {
        value = value.toLowerCase(Locale.ROOT);
    }

    public static LookupKey id(String id) {
        return new LookupKey(Type.ID, id);
    }

    public static LookupKey name(String name) {
        return new LookupKey(Type.NAME, name);
    }

    public boolean isId() {
        return type == Type.ID;
    }

    public enum Type {
        ID,
        NAME,
        HOST_NAME,
        ADDRESS
    }
}
