package io.nodeaddr.azure;

import java.util.Locale;

/**
 * What one list covers: a uniform scale set, or all that a resource group holds outside of those.
 *
 * @param scaleSet empty for the group itself
 */
record ListScope(String subscription, String group, String scaleSet) {
    ListScope {
        subscription = subscription.toLowerCase(Locale.ROOT);
        group = group.toLowerCase(Locale.ROOT);
    }

    boolean isScaleSet() {
        return !scaleSet.isEmpty();
    }

    @Override
    public String toString() {
        return (isScaleSet() ? "scale set " + scaleSet + " of " : "") + "resource group " + group;
    }
}
