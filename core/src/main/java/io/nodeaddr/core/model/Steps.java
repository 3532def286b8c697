package io.nodeaddr.core.model;

import java.util.List;
import java.util.Optional;

/**
 * A CCM's own way to select addresses, by steps that fall through: each range, then the network's name, then any address.
 * The selectors of {@code [Networking]}, which must all hold, replace the internal steps.
 */
public record Steps(ForType internal, ForType external) {
    public static final Steps NONE = new Steps(ForType.NONE, ForType.NONE);

    /**
     * The steps for InternalIPs, or for ExternalIPs.
     *
     * @param network matches in any case
     * @param excluded never published as this type, whatever a Node declares
     */
    public record ForType(List<Setting<Cidr>> cidrs, Optional<Setting<String>> network, List<Setting<Cidr>> excluded) {
        static final ForType NONE = new ForType(List.of(), Optional.empty(), List.of());

        public ForType {
            cidrs = List.copyOf(cidrs);
            excluded = List.copyOf(excluded);
        }
    }
}
