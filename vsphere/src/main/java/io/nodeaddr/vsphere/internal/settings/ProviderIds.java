package io.nodeaddr.vsphere.internal.settings;

import io.nodeaddr.internal.kit.Uuids;
import java.util.Optional;

/** A providerID holds its VM's BIOS UUID. */
public final class ProviderIds {
    public static final String SCHEME = "vsphere://";

    private ProviderIds() {}

    /** Empty if the providerID is malformed. */
    public static Optional<String> uuid(String providerId) {
        return providerId.startsWith(SCHEME)
                ? Uuids.parse(providerId.substring(SCHEME.length()).strip())
                : Optional.empty();
    }
}
