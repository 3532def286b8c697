package io.nodeaddr.testkit.cloudstack;

import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A {@link Machine} as CloudStack's lists show it. CloudStack routes no range to a NIC, so those are left out. */
final class CloudStackResources {
    private static final Map<String, Object> VPC = Map.of("vpcname", "cluster-vpc", "vpcid", id("vpc"));
    private static final Map<String, Object> SOURCE_NAT = Map.of("ipaddress", "192.0.2.1", "isstaticnat", false);

    private CloudStackResources() {}

    /** Empty details mean all. */
    static Map<String, Object> vm(Machine machine, String details) {
        Map<String, Object> vm = new HashMap<>(Map.of(
                "id",
                machine.uuid().toString(),
                "name",
                machine.name(),
                "displayname",
                "Node " + machine.name(),
                "hostname",
                "hypervisor-7",
                "state",
                machine.running() ? "Running" : "Stopped",
                "zonename",
                "zone-" + machine.zone(),
                "nic",
                details.isEmpty() || details.contains("nics") ? nics(machine) : List.of()));
        if (details.isEmpty() || details.contains("servoff")) {
            vm.put("serviceofferingname", "Medium Instance (v2.1)");
        }
        vm.put("tags", List.of(Map.of("key", FakeCloud.NAME_TAG, "value", machine.companyName())));
        staticNats(machine).findFirst().ifPresent(nat -> vm.put("publicip", nat.get("ipaddress")));
        return vm;
    }

    static Stream<Map<String, Object>> publicAddresses(Machine machine) {
        return Stream.concat(Stream.of(SOURCE_NAT), staticNats(machine));
    }

    static Stream<Map<String, Object>> networks(Machine machine) {
        return machine.ports().stream().map(port -> {
            Map<String, Object> network = new HashMap<>(VPC);
            network.putAll(Map.of("id", id("network", port.network()), "name", port.network()));
            return network;
        });
    }

    private static Stream<Map<String, Object>> staticNats(Machine machine) {
        return machine.ports().stream()
                .flatMap(port -> port.publicAddresses().entrySet().stream().sorted(Map.Entry.comparingByKey()))
                .map(nat -> Map.of(
                        "ipaddress", nat.getValue(),
                        "isstaticnat", true,
                        "virtualmachineid", machine.uuid().toString(),
                        "vmipaddress", nat.getKey()));
    }

    /** The last comes first, and is the default one, so that only {@code deviceid} gives their order. */
    private static List<Map<String, Object>> nics(Machine machine) {
        int last = machine.ports().size() - 1;
        return IntStream.rangeClosed(0, last)
                .mapToObj(index -> nic(machine, last - index, index == 0))
                .toList();
    }

    private static Map<String, Object> nic(Machine machine, int device, boolean isDefault) {
        Port port = machine.ports().get(device);
        List<Map<String, String>> secondary = new ArrayList<>();
        Map<String, Object> nic = new HashMap<>(VPC);
        nic.putAll(Map.of(
                "id", id("nic", machine.uuid(), device),
                "deviceid", String.valueOf(device),
                "isdefault", isDefault,
                "networkid", id("network", port.network()),
                "networkname", port.network(),
                "secondaryip", secondary));
        for (String address : port.addresses()) {
            if (nic.putIfAbsent(address.contains(":") ? "ip6address" : "ipaddress", address) != null) {
                secondary.add(Map.of("ipaddress", address));
            }
        }
        return nic;
    }

    private static String id(Object... parts) {
        return Machine.stableUuid(parts).toString();
    }
}
