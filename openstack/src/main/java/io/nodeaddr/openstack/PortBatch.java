package io.nodeaddr.openstack;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Subnet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** Fetches the ports of some servers together, then their subports, floating IPs, networks and subnets. */
final class PortBatch {
    private final Neutron neutron;
    private final Map<String, CompletableFuture<List<Attachment>>> results;
    private final ListMultimap<String, Port> ports = ArrayListMultimap.create();
    private final SetMultimap<String, String> subportIds = LinkedHashMultimap.create();

    /** @param results by server ID. A server with a malformed port fails alone */
    PortBatch(Neutron neutron, Map<String, CompletableFuture<List<Attachment>>> results) {
        this.neutron = neutron;
        this.results = results;
    }

    /** Throws {@link CloudException} if a call fails, so that the batch is tried again in halves. */
    void fetch() {
        Function<String, List<Port>> attached = neutron.portsByDevice(List.copyOf(results.keySet()));
        forEachServer(server -> {
            ports.putAll(server, attached.apply(server));
            ports.get(server).forEach(port -> subportIds.putAll(server, port.subportIds()));
        });
        addSubports();
        Optional<Function<String, List<Neutron.FloatingIp>>> floatingIps =
                neutron.floatingIpsByPort(ofAllPorts(Port::getId));
        Function<String, Optional<Network>> networks = neutron.networks(ofAllPorts(Port::getNetworkId));
        Function<String, Subnet> subnets = neutron.subnetsOf(ports.values());
        forEachServer(server -> resultOf(server)
                .complete(byId(ports.get(server)).stream()
                        .map(port -> Attachment.of(
                                port,
                                subportIds.containsEntry(server, port.getId()),
                                networks.apply(port.getNetworkId()),
                                subnets,
                                floatingIps.map(byPort -> byPort.apply(port.getId()))))
                        .toList()));
    }

    private void addSubports() {
        Function<String, List<Port>> found;
        try {
            found = neutron.portsById(List.copyOf(subportIds.values()));
        } catch (CloudException e) {
            subportIds.keySet().forEach(server -> resultOf(server).completeExceptionally(e));
            return;
        }
        forEachServer(server -> subportIds.get(server).forEach(id -> ports.put(server, subport(found.apply(id)))));
    }

    private static Port subport(List<Port> found) {
        if (found.isEmpty()) {
            throw new CloudException(
                    Kind.NOT_FOUND,
                    "a subport of the server's trunk is not among Neutron's ports. If this lasts, move the subport to the cluster's project.");
        }
        return found.get(0);
    }

    /** A subport may have the server's {@code device_id} too, and is then listed twice. */
    private static Collection<Port> byId(List<Port> own) {
        Map<String, Port> byId = new TreeMap<>();
        own.forEach(port -> byId.put(port.getId(), port));
        return byId.values();
    }

    private List<String> ofAllPorts(Function<Port, String> field) {
        return ports.values().stream().map(field).distinct().toList();
    }

    /** A server for which the step fails gets that failure, and drops out. */
    private void forEachServer(Consumer<String> step) {
        results.forEach((server, result) -> {
            try {
                if (!result.isDone()) {
                    step.accept(server);
                }
            } catch (CloudException e) {
                result.completeExceptionally(e);
            }
        });
    }

    private CompletableFuture<List<Attachment>> resultOf(String server) {
        return requireNonNull(results.get(server));
    }
}
