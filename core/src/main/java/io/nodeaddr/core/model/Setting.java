package io.nodeaddr.core.model;

/** A configured value, and where it was written. */
public record Setting<T>(T value, Origin origin) {
    public <U> Setting<U> with(U other) {
        return new Setting<>(other, origin);
    }

    /** Leaves the value out, since it may be a secret. */
    @Override
    public String toString() {
        return "the value at " + origin;
    }
}
