package io.nodeaddr.app.doctor;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

/** The checks that compare a Node's addresses with what it and its neighbours say. */
record AddressChecks(Snapshot cluster, Fixes fixes) {

    Stream<Symptom> noInternalIp() {
        return cluster.nodes().stream()
                .filter(node -> node.state().ips().isEmpty())
                .map(node -> node.state().uninitialized()
                        ? new Symptom(
                                Code.NO_INTERNAL_IP,
                                node,
                                "The Node has no IP address, because no cloud-controller-manager (CCM) has initialised it.",
                                "it has the taint " + NodeState.UNINITIALIZED_TAINT,
                                fixes.forAddress(node)
                                        .after(
                                                "Check that a CCM runs, and read its log. If there is none, remove --cloud-provider=external from the kubelet, and the taint."))
                        : new Symptom(
                                Code.NO_INTERNAL_IP,
                                node,
                                "The Node has no IP address, and does not wait for a cloud-controller-manager.",
                                "its addresses are: " + Text.list(node.state().addresses()),
                                fixes.forAddress(node)));
    }

    Stream<Symptom> sharedAddress() {
        ListMultimap<IpAddress, ClusterNode> holders =
                MultimapBuilder.treeKeys().arrayListValues().build();
        cluster.nodes().forEach(node -> node.internalIps().stream().distinct().forEach(ip -> holders.put(ip, node)));
        return holders.asMap().entrySet().stream()
                .filter(entry -> entry.getValue().size() > 1)
                .flatMap(entry -> {
                    Collection<ClusterNode> nodes = entry.getValue();
                    Optional<ClusterNode> leftover =
                            nodes.stream().filter(ClusterNode::ready).count() > 1
                                    ? Optional.empty()
                                    : nodes.stream()
                                            .filter(node -> !node.ready())
                                            .findFirst();
                    return nodes.stream()
                            .map(node -> new Symptom(
                                    Code.SHARED_ADDRESS,
                                    node,
                                    "Several Nodes have the same InternalIP, so the API server reaches one of their kubelets at most.",
                                    "%s is on %d Nodes".formatted(entry.getKey(), nodes.size()),
                                    leftover.map(gone -> Fix.of(
                                                    "One of each pair is not Ready. If its machine is gone, delete that Node.",
                                                    "kubectl delete node " + Fix.word(gone.name())))
                                            .orElseGet(() -> fixes.forAddress(node))));
                });
    }

    /** An ExternalIP of the family will do, since Kubernetes falls back on it. */
    Stream<Symptom> missingFamily() {
        return cluster.nodes().stream()
                .filter(node -> !node.state().ips().isEmpty())
                .flatMap(
                        node -> node.podCidrs().stream()
                                .filter(range -> node.hostIp(range.family()).isEmpty())
                                .map(
                                        range -> new Symptom(
                                                Code.MISSING_FAMILY,
                                                node,
                                                "The Node has an %s pod range and no address of that family, so kube-proxy and host-network pods lack one."
                                                        .formatted(range.family()),
                                                "its pod range is " + range,
                                                fixes.forAddress(node)
                                                        .after(
                                                                "Set ip-families to both families in [Networking], which a host reads from /etc/nodeaddr/networking.conf."))));
    }

    /** nodeaddr's own annotation is meant to win, and a CCM publishes a public --node-ip as an ExternalIP. */
    Stream<Symptom> nodeIpNotPublished() {
        return cluster.nodes().stream()
                .filter(node -> !node.state().ips().isEmpty()
                        && node.state().annotation(NodeState.INTERNAL_IP).isEmpty())
                .flatMap(node -> node.declared().stream()
                        .filter(ip -> !node.state().firstInternalIps().contains(ip)
                                && !node.state().ips(AddressType.EXTERNAL_IP).contains(ip))
                        .map(ip -> new Symptom(
                                Code.NODE_IP_NOT_PUBLISHED,
                                node,
                                "The kubelet was given a node IP that is not the Node's InternalIP. Either it is out of date, or the cloud-controller-manager does not accept it.",
                                "it was given %s, and has %s"
                                        .formatted(ip, Text.list(node.state().firstInternalIps())),
                                fixes.forAddress(node))));
    }

    Stream<Symptom> stalePods() {
        ListMultimap<String, Snapshot.Pod> pods = Multimaps.index(cluster.hostNetworkPods(), Snapshot.Pod::node);
        return cluster.nodes().stream()
                .filter(ClusterNode::ready)
                .flatMap(node -> pods.get(node.name()).stream()
                        .flatMap(pod -> node.hostIp(pod.ip().family()).filter(ip -> !ip.equals(pod.ip())).stream()
                                .map(ip -> new Symptom(
                                        Code.STALE_PODS,
                                        node,
                                        "Host-network pods started before their Node's address changed, and agents such as kube-proxy keep the address that they started with.",
                                        "pod %s has %s, and the Node has %s".formatted(pod.name(), pod.ip(), ip),
                                        Fix.of(
                                                "Restart them, on one Node at a time. A pod that no controller owns does not come back.",
                                                "kubectl delete pods -A --field-selector spec.hostNetwork=true,spec.nodeName="
                                                        + Fix.word(node.name()))))));
    }
}
