package io.nodeaddr.azure.internal.settings;

import java.util.Locale;

/**
 * What one list covers: a uniform scale set, or all that a resource group holds outside of those.
 *
 * @param scaleSet empty for the group itself
 */
public record Home(String subscription, String group, String scaleSet) {
    public Home {
        subscription = subscription.toLowerCase(Locale.ROOT);
        group = group.toLowerCase(Locale.ROOT);
    }

    public boolean isScaleSet() {
        return !scaleSet.isEmpty();
    }

    @Override
    public String toString() {
        return (isScaleSet() ? "scale set " + scaleSet + " of " : "") + "resource group " + group;
    }
}
