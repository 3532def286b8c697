package io.nodeaddr.core.model;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A configured value, and where it was written. */
public record Setting<T>(T value, Origin origin) {
    /** The first of the settings whose value passes the test. */
    public static <T> Optional<Setting<T>> first(List<Setting<T>> settings, Predicate<T> test) {
        int index = rank(settings, test);
        return index < settings.size() ? Optional.of(settings.get(index)) : Optional.empty();
    }

    /** The index of that setting, or the size of the list if there is none. */
    public static <T> int rank(List<Setting<T>> settings, Predicate<T> test) {
        int index = 0;
        while (index < settings.size() && !test.test(settings.get(index).value())) {
            index++;
        }
        return index;
    }

    public <U> Setting<U> with(U other) {
        return new Setting<>(other, origin);
    }

    /** Leaves the value out, since it may be a secret. */
    @Override
    public String toString() {
        return "the value at " + origin;
    }
}
