package io.nodeaddr.core.model;

import java.util.Optional;

/**
 * The subnet of an address, as far as the cloud tells it.
 *
 * @param id empty if unknown
 * @param range a single host if a guest has configured the address so
 * @param routerId the router that cloud.conf names for pod routes, if the cloud shows it on this subnet. Otherwise empty
 */
public record Subnet(String id, Optional<Cidr> range, String routerId) {
    public static final Subnet UNKNOWN = new Subnet("", Optional.empty(), "");

    public static Subnet of(Cidr range) {
        return new Subnet("", Optional.of(range), "");
    }

    public boolean isSingleHost() {
        return range.filter(Cidr::isSingleHost).isPresent();
    }

    /** False for a single host, which says nothing of the network around it. */
    public boolean contains(IpAddress ip) {
        return !isSingleHost() && range.filter(cidr -> cidr.contains(ip)).isPresent();
    }
}
