package io.nodeaddr.testkit.openstack;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ports, floating IPs, networks and subnets of a fake OpenStack. */
public final class FakeNeutron {
    public static final String ROOT = "/network/v2.0";
    private static final Set<String> NOT_FILTERS = Set.of("limit", "marker", "fields");
    private static final Map<String, Set<String>> FILTERS = Map.of(
            "ports",
            Set.of("id", "device_id", "device_owner", "network_id"),
            "floatingips",
            Set.of("id", "port_id"),
            "networks",
            Set.of("id", "name"),
            "subnets",
            Set.of("id"));

    private final Collection<Machine> machines;
    private final Function<UUID, Optional<Machine>> byId;

    public FakeNeutron(Collection<Machine> machines, Function<UUID, Optional<Machine>> byId) {
        this.machines = machines;
        this.byId = byId;
    }

    public Reply answer(Request request, int pageSize) {
        String collection = request.path().substring(ROOT.length() + 1);
        if (collection.equals("extensions")) {
            return Reply.json(200, Map.of("extensions", List.of(Map.of("alias", "trunk"), Map.of("alias", "router"))));
        }
        Set<String> allowed = FILTERS.get(collection);
        if (allowed == null) {
            return error(404, "HTTPNotFound", "The resource could not be found.");
        }
        Stream<Map<String, Object>> found = switch (collection) {
            case "ports" -> owners(request, "id").flatMap(FakeNeutron::ports);
            case "floatingips" -> owners(request, "port_id").flatMap(FakeNeutron::floatingIps);
            case "subnets" -> subnets(request);
            default -> networks();
        };
        for (String filter : Sets.difference(request.parameters().keySet(), NOT_FILTERS)) {
            if (!allowed.contains(filter)) {
                return error(400, "HTTPBadRequest", "['" + filter + "'] is invalid attribute for filtering");
            }
            Set<String> values = Set.copyOf(request.all(filter));
            found = found.filter(item -> values.contains(String.valueOf(item.get(filter))));
        }
        List<String> fields = request.all("fields");
        Function<Map<String, Object>, String> id = item -> String.valueOf(item.get("id"));
        return Paging.page(
                        request,
                        pageSize,
                        collection,
                        found.sorted(Comparator.comparing(id)).toList(),
                        id,
                        item -> fields.isEmpty() ? item : Maps.filterKeys(item, fields::contains))
                .orElseGet(() -> error(404, "NotFound", "The marker could not be found."));
    }

    /** The machines that the filters leave in question. */
    private Stream<Machine> owners(Request request, String portFilter) {
        List<String> devices = request.all("device_id");
        if (!devices.isEmpty() && !devices.contains("")) {
            return uuids(devices).flatMap(id -> byId.apply(id).stream());
        }
        if (request.all(portFilter).isEmpty()) {
            return machines.stream();
        }
        return uuids(request.all(portFilter))
                .flatMap(port -> Ids.possibleOwners(port).flatMap(id -> byId.apply(id).stream()).findFirst().stream())
                .distinct();
    }

    private static Stream<UUID> uuids(List<String> texts) {
        return texts.stream().flatMap(text -> Ids.parse(text).stream()).distinct();
    }

    /** The first port is the trunk's parent, so it cannot be a subport itself. */
    static boolean isSubport(Machine machine, int index) {
        Machine.Role role = machine.ports().get(index).role();
        return index > 0 && (role == Machine.Role.SUBPORT || role == Machine.Role.POD);
    }

    private static Stream<Map<String, Object>> ports(Machine machine) {
        return indexes(machine).mapToObj(index -> port(machine, index));
    }

    private static Map<String, Object> port(Machine machine, int index) {
        Machine.Port nic = machine.ports().get(index);
        boolean subport = isSubport(machine, index);
        Map<String, Object> port = new LinkedHashMap<>();
        port.put("id", Ids.port(machine, index).toString());
        port.put("name", nic.role() == Machine.Role.POD ? "kuryr-pool-port" : "");
        port.put("network_id", Ids.network(nic.network()));
        port.put("mac_address", Ids.mac(machine, index));
        port.put("status", machine.running() && nic.role() != Machine.Role.DOWN ? "ACTIVE" : "DOWN");
        port.put("device_id", subport ? "" : machine.uuid().toString());
        port.put("device_owner", subport ? "trunk:subport" : "compute:az-" + machine.zone());
        port.put(
                "fixed_ips",
                nic.addresses().stream()
                        .sorted() // as text, so the primary one is lost
                        .map(address -> Map.of("ip_address", address, "subnet_id", subnetId(nic.network(), address)))
                        .toList());
        port.put("allowed_address_pairs", entries(nic.routed().stream()));
        port.put("binding:vnic_type", "normal");
        List<Map<String, Object>> subports = indexes(machine)
                .filter(other -> index == 0 && isSubport(machine, other))
                .mapToObj(other -> Map.<String, Object>of(
                        "port_id",
                        Ids.port(machine, other).toString(),
                        "segmentation_type",
                        "vlan",
                        "segmentation_id",
                        100 + other))
                .toList();
        if (!subports.isEmpty()) {
            port.put("trunk_details", Map.of("sub_ports", subports));
        }
        return port;
    }

    private static List<Map<String, String>> entries(Stream<String> addresses) {
        return addresses.map(address -> Map.of("ip_address", address)).toList();
    }

    private static Stream<Map<String, Object>> floatingIps(Machine machine) {
        return indexes(machine)
                .boxed()
                .flatMap(index -> machine.ports().get(index).publicAddresses().entrySet().stream()
                        .map(binding -> Map.of(
                                "id",
                                        Machine.stableUuid("floating", machine.uuid(), binding.getValue())
                                                .toString(),
                                "port_id", Ids.port(machine, index).toString(),
                                "fixed_ip_address", binding.getKey(),
                                "floating_ip_address", binding.getValue(),
                                "status", "ACTIVE")));
    }

    private Stream<Map<String, Object>> networks() {
        return machines.stream()
                .flatMap(machine -> machine.ports().stream())
                .map(Machine.Port::network)
                .distinct()
                .map(name -> Map.of("id", Ids.network(name), "name", name, "status", "ACTIVE"));
    }

    /** Each /24 and /64 of a network is a subnet. Its ID is the network's name and the range, as in {@code k8s:10.0.0.0/24}. */
    public static String subnetId(String network, String address) {
        return network + ":"
                + IpAddress.parse(address)
                        .map(ip -> new Cidr(ip, ip.family() == IpFamily.IPV4 ? 24 : 64).toString())
                        .orElse("");
    }

    private static Stream<Map<String, Object>> subnets(Request request) {
        return request.all("id").stream().map(id -> Map.of("id", id, "cidr", id.replaceFirst("^.*?:", "")));
    }

    private static IntStream indexes(Machine machine) {
        return IntStream.range(0, machine.ports().size());
    }

    private static Reply error(int status, String type, String message) {
        return Reply.json(status, Map.of("NeutronError", Map.of("type", type, "message", message, "detail", "")));
    }
}
