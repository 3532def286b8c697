package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.NodeChange;
import java.util.List;
import java.util.Optional;

/** What to tell an operator when another controller writes what nodeaddr should. */
final class RivalWriters {
    /** The CCM follows the first entry of --controllers that names a controller, and runs no others without a star. */
    private static final String SWITCH_OFF_CCM =
            "If this is the cloud-controller-manager, run nodeaddr with --addresses-only, or switch off the CCM's node controller: remove cloud-node or cloud-node-controller from its --controllers list, or put -cloud-node-controller after the * in that list; if it has no such flag, add --controllers=*,-cloud-node-controller. CloudStack's knows only the name cloud-node.";

    private static final String APPLY_FENCE =
            "Unless this is the kubelet, the fence is missing: the ValidatingAdmissionPolicy that keeps other controllers from the addresses of Nodes labelled nodeaddr.io/managed=true. Apply deploy/fence/fence.yaml, which needs Kubernetes 1.30 or later.";

    private RivalWriters() {}

    static String overwritten(Optional<String> managers, NodeChange.Mode mode) {
        if (managers.equals(Optional.of(NodeView.FIELD_MANAGER))) {
            return "A second nodeaddr overwrote the addresses. They are put back, more slowly each time. Give both the same Lease, or give them values of --node-selector that do not overlap.";
        }
        return "%s overwrote the addresses. They are put back, more slowly each time. %s If this is the kubelet, give it --cloud-provider=external."
                .formatted(writer(managers), mode == NodeChange.Mode.ADDRESSES_ONLY ? APPLY_FENCE : SWITCH_OFF_CCM);
    }

    static String initialisedByAnother(Optional<String> manager) {
        return "%s removed the uninitialized taint, so pods can start on a Node whose addresses nodeaddr has not set. %s"
                .formatted(writer(manager), SWITCH_OFF_CCM);
    }

    static Decision.Hold flapping(NodeView node) {
        List<String> managers = node.writers().getOrDefault(AddressType.INTERNAL_IP.toString(), List.of());
        return Decision.Hold.because(
                HoldReason.INTERNAL_IP_FLAPPING,
                "%s keeps changing the first InternalIP back, and each change disturbs kube-proxy and the CNI. nodeaddr leaves it at %s for an hour, or until its settings change. The Node's AddressesOverwritten Event says how to stop that writer."
                        .formatted(
                                writer(managers.stream().findFirst()),
                                Text.list(node.state().firstInternalIps())));
    }

    private static String writer(Optional<String> managers) {
        return managers.map(names -> "Field manager " + Text.quote(names)).orElse("Another writer");
    }
}
