package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.move.Move;
import java.util.List;
import java.util.Optional;

/** Something that happened to a Node once. It is kept with the Node until its next pass reports it. */
public sealed interface News {
    record Answered(Lookup lookup) implements News {}

    /** A patch has ended, well or badly. What it made of the Node is told once the watch shows that. */
    record Patched(Patch.Part part, Optional<ClusterException> failure) implements News {}

    record Initialised(List<NodeAddress> addresses) implements News {}

    /** In the default mode, someone else removed the CCM's taint. The field manager is named if it left a trace. */
    record InitialisedByAnother(Optional<String> manager) implements News {}

    /** The Node has been given its providerID or labels. */
    record Labelled() implements News {}

    /** A running Node has been given other addresses. */
    record Readdressed(List<NodeAddress> before, List<NodeAddress> after) implements News {}

    /** A running Node has been given another first InternalIP of some family, and that was no repair. */
    record NewInternalIp(List<IpAddress> from, List<IpAddress> to, List<Move> moves) implements News {
        static Optional<NewInternalIp> between(NodeState node, List<NodeAddress> addresses, List<Move> moves) {
            return Optional.of(new NewInternalIp(
                            node.firstInternalIps(),
                            node.withAddresses(addresses).firstInternalIps(),
                            moves))
                    .filter(news -> !news.from.equals(news.to));
        }
    }

    /** A held Node has lost the managed label. */
    record Unlabelled() implements News {}

    /** Someone else changed the addresses. The field managers are named if they left a trace. */
    record Overwritten(Optional<String> managers) implements News {}

    /** Admission rewrote a patch, or someone took back the metadata that it set. */
    record Undone(Patch.Part part, List<String> what) implements News {}
}
