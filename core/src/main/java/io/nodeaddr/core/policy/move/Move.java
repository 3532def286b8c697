package io.nodeaddr.core.policy.move;

import io.nodeaddr.core.model.IpAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A change of a running Node's first InternalIP, or of the first of one family, while the cloud still confirms the old
 * one.
 *
 * @param to empty if the Node is left with no InternalIP of the family
 * @param requested whether a {@code nodeaddr.io/} annotation asks for it
 * @param probe the addresses on which to try the kubelet. Where a family is lost, these are the Node's first ones
 * @param failedCloudChecks those that need no probe
 */
public record Move(
        IpAddress from, Optional<IpAddress> to, boolean requested, Probe probe, List<FailedCheck> failedCloudChecks) {
    /** Such as "from 10.0.0.1 to 10.1.0.1 and from fd00::1 to none". */
    public static String describe(List<Move> moves) {
        return moves.stream().map(Move::toString).collect(Collectors.joining(" and "));
    }

    @Override
    public String toString() {
        return "from " + from + " to " + to.map(IpAddress::toString).orElse("none");
    }
}
