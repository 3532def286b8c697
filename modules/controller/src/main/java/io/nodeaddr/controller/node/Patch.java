package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.StatusPatch;
import io.nodeaddr.core.model.IpAddress;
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
 * @param newInternalIp present if it changes a running Node's first InternalIP, and is no repair
 * @param isPaced whether it counts against {@code --moves-per-minute}
 * @param initialises whether it is the last patch that a new Node needs
 */
public record Patch(
        Part part,
        NodeChange change,
        Optional<List<NodeAddress>> addresses,
        boolean isRepair,
        Optional<NewInternalIp> newInternalIp,
        boolean isPaced,
        boolean initialises) {
    /**
     * The patches that could be sent next, best first. A new Node gets its addresses before it loses its taint. On a
     * running Node the parts are independent, and a move comes last because it may have to wait.
     */
    static List<Patch> choices(TrackedNode node, NodeChange change, Instant now) {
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
        Optional<NewInternalIp> newInternalIp =
                NewInternalIp.between(state, list, change.moves()).filter(unused -> !node.isNew());
        if (newInternalIp.isEmpty() || node.history().isRepair(state, list)) {
            boolean initialises = node.initialization().isUnderWay() && !change.removesAnyTaint();
            return new Patch(
                    Part.ADDRESSES,
                    change,
                    Optional.of(list),
                    newInternalIp.isPresent(),
                    Optional.empty(),
                    false,
                    initialises);
        }
        boolean isPaced = change.paced() && !LastMove.isUndo(state, list, now);
        return new Patch(Part.ADDRESSES, change, Optional.of(list), false, newInternalIp, isPaced, false);
    }

    private static Patch ofRemoval(NodeState node, NodeChange change, List<NodeAddress> remaining) {
        return new Patch(
                Part.REMOVAL,
                change,
                Optional.of(remaining),
                false,
                NewInternalIp.between(node, remaining, List.of()),
                false,
                false);
    }

    /** None for a repair. */
    List<Move> moves() {
        return newInternalIp.map(NewInternalIp::moves).orElse(List.of());
    }

    /** Empty for a patch of the metadata. {@code now} is when it is sent. */
    Optional<StatusPatch> statusOf(NodeState node, Instant now) {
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

    /** A change of a running Node's first InternalIPs. It has moves if the cloud still confirms an old one. */
    public record NewInternalIp(List<IpAddress> from, List<IpAddress> to, List<Move> moves) {
        static Optional<NewInternalIp> between(NodeState node, List<NodeAddress> addresses, List<Move> moves) {
            List<IpAddress> from = node.firstInternalIps();
            List<IpAddress> to = node.withAddresses(addresses).firstInternalIps();
            return from.equals(to) ? Optional.empty() : Optional.of(new NewInternalIp(from, to, moves));
        }
    }

    public enum Part {
        /** The addresses, with the managed label where the mode needs it. */
        ADDRESSES,
        /** Removes dead addresses or the managed label from a Node that is held, or whose move waits. */
        REMOVAL,
        /** The providerID, the other labels and the removal of the taints. */
        METADATA
    }
}
