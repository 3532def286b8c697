package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.move.FailedCheck;
import io.nodeaddr.core.policy.move.Move;
import io.nodeaddr.core.policy.move.MoveCheck;
import io.nodeaddr.core.policy.move.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the moves between what a Node has and the verdicts, and says which of them an annotation asks for. */
record Moves(
        NodeState node,
        Instance instance,
        List<Verdict> verdicts,
        AddressMatcher.NetworksAndRanges wanted,
        CloudTraits traits) {
    /** None for a Node that is new or whose first InternalIP is dead, since neither has anything to lose. */
    List<Move> all() {
        if (!isReachable()) {
            return List.of();
        }
        List<IpAddress> before = node.firstInternalIps();
        List<IpAddress> after = firstInternalIps();
        List<Move> moves = new ArrayList<>();
        if (!after.isEmpty() && after.get(0).family() != before.get(0).family()) {
            moves.add(move(before.get(0), Optional.of(after.get(0))));
        }
        for (IpAddress from : before) {
            if (!after.contains(from) && isConfirmed(from)) {
                moves.add(move(from, ofFamily(after, from.family())));
            }
        }
        return List.copyOf(moves);
    }

    /** A gain of a family is paced too, since kube-proxy restarts at it. */
    boolean arePaced(List<Move> moves) {
        if (!moves.isEmpty()) {
            return !moves.stream().allMatch(Move::requested);
        }
        return isReachable()
                && firstInternalIps().stream()
                        .anyMatch(ip ->
                                ofFamily(node.firstInternalIps(), ip.family()).isEmpty()
                                        && !declared().contains(ip));
    }

    /** Whether an annotation chooses this Node's first InternalIP, and not only its family. */
    boolean isChosenByAnnotation() {
        return firstInternalIps().stream().limit(1).anyMatch(ip -> declared().contains(ip) || isOnOwnNetwork(ip));
    }

    private boolean isReachable() {
        return !node.uninitialized()
                && node.firstInternalIps().stream().limit(1).anyMatch(this::isConfirmed);
    }

    private Move move(IpAddress from, Optional<IpAddress> to) {
        Probe probe = to.map(address -> new Probe(from, address))
                .orElseGet(() -> new Probe(node.firstInternalIps().get(0), firstPublished()));
        List<FailedCheck> failed = new ArrayList<>();
        // Load balancers and routes take the first address of their own family, whatever the order of the families.
        if (to.stream().allMatch(address -> address.family() == from.family())) {
            traits.loadBalancerProblem(instance, from, to)
                    .ifPresent(problem -> failed.add(new FailedCheck(MoveCheck.LOAD_BALANCERS, problem)));
            traits.routeProblem(instance, from, to)
                    .ifPresent(problem -> failed.add(new FailedCheck(MoveCheck.ROUTES, problem)));
        }
        return new Move(from, to, isRequested(from, to), probe, List.copyOf(failed));
    }

    /** The annotation must be the cause. One that the old address satisfies too leaves the cause to the settings. */
    private boolean isRequested(IpAddress from, Optional<IpAddress> to) {
        List<IpAddress> declared = declared();
        boolean byAddress = to.map(declared::contains)
                .orElseGet(() -> declared.stream().anyMatch(ip -> ip.scope() == IpAddress.Scope.GLOBAL)
                        && ofFamily(declared, from.family()).isEmpty());
        boolean byNetwork = node.annotation(NodeState.INTERNAL_NETWORK).isPresent()
                && !isOnOwnNetwork(from)
                && to.or(() -> firstInternalIps().stream().findFirst())
                        .filter(this::isOnOwnNetwork)
                        .isPresent();
        return byAddress || byNetwork;
    }

    private boolean isOnOwnNetwork(IpAddress ip) {
        return node.annotation(NodeState.INTERNAL_NETWORK).isPresent()
                && wanted.isInARange(ip)
                && verdicts.stream()
                        .filter(verdict -> verdict.isAbout(ip))
                        .flatMap(verdict -> verdict.nic().stream())
                        .anyMatch(nic -> !wanted.leavesOut(nic));
    }

    private List<IpAddress> declared() {
        return node.ipsIn(NodeState.INTERNAL_IP);
    }

    private boolean isConfirmed(IpAddress ip) {
        return verdicts.stream().anyMatch(verdict -> verdict.isAbout(ip) && verdict.isConfirmed());
    }

    private List<IpAddress> firstInternalIps() {
        return IpAddress.firstOfEachFamily(verdicts.stream()
                .filter(verdict -> verdict.publishedAs().equals(Optional.of(AddressType.INTERNAL_IP)))
                .map(verdict -> verdict.range().network())
                .toList());
    }

    /** An ExternalIP if the Node is left with no InternalIP. The API server then uses that to reach the kubelet. */
    private IpAddress firstPublished() {
        return verdicts.stream()
                .filter(verdict -> verdict.publishedAs().isPresent() && verdict.isConfirmed())
                .map(verdict -> verdict.range().network())
                .findFirst()
                .orElseThrow();
    }

    private static Optional<IpAddress> ofFamily(List<IpAddress> addresses, IpFamily family) {
        return addresses.stream().filter(ip -> ip.family() == family).findFirst();
    }
}
