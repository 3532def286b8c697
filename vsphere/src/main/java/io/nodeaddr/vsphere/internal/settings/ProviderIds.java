package io.nodeaddr.vsphere.internal.settings;

import io.nodeaddr.internal.kit.Uuids;
import java.util.Optional;

/** A providerID holds its VM's BIOS UUID. The CCM takes it with or without the scheme. */
public final class ProviderIds {
    public static final String SCHEME = "vsphere://";

    private ProviderIds() {}

    /** Empty if the providerID is malformed. */
    public static Optional<String> uuid(String providerId) {
        return Uuids.parse(providerId
                .substring(providerId.startsWith(SCHEME) ? SCHEME.length() : 0)
                .strip());
    }
}
