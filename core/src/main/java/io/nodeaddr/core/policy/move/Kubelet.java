package io.nodeaddr.core.policy.move;

import com.google.common.net.HostAndPort;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;

/**
 * What a Node says of its kubelet.
 *
 * @param port 0 if it announces none
 */
public record Kubelet(NodeState node, int port, boolean cordoned) {
    String endpoint(IpAddress address) {
        return HostAndPort.fromParts(address.toString(), port).toString();
    }
}
