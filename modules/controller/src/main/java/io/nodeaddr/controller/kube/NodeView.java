package io.nodeaddr.controller.kube;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.Kubelet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One version of a Node, without the images, conditions and other bulk that nodeaddr never reads.
 *
 * @param otherTaints all but the CCM's uninitialized one, as the API has them, since a merge patch must repeat them
 * @param writers the field managers of each address type
 * @param kubeletPort 0 if the kubelet has not said
 * @param cloudTaints the CCM's uninitialized one, which a patch repeats where the CCM is to remove it
 * @param specWriters the field manager of {@link #TAINTS} and of {@link #PROVIDER_ID}, where there is one
 */
public record NodeView(
        String uid,
        String version,
        NodeState state,
        List<Map<String, String>> otherTaints,
        Map<String, List<String>> writers,
        int kubeletPort,
        List<Map<String, String>> cloudTaints,
        Map<String, String> specWriters,
        boolean cordoned) {
    public static final String FIELD_MANAGER = "nodeaddr";
    public static final String TAINTS = "taints";
    public static final String PROVIDER_ID = "providerID";

    public String name() {
        return state.name();
    }

    /** As the API has them. */
    public List<Map<String, String>> allTaints() {
        return Stream.concat(cloudTaints.stream(), otherTaints.stream()).toList();
    }

    public Kubelet kubelet() {
        return new Kubelet(state, kubeletPort > 0 && kubeletPort <= 0xffff ? kubeletPort : 0, cordoned);
    }

    /**
     * Whether its kubelet runs without {@code --cloud-provider=external}, and so rewrites the addresses every ten seconds.
     * What a Node registers with has no field manager.
     */
    public boolean kubeletSetsAddresses() {
        return !state.identity().hasProviderId()
                && !state.isTainted()
                && state.annotation(NodeState.PROVIDED_NODE_IP).isEmpty()
                && !state.ips(AddressType.INTERNAL_IP).isEmpty()
                && writers.getOrDefault(AddressType.INTERNAL_IP.toString(), List.of()).stream()
                        .allMatch("kubelet"::equals);
    }

    /**
     * Whether it has no instance and needs none: a bare-metal worker in a cloud's cluster, whose kubelet sets its addresses,
     * or a running Node that a hosts file lacks.
     */
    public boolean isOutsideCloud(Decision decision) {
        return decision instanceof Decision.Hold hold
                && switch (hold.reason()) {
                    case INSTANCE_NOT_FOUND, INSTANCE_CLAIMED -> kubeletSetsAddresses();
                    case NOT_IN_HOSTS_FILE -> !state.isTainted() && !state.hasManagedLabel();
                    default -> false;
                };
    }

    /** What the Node is once this is written. */
    public NodeView withStatus(StatusPatch patch, String newVersion) {
        return with(patch.applyTo(state), newVersion);
    }

    /** What the Node is once all of the change but its addresses is written. */
    public NodeView withMetadata(NodeChange change, String newVersion) {
        NodeIdentity old = state.identity();
        Map<String, String> labels = new HashMap<>(state.labels());
        labels.putAll(change.labels());
        NodeState changed = new NodeState(
                new NodeIdentity(old.name(), change.providerId().orElse(old.providerId()), old.systemUuid()),
                state.addresses(),
                labels,
                state.annotations(),
                state.uninitialized() && !change.removesTaint(),
                state.hasStartupTaint() && !change.removesStartupTaint());
        return with(changed, newVersion);
    }

    private NodeView with(NodeState changed, String newVersion) {
        List<Map<String, String>> others = otherTaints.stream()
                .filter(taint -> changed.hasStartupTaint() || !NodeState.STARTUP_TAINT.equals(taint.get("key")))
                .toList();
        List<Map<String, String>> cloud = changed.uninitialized() ? cloudTaints : List.of();
        return new NodeView(uid, newVersion, changed, others, writers, kubeletPort, cloud, specWriters, cordoned);
    }
}
