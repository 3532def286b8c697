package io.nodeaddr.app.doctor;

import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds a CNI that sends pods' traffic to the wrong place. Flannel and Calico may run on a network of their own. */
record CniCheck(Snapshot cluster) {
    private static final String NODES_NETWORK = "the Nodes' network";
    private static final List<Cidr> PRIVATE = Stream.of(
                    "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7")
            .map(Cidr::of)
            .toList();

    Stream<Symptom> symptoms() {
        List<Entry> entries = cluster.nodes().stream()
                .filter(ClusterNode::ready)
                .flatMap(node -> node.records().stream()
                        .flatMap(record ->
                                node.hostIp(record.ip().family()).stream().map(ip -> new Entry(node, ip, record))))
                .toList();
        Set<Entry> repeated = groups(entries, entry -> entry.record().ip())
                .filter(group -> group.stream().map(Entry::hostIp).distinct().count() > 1)
                .flatMap(Collection::stream)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        Map<Boolean, List<Entry>> isCiliums = entries.stream()
                .filter(entry -> !repeated.contains(entry))
                .collect(Collectors.partitioningBy(entry -> entry.record().cni() == CniRecord.Cni.CILIUM));
        return Streams.concat(
                repeated.stream()
                        .map(entry -> entry.symptom(
                                "%s has the same address for several Nodes, so traffic between their pods is lost.")),
                isCiliums.getOrDefault(true, List.of()).stream()
                        .filter(entry -> !entry.node()
                                .state()
                                .ips()
                                .contains(entry.record().ip()))
                        .map(
                                entry -> entry.symptom(
                                        "%s has another address for the Node than its InternalIP, so its tunnels and policies miss that one.")),
                groups(isCiliums.getOrDefault(false, List.of()), entry -> CniRecord.likelySubnet(entry.hostIp()))
                        .flatMap(CniCheck::offTheUsualNetwork)
                        .map(
                                entry -> entry.symptom(
                                        "%s has the Node on another network than its neighbours, although their InternalIPs share one.")));
    }

    /** The usual one is that of most, and in a tie the Nodes' own. */
    private static Stream<Entry> offTheUsualNetwork(Collection<Entry> neighbours) {
        Map<String, Long> counts =
                neighbours.stream().collect(Collectors.groupingBy(Entry::network, TreeMap::new, Collectors.counting()));
        String usual = Collections.max(
                        counts.entrySet(),
                        Map.Entry.<String, Long>comparingByValue()
                                .thenComparing(count -> count.getKey().equals(NODES_NETWORK)))
                .getKey();
        return neighbours.stream().filter(entry -> !entry.network().equals(usual));
    }

    private static Stream<Collection<Entry>> groups(List<Entry> entries, Function<Entry, Object> key) {
        return Multimaps.index(entries, entry -> List.of(entry.record().cni(), key.apply(entry)))
                .asMap()
                .values()
                .stream();
    }

    private record Entry(ClusterNode node, IpAddress hostIp, CniRecord record) {
        /** Wide where it is not known, since a false alarm costs more than a missed one. */
        String network() {
            IpAddress ip = record.ip();
            if (record.isBeside(hostIp)) {
                return NODES_NETWORK;
            }
            if (PRIVATE.stream().noneMatch(range -> range.contains(ip))) {
                return "the Internet";
            }
            Cidr wide = new Cidr(ip, ip.family() == IpFamily.IPV4 ? 16 : 48);
            return record.subnet().orElse(wide).toString();
        }

        Symptom symptom(String cause) {
            return new Symptom(
                    Code.CNI_DISAGREES,
                    node,
                    cause.formatted(record.cni()),
                    "%s has %s, and the Node has %s".formatted(record.cni(), record.ip(), hostIp),
                    Fix.of(record.cni().advice()));
        }
    }
}
