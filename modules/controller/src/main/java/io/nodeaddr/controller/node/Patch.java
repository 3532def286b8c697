package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.StatusPatch;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.LastMove;
import io.nodeaddr.core.policy.move.Move;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The part of a change that one request writes.
 *
 * @param addresses the list that it writes, if it is a patch of the status
 * @param isRepair whether it puts back the first InternalIPs that were last decided for a running Node
 * @param newInternalIp what there is to tell once the Node has the addresses
 * @param isPaced whether it counts against {@code --moves-per-minute}
 * @param initialises whether it is the last that a new Node needs
 */
public record Patch(
        Part part,
        NodeChange change,
        Optional<List<NodeAddress>> addresses,
        boolean isRepair,
        Optional<News.NewInternalIp> newInternalIp,
        boolean isPaced,
        boolean initialises) {
    /**
     * The patches that could be sent next, the better one first. A new Node's taint waits for its addresses, and the
     * managed label goes with them. On a running Node the parts can go without each other, and nothing waits with a move.
     */
    public static List<Patch> choices(TrackedNode node, NodeChange change, Instant now) {
        List<Patch> removal = change.removal().map(it -> ofRemoval(node.state(), change, it.remaining())).stream()
                .toList();
        List<Patch> metadata = change.changesMetadata() && !change.setsManagedLabel()
                ? List.of(new Patch(
                        Part.METADATA,
                        change,
                        Optional.empty(),
                        false,
                        Optional.empty(),
                        false,
                        change.removesAnyTaint()))
                : List.of();
        if (change.addresses().isEmpty() && !change.setsManagedLabel()) {
            return Stream.concat(removal.stream(), metadata.stream()).toList();
        }
        Patch addresses = ofAddresses(node, change, now);
        if (node.isNew()) {
            return List.of(addresses);
        }
        boolean mayWait = addresses.isPaced() || !addresses.moves().isEmpty();
        return (mayWait ? Stream.of(removal, metadata, List.of(addresses)) : Stream.of(List.of(addresses), metadata))
                .flatMap(List::stream)
                .toList();
    }

    private static Patch ofAddresses(TrackedNode node, NodeChange change, Instant now) {
        NodeState state = node.state();
        List<NodeAddress> list = change.addresses().orElse(state.addresses());
        Optional<News.NewInternalIp> news =
                News.NewInternalIp.between(state, list, change.moves()).filter(unused -> !node.isNew());
        if (news.isEmpty() || node.drift().isRepair(state, list)) {
            boolean initialises = node.arrival().isUnderWay() && !change.removesAnyTaint();
            return new Patch(
                    Part.ADDRESSES, change, Optional.of(list), news.isPresent(), Optional.empty(), false, initialises);
        }
        boolean isPaced = change.paced() && !LastMove.isUndo(state, list, now);
        return new Patch(Part.ADDRESSES, change, Optional.of(list), false, news, isPaced, false);
    }

    private static Patch ofRemoval(NodeState node, NodeChange change, List<NodeAddress> remaining) {
        return new Patch(
                Part.REMOVAL,
                change,
                Optional.of(remaining),
                false,
                News.NewInternalIp.between(node, remaining, List.of()),
                false,
                false);
    }

    /** None for a repair. */
    public List<Move> moves() {
        return newInternalIp.map(News.NewInternalIp::moves).orElse(List.of());
    }

    /** Empty for a patch of the metadata. {@code now} is when it is sent. */
    public Optional<StatusPatch> statusOf(NodeState node, Instant now) {
        return addresses.map(list -> new StatusPatch(
                list,
                part == Part.REMOVAL
                        ? node.hasManagedLabel() && !change.removesManagedLabel()
                        : node.hasManagedLabel() || change.setsManagedLabel(),
                isPaced || !moves().isEmpty()
                        ? Optional.of(new LastMove(
                                now, LastMove.isUndo(node, list, now) ? List.of() : node.firstInternalIps()))
                        : Optional.empty()));
    }

    public enum Part {
        /** The addresses, with the managed label where the mode needs it. */
        ADDRESSES,
        /** Takes away what the Node must not keep while it is held, or while its move waits. */
        REMOVAL,
        /** The providerID, the other labels and the removal of the taints. */
        METADATA
    }
}
