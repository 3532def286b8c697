package io.nodeaddr.metal.host;

import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.metal.host.Device.Kind;
import java.util.List;

/**
 * Link-local addresses that the kernel may take as the source of packets to pods.
 *
 * @param subnet all addresses of one subnet on one device, the primary first. The kernel gives them one scope, and
 *     deletes the others with the primary, so they can only be changed together
 */
public record ScopeFault(List<Address> subnet) {
    public ScopeFault {
        subnet = List.copyOf(subnet);
    }

    public static List<ScopeFault> findAll(Host host) {
        return host.addresses().stream()
                .filter(address -> isLinkLocal(address) && address.hasWideScope() && isInternal(host, address.device()))
                .map(address -> new ScopeFault(subnetOf(host, address)))
                .distinct()
                .toList();
    }

    public List<Address> culprits() {
        return subnet.stream().filter(ScopeFault::isLinkLocal).toList();
    }

    /** Host scope would make a routable address unfit for its purpose. */
    void requireNoBystander() {
        for (Address address : subnet) {
            if (!isLinkLocal(address)) {
                throw new UserFacingException(
                        "Cannot fix %s: %s is in the same subnet, and would lose its scope too. Add the first as a /32."
                                .formatted(culprits().get(0), address));
            }
        }
    }

    /** IPv6 has no such fault: there the kernel derives the scope from the address. */
    private static boolean isLinkLocal(Address address) {
        return address.local().family() == IpFamily.IPV4 && address.local().scope() == IpAddress.Scope.LINK_LOCAL;
    }

    /** An air-gapped host may have a default route on a dummy device, which is then its uplink. */
    private static boolean isInternal(Host host, Device device) {
        return device.kind() == Kind.LOOPBACK || (device.kind() == Kind.DUMMY && !host.hasDefaultRouteOn(device));
    }

    private static List<Address> subnetOf(Host host, Address member) {
        return host.addresses().stream()
                .filter(address -> address.device().equals(member.device())
                        && address.subnet().equals(member.subnet()))
                .toList();
    }
}
