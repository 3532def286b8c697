package io.nodeaddr.core.config;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The {@code [Networking]} section, which means the same on every cloud.
 *
 * @param families from {@code ip-families}, {@code ipv6-support-disabled} or the cloud's own key
 * @param keepSecondary present if {@code secondary-addresses = keep}
 * @param otherNetworksExternal present if {@code other-networks = external}
 * @param declared the ranges in which a declared address needs no word from the cloud
 */
public record Networking(
        List<Setting<String>> internalNetworks,
        List<Setting<Cidr>> internalCidrs,
        List<Setting<String>> publicNetworks,
        List<Setting<Cidr>> excluded,
        List<Setting<Cidr>> sortOrder,
        Optional<Setting<List<IpFamily>>> families,
        Optional<Setting<?>> keepSecondary,
        Optional<Setting<?>> otherNetworksExternal,
        Optional<Setting<Set<AddressType>>> types,
        List<Setting<Cidr>> declared) {
    public static final String SECTION = "Networking";

    /** Throws {@link io.nodeaddr.core.config.ConfException} for a value that cannot be right. */
    public static Networking read(ConfFile file, Optional<Setting<List<IpFamily>>> cloudFamilies) {
        return new NetworkingReader(file).read(cloudFamilies);
    }
}
