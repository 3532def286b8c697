package io.nodeaddr.core.model;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Says that the instance is this host, as its own kernel shows it. Each NIC is a device.
 *
 * @param virtual the addresses that the kernel's flags or the API server's address show to be virtual IPs
 * @param towardsApiServer the addresses that lead to the API server, nearest first
 * @param byDefaultRoute where the default routes lead, in their order
 */
public record HostReport(
        Map<IpAddress, String> unusable,
        Set<IpAddress> virtual,
        List<Place> towardsApiServer,
        List<Place> byDefaultRoute)
        implements Report {

    /** Addresses with something in common, which the description says, as in "is on lo". */
    public record Place(String description, Set<IpAddress> addresses) {}
}
