package io.nodeaddr.openstack;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.ListMultimap;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.BatchCache;
import io.nodeaddr.cloud.lookup.BatchSize;
import io.nodeaddr.cloud.lookup.Pages;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Subnet;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.openstack4j.api.types.ServiceType;
import org.openstack4j.openstack.internal.BaseOpenStackService;
import org.openstack4j.openstack.networking.domain.NeutronFloatingIP;
import org.openstack4j.openstack.networking.domain.NeutronNetwork;

/**
 * The calls to Neutron. It does not extend {@code BaseNetworkingServices}, which cuts {@code /v2} and
 * the like out of any part of a URL, the host's name included.
 */
final class Neutron extends BaseOpenStackService {
    private static final List<String> NETWORK_FIELDS = List.of("id", "name");
    private static final List<String> FLOATING_FIELDS =
            List.of("id", "port_id", "fixed_ip_address", "floating_ip_address");

    /** As many IDs as Nova itself sends. They keep a URL under the 8 KiB that most front ends allow. */
    private final BatchSize batchSize = new BatchSize(150);

    private final Keystone keystone;
    private final BatchCache<String, List<Network>> networksById = BatchCache.blocking(ids -> networksBy("id", ids));
    private final BatchCache<String, List<Network>> networksByName =
            BatchCache.blocking(names -> networksBy("name", names));
    private final BatchCache<String, List<Port>> routerPorts = BatchCache.blocking(this::portsByDevice);

    /** A subnet's range never changes, so a sweep does not clear this. */
    private final BatchCache<String, List<Cidr>> subnetRanges =
            new BatchCache<>(Duration.ofHours(1), Integer.MAX_VALUE, Runnable::run, this::listSubnetRanges);

    private final Interner<Subnet> subnets = Interners.newWeakInterner();
    private final String routerId;
    private volatile boolean hasNoRouters;
    private volatile boolean hidesFloatingIps;

    /** @param routerId the router of the pod routes, or empty */
    Neutron(Keystone keystone, String routerId) {
        super(ServiceType.NETWORK);
        this.routerId = routerId;
        this.keystone = keystone;
    }

    BatchSize batchSize() {
        return batchSize;
    }

    /** The returned function parses the items of one ID, so a malformed item fails only that ID. Likewise below. */
    Function<String, List<Port>> portsByDevice(List<String> deviceIds) {
        return listBy(Operation.LIST_PORTS, "device_id", deviceIds, Port.FIELDS, Neutron::port);
    }

    Function<String, List<Port>> portsById(List<String> portIds) {
        return listBy(Operation.LIST_PORTS, "id", portIds, Port.FIELDS, Neutron::port);
    }

    /** Empty if Neutron's policy keeps them from this login. */
    Optional<Function<String, List<FloatingIp>>> floatingIpsByPort(List<String> portIds) {
        try {
            return hidesFloatingIps ? Optional.empty() : Optional.of(listFloatingIps(portIds));
        } catch (CloudException e) {
            if (e.kind() != Kind.FORBIDDEN) {
                throw e;
            }
            hidesFloatingIps = true;
            return Optional.empty();
        }
    }

    private Function<String, List<FloatingIp>> listFloatingIps(List<String> portIds) {
        try {
            return listBy(
                    Operation.LIST_FLOATING_IPS,
                    "port_id",
                    hasNoRouters ? List.of() : portIds,
                    FLOATING_FIELDS,
                    Neutron::floatingIp);
        } catch (CloudException e) {
            if (e.kind() != Kind.NOT_FOUND || hasRouterExtension()) {
                throw e;
            }
            hasNoRouters = true; // provider networks alone, so the cloud has no floating IPs
            return port -> List.of();
        }
    }

    /** A network is empty if the login may not see it. */
    Function<String, Optional<Network>> networks(Collection<String> ids) {
        return networksById.getAll(ids).andThen(found -> found.stream().findFirst());
    }

    /** The subnets of these ports, by ID. One that the login may not see has no range. */
    Function<String, Subnet> subnetsOf(Collection<Port> ports) {
        Function<String, List<Cidr>> ranges = subnetRanges.getAll(subnetIdsOf(ports));
        Set<String> routed = routerId.isEmpty() ? Set.of() : subnetIdsOf(routerPorts.get(routerId));
        return id -> id.isEmpty()
                ? Subnet.UNKNOWN
                : subnets.intern(
                        new Subnet(id, ranges.apply(id).stream().findFirst(), routed.contains(id) ? routerId : ""));
    }

    private static Set<String> subnetIdsOf(Collection<Port> ports) {
        return ports.stream().flatMap(Port::subnetIds).collect(Collectors.toCollection(TreeSet::new));
    }

