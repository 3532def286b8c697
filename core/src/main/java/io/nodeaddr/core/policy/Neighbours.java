package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import java.util.Set;

/** What is known of the other Nodes' instances. Only a guessed instance needs it, and an address that no NIC proves. */
public interface Neighbours {
    Holders holdersOf(IpAddress address, String exceptInstanceId);

    /** The other Nodes that have or declare the address, and whose claim to it is at least as good as this Node's. */
    List<String> contendersFor(IpAddress address, NodeState node);

    /** Which other Nodes have a claim to the instance that this Node was matched to by a guess. */
    Claimants claimantsOf(Instance instance, String guesser);

    /**
     * Who else has an address.
     *
     * @param nodes the Nodes whose instance has it on a NIC, or translated or routed to it as a single host
     * @param unknown the Nodes for which the cloud has not answered yet
     */
    record Holders(List<String> nodes, Set<String> unknown) {
        public boolean complete() {
            return unknown.isEmpty();
        }
    }

    /**
     * Who else has a claim to an instance.
     *
     * @param nodes the Nodes that hold it, or that match it at least as well as a guess does
     * @param unknown the Nodes that could, and for which the cloud has not answered
     */
    record Claimants(List<String> nodes, List<String> unknown) {}
}
