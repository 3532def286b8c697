package io.nodeaddr.core.policy;

import java.util.Locale;

/** Why an address is published or dropped. The names are part of the JSON output. */
public enum Rule {
    UNUSABLE(1),
    EXCLUDED(1),
    POD_NIC(1),
    DECLARED(2),
    NOT_DECLARED(2),
    OTHER_NETWORK(3),
    OUTSIDE_CIDR(3),
    RANKED_FIRST(3),
    OUTRANKED(3),
    KEPT(3),
    OTHER_FAMILY(4),
    PUBLIC(5),
    SECONDARY(5),
    UNLISTED(5),
    DUPLICATE(5),
    TYPE_OFF(5),
    HELD(7);

    private final int number;

    Rule(int number) {
        this.number = number;
    }

    /** Its number in docs/rules.md. */
    public int number() {
        return number;
    }

    /** Whether it is part of rule 1, under which an address is never published. */
    public boolean barsForGood() {
        return number == 1;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
