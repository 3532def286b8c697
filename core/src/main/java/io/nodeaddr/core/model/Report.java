package io.nodeaddr.core.model;

import java.util.Map;

/** What a source of facts adds to an {@link Instance}, where no cloud assigns the addresses. */
public sealed interface Report permits GuestReport, HostReport, HostsFileReport {
    /** The addresses that cannot be the Node's, each with the reason as a clause. */
    default Map<IpAddress, String> unusable() {
        return Map.of();
    }
}
