package io.nodeaddr.app.doctor;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What the checks need of one Node.
 *
 * @param declared what the kubelet was told that its address is
 * @param records each CNI's own record of the Node's address
 * @param tunnelIps the addresses that a CNI has given the Node out of the pod range
 */
public record ClusterNode(
        NodeState state,
        boolean ready,
        List<Cidr> podCidrs,
        List<IpAddress> declared,
        List<CniRecord> records,
        List<IpAddress> tunnelIps,
        Distribution distribution) {

    private static final Pattern ADDRESS = Pattern.compile("[\\p{XDigit}.:/]+");
    private static final List<String> TUNNELS = List.of(
            "projectcalico.org/IPv4IPIPTunnelAddr",
            "projectcalico.org/IPv4VXLANTunnelAddr",
            "projectcalico.org/IPv4WireguardInterfaceAddr");

    public static ClusterNode of(JsonNode node) {
        Map<String, String> annotations = texts(node.at("/metadata/annotations"));
        Map<String, String> labels = texts(node.at("/metadata/labels"));
        String providerId = node.at("/spec/providerID").asString("");
        NodeState state = new NodeState(
                new NodeIdentity(node.at("/metadata/name").asString(""), providerId, ""),
                node.at("/status/addresses")
                        .valueStream()
                        .map(each -> new NodeAddress(
                                each.path("type").asString(""),
                                each.path("address").asString("")))
                        .toList(),
                labels,
                Maps.filterKeys(annotations, NodeState::isRead),
                node.at("/spec/taints")
                        .valueStream()
                        .anyMatch(taint -> taint.path("key").asString("").equals(NodeState.UNINITIALIZED_TAINT)),
                false);
        return new ClusterNode(
                state,
                node.at("/status/conditions")
                        .valueStream()
                        .anyMatch(each -> each.path("type").asString("").equals("Ready")
                                && each.path("status").asString("").equals("True")),
                node.at("/spec/podCIDRs")
                        .valueStream()
                        .flatMap(range -> Cidr.parse(range.asString("")).stream())
                        .toList(),
                declared(annotations, providerId),
                CniRecord.allIn(annotations),
                TUNNELS.stream().flatMap(key -> ipsIn(annotations.get(key))).toList(),
                Distribution.of(node.at("/status/nodeInfo"), labels, providerId));
    }

    String name() {
        return state.name();
    }

    List<IpAddress> internalIps() {
        return state.ips(AddressType.INTERNAL_IP);
    }

    /** The address that Kubernetes uses in this family: the first InternalIP, or else the first ExternalIP. */
    Optional<IpAddress> hostIp(IpFamily family) {
        return Stream.concat(internalIps().stream(), state.ips(AddressType.EXTERNAL_IP).stream())
                .filter(ip -> ip.family() == family)
                .findFirst();
    }

    /** A virtual kubelet or a Fargate pod has no host of its own, and may show any address. */
    boolean isAHost() {
        return !"virtual-kubelet".equals(state.labels().get("type"))
                && !"fargate".equals(state.labels().get("eks.amazonaws.com/compute-type"));
    }

    /** Cilium's records replace the others, which are then left from the CNI before it. */
    ClusterNode withCilium(List<CniRecord> its, List<IpAddress> itsTunnelIps) {
        return new ClusterNode(state, ready, podCidrs, declared, its, itsTunnelIps, distribution);
    }

    /** From a comma list or a JSON array, with or without prefix lengths. */
    static Stream<String> addressesIn(@Nullable String text) {
        return ADDRESS.matcher(Strings.nullToEmpty(text)).results().map(MatchResult::group);
    }

    private static Stream<IpAddress> ipsIn(@Nullable String text) {
        return addressesIn(text).flatMap(each -> IpAddress.parse(each).stream());
    }

    /** The annotation of k3s and RKE2 is stale unless their own CCM runs, which their providerID shows. */
    private static List<IpAddress> declared(Map<String, String> annotations, String providerId) {
        Stream<String> embedded = Stream.of("k3s", "rke2")
                .filter(name -> providerId.startsWith(name + "://"))
                .map(name -> name + ".io/internal-ip");
        return Stream.concat(Stream.of(NodeState.PROVIDED_NODE_IP), embedded)
                .flatMap(key -> ipsIn(annotations.get(key)))
                .filter(ip -> ip.scope() == IpAddress.Scope.GLOBAL)
                .distinct()
                .toList();
    }

    private static Map<String, String> texts(JsonNode object) {
        return object.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asString("")));
    }
}
