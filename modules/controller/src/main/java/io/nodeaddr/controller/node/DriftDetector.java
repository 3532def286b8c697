package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.loop.Backoff;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.Patch.Part;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.NodeChange;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the writes that someone has undone. It reports each once, and starts the back-off for its repair. */
record DriftDetector(Loop loop, NodeEvents events) {
    void check(TrackedNode node, Decision decision) {
        NodeChange change = node.changeTo(decision);
        if (change.addresses().isPresent() || change.setsManagedLabel()) {
            node.history().addresses().ifPresent(right -> checkAddresses(node, right, change.setsManagedLabel()));
        } else if (decision instanceof Decision.Publish) {
            node.hasRightAddresses(node.state().addresses(), loop.now());
        }
        node.initialization().takeTaintRemoval().ifPresent(it -> events.initialisedByAnother(node, it.manager()));
        checkMetadata(node, change);
        if (change.removal().isPresent()) {
            node.backoff().needsRepair(Part.REMOVAL, Backoff.LONG, loop);
        } else {
            node.backoff().cancelRepair(Part.REMOVAL);
        }
    }

    private void checkAddresses(TrackedNode node, List<NodeAddress> right, boolean lostLabel) {
        boolean hasDrifted = lostLabel || !NodeAddress.same(node.state().addresses(), right);
        if (!hasDrifted || !node.backoff().needsRepair(Part.ADDRESSES, Backoff.LONG, loop)) {
            return;
        }
        if (lostLabel) {
            events.undone(node, Part.ADDRESSES, List.of("the label " + NodeState.MANAGED_LABEL + "=true"));
        } else if (node.history().wasChangedByAdmission()) {
            events.undone(node, Part.ADDRESSES, List.of("the addresses"));
        } else {
            Optional<String> managers = otherManagers(node.view(), right);
            // A joining kubelet's first report of its addresses can land after our write.
            boolean isKubeletsFirstWrite = node.backoff().isFirstRepair(Part.ADDRESSES)
                    && node.state().isTainted()
                    && managers.equals(Optional.of("kubelet"));
            if (!isKubeletsFirstWrite) {
                events.overwritten(node, managers);
            }
        }
    }

    private void checkMetadata(TrackedNode node, NodeChange change) {
        List<String> undone = node.history().undoneMetadata(change);
        Backoff backoff = change.removesAnyTaint() ? Backoff.SHORT : Backoff.LONG;
        if (undone.isEmpty()) {
            node.backoff().repaired(Part.METADATA, loop.now());
        } else if (node.backoff().needsRepair(Part.METADATA, backoff, loop)) {
            events.undone(node, Part.METADATA, undone);
        }
    }

    /** The field managers of the address types that changed. Removing an address leaves no trace in managedFields. */
    private static Optional<String> otherManagers(NodeView node, List<NodeAddress> before) {
        List<NodeAddress> after = node.state().addresses();
        List<String> all = Stream.concat(before.stream(), after.stream())
                .map(NodeAddress::type)
                .filter(type -> !ofType(before, type).equals(ofType(after, type)))
                .flatMap(type -> node.writers().getOrDefault(type, List.of()).stream())
                .distinct()
                .toList();
        List<String> others = all.stream()
                .filter(name -> !name.equals(NodeView.FIELD_MANAGER))
                .toList();
        // Our own name stays on a list that was only shortened. On one that has grown, it means a second nodeaddr.
        boolean hasGrown = !before.containsAll(after);
        return Optional.of(String.join(", ", others.isEmpty() && hasGrown ? all : others))
                .filter(text -> !text.isEmpty());
    }

    private static List<NodeAddress> ofType(List<NodeAddress> addresses, String type) {
        return addresses.stream().filter(address -> address.type().equals(type)).toList();
    }
}