    /**
     * Access rules that leave subnets out get a 401, and a policy a 403. The ranges only rank, so neither holds a Node.
     */
    private Function<String, List<Cidr>> listSubnetRanges(List<String> ids) {
        try {
            return listBy(
                    Operation.LIST_SUBNETS,
                    "id",
                    ids,
                    List.of("id", "cidr"),
                    item -> Operation.LIST_SUBNETS.parsed(
                            "cidr", item.path("cidr").textValue(), Cidr::parse));
        } catch (CloudException e) {
            if (e.kind() != Kind.FORBIDDEN && e.kind() != Kind.UNAUTHORIZED) {
                throw e;
            }
            return id -> List.of();
        }
    }

    /** Nova knows a network only by its name. If just one has that name, its ID selects it too. */
    Network networkNamed(String name) {
        List<Network> found = name.isEmpty() ? List.of() : networksByName.get(name);
        return found.size() == 1 ? found.get(0) : Network.named(name);
    }

    List<Network> allNetworks() {
        return list(Operation.LIST_NETWORKS, List.of(), Map.of("fields", NETWORK_FIELDS)).stream()
                .map(Neutron::network)
                .toList();
    }

    List<Cloud.Permission> checkPermissions() {
        Map<String, List<String>> oneItem = Map.of("limit", List.of("1"));
        return List.of(
                Operation.LIST_PORTS.tried(true, () -> page(Operation.LIST_PORTS, List.of(), oneItem, "")),
                Operation.LIST_FLOATING_IPS.tried(false, () -> listFloatingIps(List.of(Uuids.NONE))),
                Operation.LIST_SUBNETS.tried(false, () -> page(Operation.LIST_SUBNETS, List.of(), oneItem, "")),
                Operation.LIST_NETWORKS.tried(true, () -> page(Operation.LIST_NETWORKS, List.of(), oneItem, "")));
    }

    void expireCaches() {
        networksById.clear();
        networksByName.clear();
        routerPorts.clear();
        hidesFloatingIps = false;
        hasNoRouters = false;
    }

    private boolean hasRouterExtension() {
        return list(Operation.LIST_EXTENSIONS, List.of(), Map.of()).stream()
                .anyMatch(extension -> Operation.LIST_EXTENSIONS
                        .required("alias", extension.path("alias").textValue())
                        .equals("router"));
    }

    private Function<String, List<Network>> networksBy(String filter, List<String> values) {
        return listBy(Operation.LIST_NETWORKS, filter, values, NETWORK_FIELDS, Neutron::network);
    }

    /** Makes no request for an empty list of IDs: without a filter, Neutron would list everything. */
    private <T> Function<String, List<T>> listBy(
            Operation operation, String filter, List<String> ids, List<String> fields, Function<JsonNode, T> reader) {
        ListMultimap<String, JsonNode> found = ArrayListMultimap.create();
        batchSize.forEach(
                ids,
                batch -> list(operation, batch, Map.of(filter, batch, "fields", fields))
                        .forEach(item -> found.put(
                                operation.required(filter, item.path(filter).textValue()), item)));
        return id -> found.get(id).stream().map(reader).toList();
    }

    private List<JsonNode> list(Operation operation, List<String> ids, Map<String, List<String>> query) {
        return Pages.all("Neutron's " + operation, marker -> page(operation, ids, query, marker));
    }

    private Pages.Page<JsonNode> page(
            Operation operation, List<String> ids, Map<String, List<String>> query, String marker) {
        return keystone.call(
                operation,
                ids,
                () -> ListPage.of(
                        operation,
                        get(JsonNode.class, operation.path())
                                .paramLists(query)
                                .param(!marker.isEmpty(), "marker", marker)
                                .execute()));
    }

    private static Port port(JsonNode item) {
        return Models.bind(Operation.LIST_PORTS, item, Port.class).checked();
    }

    private static FloatingIp floatingIp(JsonNode item) {
        Operation source = Operation.LIST_FLOATING_IPS;
        NeutronFloatingIP floating = Models.bind(source, item, NeutronFloatingIP.class);
        return new FloatingIp(
                source.parsed("floating_ip_address", floating.getFloatingIpAddress(), IpAddress::parse),
                source.parsed("fixed_ip_address", floating.getFixedIpAddress(), IpAddress::parse));
    }

    private static Network network(JsonNode item) {
        Operation source = Operation.LIST_NETWORKS;
        NeutronNetwork network = Models.bind(source, item, NeutronNetwork.class);
        return Network.named(source.required("name", network.getName()), source.required("id", network.getId()));
    }

    record FloatingIp(IpAddress ip, IpAddress boundTo) {}
}
