package io.nodeaddr.controller.kube;

import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.move.LastMove;
import java.util.List;
import java.util.Optional;

/**
 * What one request to {@code nodes/status} writes. That subresource takes labels and annotations too.
 *
 * @param addresses replaces the whole list
 * @param managed whether the Node has the {@link NodeState#MANAGED_LABEL} afterwards
 */
public record StatusPatch(List<NodeAddress> addresses, boolean managed, Optional<LastMove> lastMove) {
    public NodeState applyTo(NodeState node) {
        NodeState patched = node.withAddresses(addresses);
        if (managed != node.hasManagedLabel()) {
            patched = patched.withLabel(NodeState.MANAGED_LABEL, managed ? Optional.of("true") : Optional.empty());
        }
        return lastMove.isPresent()
                ? patched.withAnnotation(NodeState.LAST_MOVE, lastMove.get().toString())
                : patched;
    }
}
