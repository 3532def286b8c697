package io.nodeaddr.controller.node;

import io.nodeaddr.core.policy.move.Probe;
import java.util.Map;
import java.util.Set;

/**
 * What is tried for one Node's move. Results count only for the very same, so a drain is followed by a fresh look at the
 * kubelet.
 */
public record Probes(Set<Probe> all, int port, boolean cordoned) {
    /** What they found. */
    public record Results(Probes probes, Map<Probe, Probe.Result> byProbe) {}
}
