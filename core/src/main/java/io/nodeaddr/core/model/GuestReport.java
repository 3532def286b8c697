package io.nodeaddr.core.model;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Says that an instance's addresses are the guest's own word, which the cloud only repeats. They prove nothing, and
 * their order on each NIC breaks ties.
 *
 * @param silence why the guest reports no address, as a clause, and the fix
 * @param unnamedNics the IDs of the NICs for which the report names no network, so that the CCM knows of none
 * @param staticAddresses those that the instance's metadata configures, in its order
 * @param families those that the settings of the instance's site ask for, where sites differ
 */
public record GuestReport(
        Optional<String> silence,
        Set<String> unnamedNics,
        List<IpAddress> staticAddresses,
        Setting<List<IpFamily>> families)
        implements Report {
    public GuestReport {
        unnamedNics = Set.copyOf(unnamedNics);
        staticAddresses = List.copyOf(staticAddresses);
    }
}
