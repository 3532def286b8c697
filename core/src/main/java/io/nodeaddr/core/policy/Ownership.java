package io.nodeaddr.core.policy;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;

/** Whether a declared address is this Node's alone. One on a NIC is. Any other needs a look at the other Nodes. */
record Ownership(Candidates candidates, CloudTraits traits, Neighbours neighbours) {
    Optional<Problem> problemWith(Candidate declared) {
        if (!declared.isKnownToTheCloud()) {
            return problemWithUnknown(declared.ip());
        }
        return declared.isRouted() ? problemWithRouted(declared.ip()) : Optional.empty();
    }

    Optional<Setting<Cidr>> declaredRangeOf(IpAddress ip) {
        return Setting.first(candidates.settings().declared(), range -> range.contains(ip));
    }

    private Optional<Problem> problemWithRouted(IpAddress ip) {
        Neighbours.Holders holders =
                neighbours.holdersOf(ip, candidates.instance().id());
        if (!holders.nodes().isEmpty()) {
            return notConfirmed(", which the cloud also gives to Node " + Text.list(holders.nodes()));
        }
        return traits.sharesRoutedAddresses() ? untilAllAreKnown(ip, holders) : Optional.empty();
    }

    private Optional<Problem> problemWithUnknown(IpAddress ip) {
        if (declaredRangeOf(ip).isEmpty()) {
            return notConfirmed(whyAbsent(ip)
                    + ". If the address is a VPN's or is routed from outside, add its range to declared-cidr");
        }
        Neighbours.Holders holders =
                neighbours.holdersOf(ip, candidates.instance().id());
        if (!holders.nodes().isEmpty()) {
            return notConfirmed(", which the cloud gives to Node " + Text.list(holders.nodes()));
        }
        List<String> contenders = neighbours.contendersFor(ip, candidates.node());
        if (!contenders.isEmpty()) {
            return notConfirmed(", which Node %s has or declares too".formatted(Text.list(contenders)));
        }
        return untilAllAreKnown(ip, holders);
    }

    /** Keeping an address harms nobody, so only a Node that would gain one waits for the others' answers. */
    private Optional<Problem> untilAllAreKnown(IpAddress ip, Neighbours.Holders holders) {
        NodeState node = candidates.node();
        if (holders.complete() || (!node.isTainted() && node.ips().contains(ip))) {
            return Optional.empty();
        }
        return Optional.of(new Problem(
                HoldReason.CLOUD_UNAVAILABLE,
                ", which is on none of its NICs. It cannot be confirmed until the cloud has answered for Node %s, which may have it too. If that Node is not in this cloud, label it %s=true"
                        .formatted(Text.list(holders.unknown()), NodeState.IGNORE_LABEL)));
    }

    private String whyAbsent(IpAddress ip) {
        return candidates.all().stream()
                .filter(each -> each.range().contains(ip))
                .findFirst()
                .map(each -> ", but the cloud routes all of " + each.range()
                        + " to the instance, and only a single-host entry shows who owns an address")
                .orElse(", which the cloud neither assigns nor routes to the instance");
    }

    private static Optional<Problem> notConfirmed(String clause) {
        return Optional.of(new Problem(HoldReason.DECLARATION_NOT_CONFIRMED, clause));
    }

    /** The clause follows the address in a sentence. */
    record Problem(HoldReason reason, String clause) {}
}
