package io.nodeaddr.controller.node;

import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.policy.move.Handshake;

/** Tries a kubelet's port. */
public interface Dialler {
    /** Blocks for some seconds at most. */
    Handshake shakeHands(IpAddress address, int port);
}
