package io.nodeaddr.openstack;

import static com.google.common.base.Strings.nullToEmpty;

import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.Subnet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A port with its network, subnets and floating IPs. Thousands are held at once, so OpenStack4j's model is not kept.
 *
 * @param nic without its position, which only Nova can tell. A network that the login may not see has only its ID
 * @param inTrunk whether it reaches the server as a subport of one of its NICs
 */
record Attachment(
        Nic nic,
        String mac,
        boolean inTrunk,
        boolean isNetworkHidden,
        boolean areFloatingIpsHidden,
        List<String> dnsNames) {
    private static final Set<String> SR_IOV = Set.of(
            "direct",
            "direct-physical",
            "macvtap",
            "virtio-forwarder",
            "vdpa",
            "remote-managed",
            "accelerator-direct",
            "accelerator-direct-physical");

    static Attachment of(
            Port port,
            boolean inTrunk,
            Optional<Network> network,
            Function<String, Subnet> subnets,
            Optional<List<Neutron.FloatingIp>> floatingIps) {
        List<Nic.Address> addresses = port.addresses().stream()
                .map(fixed -> new Nic.Address(
                        fixed,
                        Nic.Mark.UNMARKED,
                        floatingIps.orElse(List.of()).stream()
                                .filter(floating -> floating.boundTo().equals(fixed))
                                // Upstream learns of floating IPs from Nova, which knows no subports.
                                .map(floating -> new Nic.PublicAddress(floating.ip(), !inTrunk))
                                .toList(),
                        subnets.apply(port.subnetIdOf(fixed))))
                .toList();
        Nic nic = new Nic(
                port.getId(),
                0,
                network.orElseGet(() -> Network.named(port.getNetworkId())),
                kindOf(port, inTrunk),
                port.isUp(),
                addresses,
                port.allowedPairs());
        return new Attachment(
                nic,
                port.mac(),
                inTrunk,
                network.isEmpty(),
                floatingIps.isEmpty(),
                port.dnsNames().toList());
    }

    /** A subport often has its parent's MAC, so Nova's entry for that says nothing about it. */
    boolean hasMacOf(List<Server.CachedAddress> cachedNic) {
        return !inTrunk && cachedNic.get(0).mac().equals(mac);
    }

    /** Whether this is a NIC that Nova lists. A port's MAC can change before Nova hears of it. */
    boolean accountsFor(List<Server.CachedAddress> cachedNic) {
        return hasMacOf(cachedNic)
                || nic.addresses().stream()
                        .anyMatch(own -> cachedNic.stream()
                                .anyMatch(cached -> cached.ip().equals(own.ip())));
    }

    private static Nic.Kind kindOf(Port port, boolean inTrunk) {
        // Joining a trunk can replace Kuryr's device_owner, so the name of its pooled ports counts too.
        if (nullToEmpty(port.getDeviceOwner()).contains("kuryr") || "kuryr-pool-port".equals(port.getName())) {
            return Nic.Kind.POD;
        }
        if (inTrunk) {
            return Nic.Kind.SUBPORT;
        }
        return SR_IOV.contains(nullToEmpty(port.getvNicType())) ? Nic.Kind.SR_IOV : Nic.Kind.PLAIN;
    }
}
