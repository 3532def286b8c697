package io.nodeaddr.testkit.azure;

/**
 * Where a machine stands in Azure.
 *
 * @param networkGroup of its NICs and public addresses, unless a uniform scale set holds them
 * @param scaleSet empty for none. In a uniform one, the machine's name ends in its number, as six base-36 digits
 */
public record Placing(String group, String networkGroup, String scaleSet, boolean flexible) {
    public static final String GROUP = "Fake-Nodes";
    public static final Placing STANDALONE = inGroup(GROUP);

    public static Placing inGroup(String group) {
        return new Placing(group, group, "", false);
    }

    public static Placing uniform(String scaleSet) {
        return new Placing(GROUP, GROUP, scaleSet, false);
    }

    public static Placing flexible(String scaleSet) {
        return new Placing(GROUP, GROUP, scaleSet, true);
    }

    public Placing withNicsIn(String other) {
        return new Placing(group, other, scaleSet, flexible);
    }

    boolean isUniform() {
        return !scaleSet.isEmpty() && !flexible;
    }
}
