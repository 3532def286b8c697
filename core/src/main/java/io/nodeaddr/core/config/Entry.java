package io.nodeaddr.core.config;

import io.nodeaddr.core.model.Origin;
import org.jspecify.annotations.Nullable;

/**
 * One {@code key = value} line.
 *
 * @param value null for a key that stands alone, without {@code =}
 * @param cutShort whether a comment character touched the value, as in {@code password = a#b}
 */
record Entry(Header header, String key, @Nullable String value, int line, boolean cutShort) {
    /** @param subsection empty for a plain {@code [section]} */
    record Header(String file, String section, String subsection, int line) {
        Origin origin() {
            return new Origin(file, line);
        }
    }

    Origin origin() {
        return new Origin(header.file(), line);
    }

    boolean isIn(String section) {
        return header.section().equalsIgnoreCase(section);
    }

    Entry with(String other) {
        return new Entry(header, key, other, line, cutShort);
    }

    @Override
    public String toString() {
        return "the entry on line " + line;
    }
}
