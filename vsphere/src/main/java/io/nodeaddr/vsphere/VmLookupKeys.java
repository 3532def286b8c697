package io.nodeaddr.vsphere;

import com.google.common.collect.Streams;
import io.nodeaddr.cloud.lookup.LookupKey;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.stream.Stream;

/** The keys that tie a Node to its VM. The ID is the VM's BIOS UUID. */
final class VmLookupKeys {
    private VmLookupKeys() {}

    /** Best first. The UUID leads, since host names repeat across clusters and a wrong providerID cannot be corrected. */
    static List<LookupKey> of(NodeIdentity node) {
        if (node.hasProviderId()) {
            return ProviderIds.uuid(node.providerId()).stream()
                    .flatMap(uuid -> uuids(uuid, Uuids.swapped(uuid)))
                    .toList();
        }
        return Streams.concat(
                        Uuids.parse(node.systemUuid().strip()).stream()
                                .flatMap(uuid -> uuids(Uuids.swapped(uuid), uuid)),
                        Stream.of(new LookupKey(LookupKey.Type.HOST_NAME, node.name())),
                        IpAddress.parse(node.name()).stream().map(VmLookupKeys::address),
                        Stream.of(LookupKey.name(node.name())))
                .toList();
    }

    /** Addresses count only while VMware Tools run, since those of an old report may now be another VM's. */
    static List<LookupKey> of(Vm vm) {
        return Stream.concat(
                        Stream.of(
                                LookupKey.id(vm.uuid()),
                                new LookupKey(LookupKey.Type.HOST_NAME, vm.hostName()),
                                LookupKey.name(vm.name())),
                        vm.guestNics().stream()
                                .filter(guestNic -> vm.poweredOn() && vm.toolsRunning())
                                .flatMap(guestNic -> guestNic.addresses().stream())
                                .distinct()
                                .map(VmLookupKeys::address))
                .toList();
    }

    /** A guest can report any host name or address, so that is a guess unless it is also the VM's name. */
    static Match match(LookupKey key, NodeIdentity node, Vm vm) {
        if (key.isId()) {
            return node.hasProviderId() ? Match.PROVIDER_ID : Match.SYSTEM_UUID;
        }
        return vm.name().equalsIgnoreCase(key.value()) ? Match.NAME : Match.REPORTED_NAME;
    }

    private static LookupKey address(IpAddress ip) {
        return new LookupKey(LookupKey.Type.ADDRESS, ip.toString());
    }

    private static Stream<LookupKey> uuids(String likely, String other) {
        return Stream.of(likely, other).distinct().map(LookupKey::id);
    }
}
