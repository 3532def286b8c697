package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.Origin;
import java.util.Optional;

/**
 * A rule as it applied to one address.
 *
 * @param text a clause for people, such as "not on network k8s"
 * @param origin the line or annotation behind it
 */
public record Reason(Rule rule, String text, Optional<Origin> origin) {
    static Reason of(Rule rule, String text) {
        return new Reason(rule, text, Optional.empty());
    }

    static Reason of(Rule rule, String text, Origin origin) {
        return new Reason(rule, text, Optional.of(origin));
    }

    @Override
    public String toString() {
        return text + origin.map(place -> " (" + place + ")").orElse("");
    }
}
