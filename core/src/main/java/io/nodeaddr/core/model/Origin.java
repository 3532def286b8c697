package io.nodeaddr.core.model;

import io.nodeaddr.core.Text;

/** Where a value was written. Line 0 stands for the whole file, or for a source that has no lines. */
public record Origin(String file, int line) {
    public static Origin of(String source) {
        return new Origin(source, 0);
    }

    @Override
    public String toString() {
        return Text.printable(line == 0 ? file : file + ":" + line);
    }
}
