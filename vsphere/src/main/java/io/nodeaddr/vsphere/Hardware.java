package io.nodeaddr.vsphere;

import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The parts of a VM's configuration that are too large to list for all VMs.
 *
 * @param standardNetworks by the key of each NIC that is on one
 * @param portGroups by the key of each NIC that is on a distributed switch
 * @param configured the static addresses in the VM's cloud-init metadata
 */
record Hardware(
        Map<String, String> standardNetworks,
        Map<String, MoRef> portGroups,
        List<IpAddress> configured,
        Optional<String> missingProperty) {
    static final Hardware NOT_NEEDED = new Hardware(Map.of(), Map.of(), List.of(), Optional.empty());

    private static final String DEVICES = "config.hardware.device";

    // Never all of extraConfig, whose user data can hold join tokens.
    private static final String METADATA = "config.extraConfig[\"guestinfo.metadata\"]";
    private static final String ENCODING = "config.extraConfig[\"guestinfo.metadata.encoding\"]";

    static final List<String> PROPERTIES = List.of(DEVICES, METADATA, ENCODING);

    /** Devices where the report names no network, and metadata where there is a choice of addresses. */
    static List<String> neededFor(Vm vm) {
        List<IpFamily> usable = vm.guestNics().stream()
                .flatMap(guestNic -> guestNic.addresses().stream())
                .filter(ip -> ip.scope() == IpAddress.Scope.GLOBAL)
                .map(IpAddress::family)
                .toList();
        boolean lacksNetwork = vm.guestNics().stream().anyMatch(Vm.GuestNic::lacksNetwork);
        boolean hasChoice = Set.copyOf(usable).size() < usable.size();
        return PROPERTIES.stream()
                .filter(path -> path.equals(DEVICES) ? lacksNetwork : hasChoice)
                .toList();
    }

    static Hardware of(ManagedObject vm) {
        Map<String, String> networks = new HashMap<>();
        Map<String, MoRef> portGroups = new HashMap<>();
        for (Xml device : vm.get(DEVICES).children()) {
            String key = device.at("key").text();
            String group = device.at("backing", "port", "portgroupKey").text();
            if (group.isEmpty()) {
                networks.put(key, device.at("backing", "deviceName").text());
            } else {
                portGroups.put(key, new MoRef("DistributedVirtualPortgroup", group));
            }
        }
        boolean isBase64 = vm.get(ENCODING).at("value").text().equals("base64");
        return new Hardware(
                networks,
                portGroups,
                isBase64 ? Metadata.staticAddresses(vm.get(METADATA).at("value").text()) : List.of(),
                vm.missingProperty());
    }
}
