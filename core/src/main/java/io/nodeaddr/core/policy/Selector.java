package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Setting;
import java.util.List;

/**
 * Which addresses may have one type. For each IP family, the first matcher that matches an address wins.
 *
 * @param excluded never published as this type, whatever a Node declares
 */
public record Selector(List<AddressMatcher> matchers, List<Setting<Cidr>> excluded) {
    public Selector {
        matchers = List.copyOf(matchers);
        excluded = List.copyOf(excluded);
    }
}
