package io.nodeaddr.testkit.gce;

import io.nodeaddr.core.Text;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Machine.Role;
import io.nodeaddr.testkit.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Machines, networks and errors as Compute Engine writes them. */
public final class GceResources {
    public static final String PROJECT = "acme-prod";
    public static final String PROJECT_NUMBER = "123456789012";
    public static final String REGION = "europe-west1";

    private static final String BASE = "https://www.googleapis.com/compute/v1/projects/" + PROJECT;

    private GceResources() {}

    public static String nameOf(Machine machine) {
        return Text.firstLabel(machine.name());
    }

    /** A machine whose zone is a whole name and no letter can be in another region. */
    public static String zoneOf(Machine machine) {
        return machine.zone().contains("-") ? machine.zone() : REGION + "-" + machine.zone();
    }

    /** A machine whose name has a domain of its own has that name as its custom hostname. */
    public static Map<String, Object> instance(Machine machine) {
        String zone = BASE + "/zones/" + zoneOf(machine);
        List<Object> nics = new ArrayList<>();
        int index = 0;
        for (Port port : machine.ports()) {
            Map<String, Object> nic = nic(port, machine.running());
            if (port.role() == Role.SUBPORT) {
                int vlan = nics.size() + 1;
                nic.putAll(Map.of("name", "nic0." + vlan, "parentNicName", "nic0", "vlan", vlan));
            } else {
                nic.put("name", "nic" + index++);
            }
            nics.add(0, nic);
        }
        Map<String, Object> instance = new HashMap<>(Map.of(
                "kind",
                "compute#instance",
                "id",
                Long.toUnsignedString(machine.uuid().getMostSignificantBits()),
                "name",
                nameOf(machine),
                "zone",
                zone,
                "status",
                machine.running() ? "RUNNING" : "TERMINATED",
                "machineType",
                zone + "/machineTypes/n2-standard-4",
                "metadata",
                Map.of(
                        "items",
                        List.of(
                                Map.of("key", "user-data", "value", FakeCloud.SECRET),
                                Map.of("key", FakeCloud.NAME_TAG, "value", machine.companyName()))),
                "networkInterfaces",
                nics));
        if (machine.name().contains(".") && !machine.name().endsWith(".internal")) {
            instance.put("hostname", machine.name());
        }
        return instance;
    }

    public static Map<String, Object> network(String name) {
        return Map.of("name", name, "selfLink", networkUrl(name), "subnetworks", List.of(subnetworkUrl(name)));
    }

    public static Reply error(int status, String reason, String message) {
        Map<String, String> detail = Map.of("domain", "global", "reason", reason, "message", message);
        return Reply.json(
                status, Map.of("error", Map.of("code", status, "message", message, "errors", List.of(detail))));
    }

    /** A NIC has one address of each family here, so a port's further IPv4 addresses become alias ranges. */
    private static Map<String, Object> nic(Port port, boolean running) {
        List<String> ipv4 = port.addresses().stream()
                .filter(address -> !address.contains(":"))
                .toList();
        Optional<String> ipv6 = port.addresses().stream()
                .filter(address -> address.contains(":"))
                .findFirst();
        Map<String, Object> nic = new HashMap<>();
        nic.put("network", networkUrl(port.network()));
        nic.put("subnetwork", subnetworkUrl(port.network()));
        nic.put("stackType", ipv6.isEmpty() ? "IPV4_ONLY" : ipv4.isEmpty() ? "IPV6_ONLY" : "IPV4_IPV6");
        ipv6.ifPresent(address -> nic.putAll(Map.of("ipv6Address", address, "ipv6AccessType", "INTERNAL")));
        if (!ipv4.isEmpty()) {
            nic.put("networkIP", ipv4.get(0));
            String nat = port.publicAddresses().get(ipv4.get(0));
            if (nat != null) {
                Map<String, String> access =
                        running ? Map.of("type", "ONE_TO_ONE_NAT", "natIP", nat) : Map.of("type", "ONE_TO_ONE_NAT");
                nic.put("accessConfigs", List.of(access));
            }
        }
        Stream.concat(ipv4.stream().skip(1).map(address -> address + "/32"), port.routed().stream())
                .collect(Collectors.groupingBy(
                        range -> range.contains(":") ? "aliasIpv6Ranges" : "aliasIpRanges",
                        Collectors.mapping(range -> Map.of("ipCidrRange", range), Collectors.toList())))
                .forEach(nic::put);
        return nic;
    }

    private static String networkUrl(String name) {
        return BASE + "/global/networks/" + name;
    }

    private static String subnetworkUrl(String network) {
        return BASE + "/regions/" + REGION + "/subnetworks/" + network + "-subnet";
    }
}
