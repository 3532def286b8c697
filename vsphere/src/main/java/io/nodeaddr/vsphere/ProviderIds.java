package io.nodeaddr.vsphere;

import io.nodeaddr.cloud.lookup.Uuids;
import java.util.Optional;

/** A providerID holds its VM's BIOS UUID. The CCM takes it with or without the scheme. */
final class ProviderIds {
    static final String SCHEME = "vsphere://";

    private ProviderIds() {}

    /** Empty if the providerID is malformed. */
    static Optional<String> uuid(String providerId) {
        return Uuids.parse(providerId
                .substring(providerId.startsWith(SCHEME) ? SCHEME.length() : 0)
                .strip());
    }
}
