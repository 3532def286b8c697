package io.nodeaddr.testkit.azure;

/**
 * Where a machine stands in Azure.
 *
 * @param networkGroup of its NICs and public addresses, unless a uniform scale set holds them
 * @param scaleSet empty for none. In a uniform one, the machine's name ends in its number, as six base-36 digits
 */
public record Placement(String group, String networkGroup, String scaleSet, boolean flexible) {
    public static final String GROUP = "Fake-Nodes";
    public static final Placement STANDALONE = inGroup(GROUP);

    public static Placement inGroup(String group) {
        return new Placement(group, group, "", false);
    }

    public static Placement uniform(String scaleSet) {
        return new Placement(GROUP, GROUP, scaleSet, false);
    }

    public static Placement flexible(String scaleSet) {
        return new Placement(GROUP, GROUP, scaleSet, true);
    }

    public Placement withNicsIn(String other) {
        return new Placement(group, other, scaleSet, flexible);
    }

    boolean isUniform() {
        return !scaleSet.isEmpty() && !flexible;
    }
}
