package io.nodeaddr.controller.internal.probe;

import io.nodeaddr.core.move.Handshake;
import io.nodeaddr.core.net.IpAddress;

/** Tries a kubelet's port. */
public interface Dialler {
    /** Blocks for some seconds at most. */
    Handshake shakeHands(IpAddress address, int port);
}
