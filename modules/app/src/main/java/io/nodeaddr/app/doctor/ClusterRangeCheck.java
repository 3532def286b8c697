package io.nodeaddr.app.doctor;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds a Node whose InternalIP is a pod's or a Service's. Many sound clusters have such a range around the Nodes' own
 * network, as Calico's 192.168.0.0/16 is, so lying in one is not enough.
 */
final class ClusterRangeCheck {
    private final Snapshot cluster;
    private final Fixes fixes;
    private final Map<Cidr, String> ranges = new HashMap<>();
    private final Set<Integer> prefixLengths = new TreeSet<>();
    private final Map<IpAddress, String> clusterIps = new HashMap<>();
    private final SetMultimap<Cidr, IpAddress> internalIpsBySubnet = HashMultimap.create();

    ClusterRangeCheck(Snapshot cluster, Fixes fixes) {
        this.cluster = cluster;
        this.fixes = fixes;
        cluster.serviceRanges().forEach(range -> ranges.put(range, "the Service range " + range));
        for (ClusterNode node : cluster.nodes()) {
            node.podCidrs().forEach(range -> ranges.put(range, "the pod range " + range));
            node.state().firstInternalIps().forEach(ip -> internalIpsBySubnet.put(CniRecord.likelySubnet(ip), ip));
        }
        ranges.keySet().forEach(range -> prefixLengths.add(range.prefixLength()));
        cluster.services().forEach(service -> service.clusterIps().forEach(ip -> clusterIps.put(ip, service.name())));
    }

    Stream<Symptom> symptoms() {
        long inRanges = cluster.nodes().stream()
                .filter(node -> node.state().firstInternalIps().stream()
                        .anyMatch(ip -> rangeAround(ip).isPresent()))
                .count();
        boolean mostAreOutside = 2 * inRanges <= cluster.nodes().size();
        return cluster.nodes().stream()
                .flatMap(node -> node.state().firstInternalIps().stream()
                        .flatMap(
                                ip -> knownUse(node, ip)
                                        .or(() -> mostAreOutside ? aloneInARange(node, ip) : Optional.empty())
                                        .stream())
                        .map(evidence -> new Symptom(
                                Code.POD_OR_SERVICE_ADDRESS,
                                node,
                                "The InternalIP comes from a device of the CNI or of kube-proxy, and not from the Nodes' own network.",
                                evidence,
                                fixes.forAddress(node))));
    }

    private Optional<String> knownUse(ClusterNode node, IpAddress ip) {
        if (clusterIps.containsKey(ip)) {
            return Optional.of("%s is the ClusterIP of Service %s".formatted(ip, clusterIps.get(ip)));
        }
        if (node.tunnelIps().contains(ip)) {
            return Optional.of(ip + " is the address of its CNI's tunnel");
        }
        // A bridge or a tunnel takes one of the first two addresses.
        return node.podCidrs().stream()
                .filter(range -> range.equals(new Cidr(
                                ip, Math.min(range.prefixLength(), ip.family().bits())))
                        && new Cidr(range.network(), ip.family().bits() - 1).contains(ip)
                        && !hasNeighbours(ip))
                .map(range -> "%s is the gateway of its pod range %s".formatted(ip, range))
                .findFirst();
    }

    /** A CNI that records the address as the Node's does not take it for a pod's. */
    private Optional<String> aloneInARange(ClusterNode node, IpAddress ip) {
        return rangeAround(ip)
                .filter(range -> !hasNeighbours(ip)
                        && node.records().stream()
                                .noneMatch(record -> record.ip().equals(ip)))
                .map(range -> ip + " lies in " + range);
    }

    private boolean hasNeighbours(IpAddress ip) {
        return internalIpsBySubnet.get(CniRecord.likelySubnet(ip)).size() > 1;
    }

    private Optional<String> rangeAround(IpAddress ip) {
        return prefixLengths.stream()
                .filter(length -> length <= ip.family().bits())
                .flatMap(length -> Stream.ofNullable(ranges.get(new Cidr(ip, length))))
                .findFirst();
    }
}
