package io.nodeaddr.testkit.vsphere;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.xml.XmlEscapers;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The managed objects, each by its ID, with their properties as XML. */
final class Inventory {
    static final String WITHHELD = "(withheld)";

    private static final Map<String, String> TYPES = Map.of(
            "vm", "VirtualMachine",
            "host", "HostSystem",
            "domain", "ClusterComputeResource",
            "resgroup", "ResourcePool",
            "group", "Folder",
            "datacenter", "Datacenter",
            "dvportgroup", "DistributedVirtualPortgroup",
            "view", "ContainerView");

    /** The name and the parent of each object that is always there. */
    private static final Map<String, List<String>> FIXED = Map.of(
            "group-d1", List.of("Datacenters", ""),
            "group-d2", List.of("europe", "group-d1"),
            "datacenter-1", List.of("lab", "group-d2"),
            "datacenter-2", List.of("empty", "group-d1"),
            "group-h1", List.of("host", "datacenter-1"),
            "group-v1", List.of("vm", "datacenter-1"),
            "domain-c1", List.of("cluster", "group-h1"),
            "resgroup-1", List.of("Resources", "domain-c1"));

    private final Collection<Machine> machines;
    private final Function<UUID, Optional<Machine>> byUuid;
    private final Map<UUID, Map<String, String>> overrides = new ConcurrentHashMap<>();
    private volatile boolean reportsNetworks = true;

    Inventory(Collection<Machine> machines, Function<UUID, Optional<Machine>> byUuid) {
        this.machines = machines;
        this.byUuid = byUuid;
    }

    void set(Machine machine, String property, String content) {
        overrides
                .computeIfAbsent(machine.uuid(), unused -> new ConcurrentHashMap<>())
                .put(property, content);
    }

    void reportNetworks(boolean named) {
        reportsNetworks = named;
    }

    static String typeOf(String id) {
        return TYPES.getOrDefault(id.replaceFirst("-.*", ""), "");
    }

    static String reference(String element, String id) {
        return "<%s type=\"%s\">%s</%1$s>".formatted(element, typeOf(id), id);
    }

    static String escape(String text) {
        return XmlEscapers.xmlContentEscaper().escape(text);
    }

    List<String> within(String container, String type) {
        if (type.equals("Datacenter")) {
            return List.of("datacenter-1", "datacenter-2");
        }
        Stream<Machine> inside = container.equals("datacenter-2") ? Stream.of() : machines.stream();
        return type.equals("Network")
                ? inside.flatMap(machine -> machine.ports().stream())
                        .map(Inventory::portGroup)
                        .distinct()
                        .toList()
                : inside.map(Inventory::idOf).toList();
    }

    /** The property is {@code config.uuid} or {@code guest.hostName}. */
    List<String> vmsWith(String container, String property, String value) {
        Function<Machine, String> own = property.equals("config.uuid")
                ? machine -> machine.uuid().toString()
                : machine -> machine.running() ? machine.name() : "";
        return machines.stream()
                .filter(machine -> !container.equals("datacenter-2"))
                .filter(machine -> overridesOf(machine)
                        .getOrDefault(property, own.apply(machine))
                        .equals(value))
                .map(Inventory::idOf)
                .toList();
    }

    /** Empty if there is no such object. A property that is absent is unset. */
    Optional<Map<String, String>> properties(String id) {
        String rest = id.substring(id.indexOf('-') + 1);
        return switch (typeOf(id)) {
            case "VirtualMachine" ->
                byUuid.apply(UUID.fromString(rest.replace('_', '-'))).map(this::properties);
            case "HostSystem" -> Optional.of(Map.of("name", "esx-" + rest, "parent", "domain-c1"));
            case "DistributedVirtualPortgroup" ->
                Optional.of(
                        Map.of("name", inventoryName(new String(HexFormat.of().parseHex(rest), UTF_8))));
            default -> Optional.ofNullable(FIXED.get(id)).map(own -> Map.of("name", own.get(0), "parent", own.get(1)));
        };
    }

    private Map<String, String> properties(Machine machine) {
        Map<String, String> all = new HashMap<>(Map.of(
                "name", inventoryName(machine.name()),
                "parent", "group-v1",
                "resourcePool", "resgroup-1",
                "config.uuid", machine.uuid().toString(),
                "config.template", "false",
                "runtime.host", "host-" + machine.zone(),
                "runtime.powerState", machine.running() ? "poweredOn" : "poweredOff",
                "summary.config.numCpu", "4",
                "summary.config.memorySizeMB", "8192",
                "summary.config.guestId", "ubuntu64Guest"));
        all.put("guest.toolsRunningStatus", machine.running() ? "guestToolsRunning" : "guestToolsNotRunning");
        StringBuilder devices = new StringBuilder();
        StringBuilder reports = new StringBuilder();
        for (int index = 0; index < machine.ports().size(); index++) {
            Port port = machine.ports().get(index);
            int key = port.role() == Machine.Role.POD ? -1 : 4000 + index;
            reports.append(report(port, key));
            if (key > 0) {
                devices.append(
                        "<VirtualDevice xsi:type=\"VirtualVmxnet3\"><key>" + key + "</key><backing><port><portgroupKey>"
                                + portGroup(port) + "</portgroupKey></port></backing></VirtualDevice>");
            }
        }
        all.put("config.hardware.device", devices.toString());
        if (machine.running()) {
            all.putAll(Map.of("guest.hostName", escape(machine.name()), "guest.net", reports.toString()));
        }
        all.putAll(overridesOf(machine));
        return all;
    }

    private Map<String, String> overridesOf(Machine machine) {
        return overrides.getOrDefault(machine.uuid(), Map.of());
    }

    private String report(Port port, int key) {
        StringBuilder plain = new StringBuilder();
        StringBuilder detailed = new StringBuilder();
        for (String address : port.addresses()) {
            List<String> parts = Splitter.on('/').splitToList(address + (address.contains(":") ? "/64" : "/24"));
            String ip = "<ipAddress>" + parts.get(0) + "</ipAddress>";
            plain.append(ip);
            detailed.append("<ipAddress>" + ip + "<prefixLength>" + parts.get(1) + "</prefixLength></ipAddress>");
        }
        String network = reportsNetworks && key > 0 ? "<network>" + inventoryName(port.network()) + "</network>" : "";
        return "<GuestNicInfo>%s%s<connected>%b</connected><deviceConfigId>%d</deviceConfigId><ipConfig>%s</ipConfig></GuestNicInfo>"
                .formatted(network, plain, port.role() != Machine.Role.DOWN, key, detailed);
    }

    private static String inventoryName(String name) {
        return escape(name.replace("%", "%25").replace("/", "%2f").replace("\\", "%5c"));
    }

    private static String idOf(Machine machine) {
        return "vm-" + machine.uuid().toString().replace('-', '_');
    }

    private static String portGroup(Port port) {
        return "dvportgroup-" + HexFormat.of().formatHex(port.network().getBytes(UTF_8));
    }
}
