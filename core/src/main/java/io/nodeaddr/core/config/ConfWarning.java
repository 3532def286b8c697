package io.nodeaddr.core.config;

import io.nodeaddr.core.model.Origin;

/** Something that is probably a mistake, and that the CCM would pass over in silence. */
public record ConfWarning(Origin origin, String message) {
    @Override
    public String toString() {
        return origin + ": " + message;
    }
}
