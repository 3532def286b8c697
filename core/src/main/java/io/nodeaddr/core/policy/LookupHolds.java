package io.nodeaddr.core.policy;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision.Hold;
import java.util.Optional;

/** Rule 7, for a Node whose instance is not known for certain. */
final class LookupHolds {
    private LookupHolds() {}

    static Optional<Hold> of(NodeState node, Lookup lookup, Neighbours neighbours) {
        if (lookup instanceof Lookup.Found found) {
            return refuseGuess(node, found, neighbours);
        }
        if (lookup instanceof Lookup.Missing missing) {
            String message = "No instance was found for Node %s: %s %s"
                    .formatted(node.name(), Messages.sentence(missing.detail()), adviceOn(missing, node));
            return Optional.of(Hold.because(HoldReason.INSTANCE_NOT_FOUND, message)
                    .losing(LostAddresses.withoutInstance(node, neighbours)));
        }
        if (lookup instanceof Lookup.Unlisted unlisted) {
            String fenced = " Or remove the label %s, so that its CCM may write the addresses."
                    .formatted(NodeState.MANAGED_LABEL);
            return Optional.of(Hold.because(
                    HoldReason.NOT_IN_HOSTS_FILE, unlisted.detail() + (node.hasManagedLabel() ? fenced : "")));
        }
        if (lookup instanceof Lookup.Ambiguous ambiguous) {
            return Optional.of(Hold.because(
                    HoldReason.INSTANCE_AMBIGUOUS,
                    "Several instances fit Node %s: %s. Rename all but one, or set the Node's spec.providerID."
                            .formatted(node.name(), Text.printable(Text.list(ambiguous.instanceIds())))));
        }
        return Optional.of(Hold.because(
                HoldReason.CLOUD_UNAVAILABLE,
                "The cloud gave no complete answer: " + Messages.sentence(((Lookup.Unknown) lookup).cause())));
    }

    private static String adviceOn(Lookup.Missing missing, NodeState node) {
        String delete = "kubectl delete node " + node.name();
        if (missing.replacement().isPresent()) {
            return "Instance %s has taken its place. A providerID cannot be changed, so run %s and restart the kubelet, which registers the Node again."
                    .formatted(Text.printable(missing.replacement().get()), delete);
        }
        return node.identity().namesInstance()
                ? "Check that cloud.conf points to where the instance runs. If the instance is gone or the providerID is wrong, run %s. If it is in another region, project or account, give each of those a nodeaddr of its own with --node-selector and --lease-name."
                        .formatted(delete)
                : "Check the Node's name, and that cloud.conf points to where its instance runs.";
    }

    /** A providerID is for good, so the hold names no instance: the Node gets neither providerID nor labels from it. */
    private static Optional<Hold> refuseGuess(NodeState node, Lookup.Found found, Neighbours neighbours) {
        if (!found.match().isGuess() || node.identity().namesInstance()) {
            return Optional.empty();
        }
        Neighbours.Claimants others = neighbours.claimantsOf(found.instance(), node.name());
        String guess = "Node %s fits instance %s only by %s"
                .formatted(
                        node.name(),
                        Text.printable(found.instance().id()),
                        found.match() == Lookup.Match.FIRST_LABEL
                                ? "the first label of its name"
                                : "the host name or address that its guest reports");
        if (!others.nodes().isEmpty()) {
            return Optional.of(Hold.because(
                    HoldReason.INSTANCE_CLAIMED,
                    "%s, and Node %s holds that instance or fits it at least as well. If the other Node is a leftover, remove it with kubectl delete node. Otherwise set this Node's spec.providerID to that of its own instance or, if it is not in this cloud, label it %s=true."
                            .formatted(guess, Text.list(others.nodes()), NodeState.IGNORE_LABEL)));
        }
        if (!others.unknown().isEmpty()) {
            return Optional.of(Hold.because(
                    HoldReason.CLOUD_UNAVAILABLE,
                    "%s. That cannot be confirmed until the cloud has answered for Node %s, which may be on it."
                            .formatted(guess, Text.list(others.unknown()))));
        }
        return Optional.empty();
    }
}
