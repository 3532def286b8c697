package io.nodeaddr.testkit.azure;

import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One machine as Resource Manager's resources. As in real replies, a group's name is spelt in several ways. */
public record ArmResources(Machine machine, Placement placement) {
    public static final String SUBSCRIPTION = "5ab50000-0000-4000-8000-00000000fa4e";
    public static final String NETWORK_GROUP = "Fake-Network";
    public static final String VNET = provider(NETWORK_GROUP, "Network") + "/virtualNetworks/fake-vnet";

    private static final String LOCATION = "westeurope";
    private static final String SIZE = "Standard_D4s_v5";

    public String providerId() {
        return "azure://" + vmId(placement.group().toLowerCase(Locale.ROOT));
    }

    /** The VM, its scale set, its NICs and their public addresses. */
    public List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        String compute = provider(placement.group(), "Compute");
        String network =
                placement.isUniform() ? setId(placement.group()) : provider(placement.networkGroup(), "Network");
        entries.add(new Entry(
                vmId(placement.group()), (placement.isUniform() ? network : compute) + "/virtualMachines", this::vm));
        if (!placement.scaleSet().isEmpty()) {
            entries.add(new Entry(setId(placement.group()), compute + "/virtualMachineScaleSets", view -> scaleSet()));
        }
        for (int i = 0; i < machine.ports().size(); i++) {
            int index = i;
            entries.add(new Entry(nicId(index), network + "/networkInterfaces", view -> nic(index)));
            machine.ports().get(index).publicAddresses().forEach((own, address) -> {
                String id = publicId(index, own);
                Map<String, Object> held = machine.running() ? Map.of("ipAddress", address) : Map.of();
                entries.add(new Entry(id, network + "/publicIPAddresses", view -> resource(id, held)));
            });
        }
        return entries;
    }

    /** Every network of a machine is a subnet of this one. */
    public static Entry virtualNetwork(Collection<Machine> machines) {
        return new Entry(
                VNET,
                provider(NETWORK_GROUP, "Network") + "/virtualNetworks",
                view -> resource(
                        VNET,
                        Map.of(
                                "subnets",
                                machines.stream()
                                        .flatMap(machine -> machine.ports().stream())
                                        .map(ArmResources::subnet)
                                        .distinct()
                                        .toList())));
    }

    private Map<String, Object> vm(boolean withInstanceView) {
        List<Map<String, Object>> nics = IntStream.range(0, machine.ports().size())
                .boxed()
                .sorted(Comparator.comparing(index -> index == 0 ? Integer.MAX_VALUE : index)) // the primary one last
                .map(index -> placement.isUniform()
                        ? Map.<String, Object>of("id", nicId(index))
                        : Map.of("id", nicId(index), "properties", Map.of("primary", index == 0)))
                .toList();
        Map<String, Object> properties = new HashMap<>(Map.of(
                "vmId", machine.uuid().toString(),
                "osProfile", Map.of("computerName", machine.name()),
                "networkProfile", Map.of("networkInterfaces", nics),
                "hardwareProfile", placement.isUniform() ? Map.of() : Map.of("vmSize", SIZE)));
        if (withInstanceView) {
            properties.put("instanceView", Map.of("platformFaultDomain", 1, "computerName", "said-by-the-guest"));
        }
        Map<String, Object> vm = resource(vmId(placement.group().toUpperCase(Locale.ROOT)), properties);
        if (placement.isUniform()) {
            vm.putAll(Map.of("name", placement.scaleSet() + "_" + vmName(), "sku", Map.of("name", SIZE)));
        }
        vm.put("tags", Map.of(FakeCloud.NAME_TAG.toUpperCase(Locale.ROOT), machine.companyName()));
        if (!machine.zone().isEmpty()) {
            vm.put("zones", List.of(String.valueOf(machine.zone().charAt(0) - 'a' + 1)));
        }
        return vm;
    }

    private Map<String, Object> scaleSet() {
        String prefix = placement.isUniform()
                ? machine.name().substring(0, machine.name().length() - 6)
                : placement.scaleSet();
        return resource(
                setId(placement.group()),
                Map.of(
                        "orchestrationMode",
                        placement.flexible() ? "Flexible" : "Uniform",
                        "virtualMachineProfile",
                        Map.of("osProfile", Map.of("computerNamePrefix", prefix))));
    }

    /** The primary IP configuration comes last, and an IPv6 one is never marked. */
    private Map<String, Object> nic(int index) {
        Port port = machine.ports().get(index);
        List<Map<String, Object>> configs = new ArrayList<>();
        Stream.of(
                        port.addresses().subList(1, port.addresses().size()),
                        port.routed(),
                        port.addresses().subList(0, 1))
                .flatMap(List::stream)
                .forEach(address -> {
                    Map<String, Object> properties = new HashMap<>(Map.of(
                            "privateIPAddress", address,
                            "primary", address.equals(port.addresses().get(0)),
                            "subnet", subnet(port)));
                    if (port.publicAddresses().containsKey(address)) {
                        properties.put("publicIPAddress", Map.of("id", publicId(index, address)));
                    }
                    configs.add(resource(configId(index, address), properties));
                });
        return resource(
                nicId(index),
                Map.of(
                        "primary",
                        index == 0,
                        "ipConfigurations",
                        configs,
                        "virtualMachine",
                        Map.of("id", vmId(placement.group()))));
    }

    /**
     * A machine whose UUID does not follow from its name shares another's computer name, and has a VM name of its own.
     */
    private String vmName() {
        if (placement.isUniform()) {
            return String.valueOf(
                    Long.parseLong(machine.name().substring(machine.name().length() - 6), 36));
        }
        boolean isPlain = !placement.flexible()
                && machine.uuid().equals(Machine.named(machine.name()).uuid());
        return isPlain
                ? machine.name()
                : (placement.flexible() ? placement.scaleSet() : "vm") + "_"
                        + machine.uuid().toString().substring(0, 8);
    }

    private String vmId(String group) {
        return (placement.isUniform() ? setId(group) : provider(group, "Compute")) + "/virtualMachines/" + vmName();
    }

    private String setId(String group) {
        return provider(group, "Compute") + "/virtualMachineScaleSets/" + placement.scaleSet();
    }

    private String nicId(int index) {
        return placement.isUniform()
                ? vmId(placement.group()) + "/networkInterfaces/nic" + index
                : provider(placement.networkGroup(), "Network") + "/networkInterfaces/" + vmName() + "-nic" + index;
    }

    private String configId(int index, String address) {
        return nicId(index) + "/ipConfigurations/ip-" + address.replaceAll("[:/]", "-");
    }

    private String publicId(int index, String address) {
        return placement.isUniform()
                ? configId(index, address) + "/publicIPAddresses/public"
                : provider(placement.networkGroup(), "Network") + "/publicIPAddresses/pip-"
                        + Machine.stableUuid(machine.uuid(), address);
    }

    private static Map<String, String> subnet(Port port) {
        return Map.of("id", VNET + "/subnets/" + port.network());
    }

    private static String provider(String group, String name) {
        return "/subscriptions/" + SUBSCRIPTION + "/resourceGroups/" + group + "/providers/Microsoft." + name;
    }

    private static Map<String, Object> resource(String id, Map<String, Object> properties) {
        return new HashMap<>(Map.of(
                "id",
                id,
                "name",
                id.substring(id.lastIndexOf('/') + 1),
                "location",
                LOCATION,
                "properties",
                properties));
    }

    /**
     * One resource.
     *
     * @param list the path of the list that holds it
     * @param body takes whether the instance view was asked for
     */
    public record Entry(String id, String list, Function<Boolean, Map<String, Object>> body) {}
}
