package io.nodeaddr.app.doctor;

import io.nodeaddr.core.model.IpAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a Node that shows an address which only visits it, as kube-vip's, keepalived's and MetalLB's do. */
record VirtualIpCheck(Snapshot cluster, Fixes fixes) {

    Stream<Symptom> symptoms() {
        Map<IpAddress, String> owners = sharedAddresses();
        return cluster.nodes().stream()
                .flatMap(node -> node.state().firstInternalIps().stream()
                        .filter(owners::containsKey)
                        .flatMap(ip -> ownAddress(node, ip).stream()
                                .map(own -> new Symptom(
                                        Code.VIRTUAL_IP,
                                        node,
                                        "The InternalIP is a virtual IP, so the API server loses this kubelet when that address moves to another host.",
                                        "%s belongs to %s, and %s".formatted(ip, owners.get(ip), own),
                                        fixes.forAddress(node)))));
    }

    /** A load balancer that lists several Nodes runs on their own addresses, as that of k3s does. */
    private Map<IpAddress, String> sharedAddresses() {
        Map<IpAddress, String> nodeAt = new HashMap<>();
        cluster.nodes().forEach(node -> node.state().ips().forEach(ip -> nodeAt.put(ip, node.name())));
        Map<IpAddress, String> owners = new HashMap<>();
        cluster.controlPlaneIps().forEach(ip -> owners.put(ip, "the control plane"));
        for (Snapshot.Service service : cluster.services()) {
            if (service.externalIps().stream()
                            .filter(nodeAt::containsKey)
                            .map(nodeAt::get)
                            .distinct()
                            .count()
                    == 1) {
                service.externalIps().forEach(ip -> owners.putIfAbsent(ip, "Service " + service.name()));
            }
        }
        return owners;
    }

    /** A CNI may run on another network, so its record counts only beside the address. */
    private static Optional<String> ownAddress(ClusterNode node, IpAddress ip) {
        if (node.declared().contains(ip)) {
            return Optional.empty();
        }
        return node.declared().stream()
                .filter(other -> other.family() == ip.family())
                .map(other -> "the kubelet was given " + other)
                .findFirst()
                .or(() -> node.records().stream()
                        .filter(record -> !record.ip().equals(ip) && record.isBeside(ip))
                        .map(record -> record.cni() + " has " + record.ip())
                        .findFirst());
    }
}
