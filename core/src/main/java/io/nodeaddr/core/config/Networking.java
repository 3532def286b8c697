package io.nodeaddr.core.config;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.GuestReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.model.Steps;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The {@code [Networking]} section, which means the same on every cloud.
 *
 * @param families from {@code ip-families}, {@code ipv6-support-disabled} or the cloud's own key
 * @param keepSecondary present if {@code secondary-addresses = keep}
 * @param otherNetworksExternal present if {@code other-networks = external}
 * @param steps the cloud's own keys that select addresses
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
        Steps steps,
        List<Setting<Cidr>> declared) {
    public static final String SECTION = "Networking";

    public Networking(
            List<Setting<String>> internalNetworks,
            List<Setting<Cidr>> internalCidrs,
            List<Setting<String>> publicNetworks,
            List<Setting<Cidr>> excluded,
            List<Setting<Cidr>> sortOrder,
            Optional<Setting<List<IpFamily>>> families,
            Optional<Setting<?>> keepSecondary,
            Optional<Setting<?>> otherNetworksExternal,
            Optional<Setting<Set<AddressType>>> types) {
        this(
                internalNetworks,
                internalCidrs,
                publicNetworks,
                excluded,
                sortOrder,
                families,
                keepSecondary,
                otherNetworksExternal,
                types,
                Steps.NONE,
                List.of());
    }

    public Networking withSteps(Steps clouds) {
        return with(families, clouds);
    }

    /** With the families of the instance's site, unless there are some for all. */
    public Networking forInstance(Instance instance) {
        return with(families.or(() -> instance.guestReport().map(GuestReport::families)), steps);
    }

    private Networking with(Optional<Setting<List<IpFamily>>> families, Steps steps) {
        return new Networking(
                internalNetworks,
                internalCidrs,
                publicNetworks,
                excluded,
                sortOrder,
                families,
                keepSecondary,
                otherNetworksExternal,
                types,
                steps,
                declared);
    }

    /** Throws {@link io.nodeaddr.core.config.ConfException} for a value that cannot be right. */
    public static Networking read(ConfFile file, Optional<Setting<List<IpFamily>>> cloudFamilies) {
        return new NetworkingReader(file).read(cloudFamilies);
    }
}
