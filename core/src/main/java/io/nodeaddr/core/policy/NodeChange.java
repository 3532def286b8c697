package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision.Publish;
import io.nodeaddr.core.policy.move.Move;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The difference between a Node and its Decision: what {@code plan} prints and {@code run} writes.
 *
 * @param addresses the whole new list, if the present one is wrong
 * @param paced whether writing that list counts against {@code --moves-per-minute}
 * @param removal what goes even though the Node is held, or its move waits
 * @param labels those to set, the {@linkplain #setsManagedLabel managed label} included
 * @param removesTaint whether the CCM's {@link NodeState#UNINITIALIZED_TAINT} goes
 * @param removesStartupTaint whether nodeaddr's own {@link NodeState#STARTUP_TAINT} goes
 */
public record NodeChange(
        Optional<List<NodeAddress>> addresses,
        List<Move> moves,
        boolean paced,
        Optional<Removal> removal,
        Optional<String> providerId,
        SortedMap<String, String> labels,
        boolean removesTaint,
        boolean removesStartupTaint) {
    public static final NodeChange NONE = new NodeChange(
            Optional.empty(),
            List.of(),
            false,
            Optional.empty(),
            Optional.empty(),
            Collections.emptySortedMap(),
            false,
            false);

    /**
     * What the mode has nodeaddr write. The Decision is the same in both modes.
     *
     * @param node the Node as it is
     * @param decision what the policy made of {@link NodeState#forPolicy}
     */
    public static NodeChange between(NodeState node, Decision decision, Mode mode) {
        Optional<Publish> publish = decision instanceof Publish it ? Optional.of(it) : Optional.empty();
        // As upstream, only a Node that is being initialised gets these, so that a resize relabels nothing.
        boolean initialises = mode == Mode.WHOLE_NODE && node.uninitialized();
        Optional<Instance> initialising = decision.identified().filter(instance -> initialises);
        SortedMap<String, String> labels = mode == Mode.WHOLE_NODE
                ? NodeLabels.toSet(node, initialising.map(Instance::placement))
                : new TreeMap<>();
        if (publish.isPresent() && mode.missesLabelOn(node)) {
            labels.put(NodeState.MANAGED_LABEL, "true");
        }
        return new NodeChange(
                publish.map(Publish::addresses).filter(list -> !NodeAddress.same(list, node.addresses())),
                publish.map(Publish::moves).orElse(List.of()),
                publish.filter(Publish::paced).isPresent(),
                Removal.of(node, decision.lost(), mode),
                initialising
                        .filter(instance -> !node.identity().hasProviderId())
                        .map(Instance::providerId)
                        .filter(id -> !id.isEmpty()),
                labels,
                publish.isPresent() && initialises,
                publish.isPresent() && node.hasStartupTaint());
    }

    /** The list that the Node has once all of the change is written, if that is another one. */
    public Optional<List<NodeAddress>> finalAddresses() {
        return addresses.or(() -> removal.map(Removal::remaining));
    }

    /** Whether anything is set beside the addresses. */
    public boolean changesMetadata() {
        return providerId.isPresent() || !labels.isEmpty() || removesAnyTaint();
    }

    public boolean removesAnyTaint() {
        return removesTaint || removesStartupTaint;
    }

    /** That label is written in one patch with the addresses, so that the fence never guards another's list. */
    public boolean setsManagedLabel() {
        return labels.containsKey(NodeState.MANAGED_LABEL);
    }

    public boolean removesManagedLabel() {
        return removal.filter(Removal::managedLabel).isPresent();
    }

    public boolean isEmpty() {
        return finalAddresses().isEmpty() && !changesMetadata();
    }

    /** How nodeaddr shares a Node with the cloud-controller-manager. */
    public enum Mode {
        /** The CCM's node controller is off, and nodeaddr sets the providerID, the labels and the addresses. */
        WHOLE_NODE,
        /** The CCM runs unchanged, and keeps the providerID, its labels and its taint. */
        ADDRESSES_ONLY;

        /** Whether the Node has a taint that is nodeaddr's to remove. */
        public boolean isToUntaint(NodeState node) {
            return this == WHOLE_NODE ? node.isTainted() : node.hasStartupTaint();
        }

        /** Whether this mode needs the {@link NodeState#MANAGED_LABEL}, and the Node lacks it. */
        public boolean missesLabelOn(NodeState node) {
            return this == ADDRESSES_ONLY && !node.hasManagedLabel();
        }
    }

    /**
     * What {@link LostAddresses} take from a Node.
     *
     * @param managedLabel whether that label goes, so that the fence lets the CCM mend the Node
     */
    public record Removal(List<NodeAddress> remaining, boolean managedLabel) {
        private static Optional<Removal> of(NodeState node, LostAddresses lost, Mode mode) {
            boolean label = lost.includeFirst() && mode == Mode.ADDRESSES_ONLY && node.hasManagedLabel();
            if (!label && lost.reassigned().isEmpty()) {
                return Optional.empty();
            }
            List<NodeAddress> remaining = node.addresses().stream()
                    .filter(each -> !(each.is(AddressType.INTERNAL_IP) || each.is(AddressType.EXTERNAL_IP))
                            || IpAddress.parse(each.address())
                                    .filter(lost.reassigned()::contains)
                                    .isEmpty())
                    .toList();
            return Optional.of(new Removal(remaining, label));
        }
    }
}
