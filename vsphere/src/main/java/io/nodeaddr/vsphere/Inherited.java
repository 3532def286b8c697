package io.nodeaddr.vsphere;

import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;

/**
 * A vCenter's section, which inherits from the global one. Both are always read, so that no key is reported as unknown.
 */
record Inherited(Keys own, Keys global) {
    Optional<Setting<String>> text(String key) {
        return either(own.text(key), global.text(key));
    }

    Optional<Setting<String>> secret(String key) {
        return either(own.secret(key), global.secret(key));
    }

    /** The CCM cannot tell false from unset, so a global true holds for all. */
    boolean flag(String key) {
        return either(own.flag(key).filter(Setting::value), global.flag(key).filter(Setting::value))
                .isPresent();
    }

    List<Setting<String>> items(String key) {
        List<Setting<String>> inherited = global.items(key);
        List<Setting<String>> items = own.items(key);
        return items.isEmpty() ? inherited : items;
    }

    private static <T> Optional<T> either(Optional<T> first, Optional<T> second) {
        return first.or(() -> second);
    }
}
