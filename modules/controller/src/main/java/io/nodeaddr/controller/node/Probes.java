package io.nodeaddr.controller.node;

import io.nodeaddr.core.policy.move.Probe;
import java.util.Map;
import java.util.Set;

/**
 * The probes for one Node's move. Results count only for an equal record, so cordoning the Node makes the probes run
 * again.
 */
public record Probes(Set<Probe> all, int port, boolean cordoned) {
    /** What they found. */
    public record Results(Probes probes, Map<Probe, Probe.Result> byProbe) {}
}
