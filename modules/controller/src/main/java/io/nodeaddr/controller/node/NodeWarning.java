package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.StrayKeys;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Something about one Node that an operator should change. {@code run} records it as an Event, and {@code plan} prints it. */
public record NodeWarning(EventReason reason, String message) {
    public static List<NodeWarning> of(NodeView node, Decision decision, NodeChange.Mode mode) {
        List<NodeWarning> all = new ArrayList<>();
        StrayKeys.warnings(node.state()).forEach(text -> all.add(new NodeWarning(EventReason.STRAY_KEY, text)));
        if (decision instanceof Decision.Publish publish) {
            publish.conflict().ifPresent(text -> all.add(new NodeWarning(EventReason.DECLARATION_CONFLICT, text)));
            publish.fallback().ifPresent(text -> all.add(new NodeWarning(EventReason.NO_STEP_MATCHED, text)));
            if (node.kubeletSetsAddresses()) {
                wrongNodeIp(node.state(), publish).ifPresent(all::add);
            }
            if (mode == NodeChange.Mode.ADDRESSES_ONLY
                    && !publish.nodeIpsUnknownToCcm().isEmpty()) {
                all.add(nodeIpUnknownToCcm(node.state(), publish));
            }
        }
        return all;
    }

    /** The suggested --node-ip keeps the IP families that the Node has now. */
    private static Optional<NodeWarning> wrongNodeIp(NodeState node, Decision.Publish publish) {
        List<IpAddress> present = node.firstInternalIps();
        List<IpAddress> decided = node.withAddresses(publish.addresses()).firstInternalIps();
        if (decided.isEmpty() || decided.containsAll(present)) {
            return Optional.empty();
        }
        String nodeIp = decided.stream()
                .sorted(Comparator.comparing(ip -> ip.family() != present.get(0).family()))
                .limit(present.size())
                .map(IpAddress::toString)
                .collect(Collectors.joining(","));
        return Optional.of(new NodeWarning(
                EventReason.KUBELET_SETS_ADDRESSES,
                "The kubelet sets this Node's addresses itself and would undo a write, so nodeaddr leaves the InternalIP at %s. To correct it, start the kubelet with --node-ip=%s."
                        .formatted(Text.list(present), nodeIp)));
    }

    private static NodeWarning nodeIpUnknownToCcm(NodeState node, Decision.Publish publish) {
        return new NodeWarning(
                EventReason.NODE_IP_UNKNOWN_TO_CCM,
                "The CCM does not know %s, which is the kubelet's --node-ip, and so does not initialise a Node that registers with it. Start the kubelet without --node-ip, and annotate the Node with %s."
                        .formatted(
                                Text.list(publish.nodeIpsUnknownToCcm()),
                                MoveChecks.annotationFor(
                                        node.withAddresses(publish.addresses()).firstInternalIps())));
    }
}
