package io.nodeaddr.core.policy;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Whether an address may be published, and why not.
 *
 * @param leader the InternalIP to whose NIC the other family follows, if {@code internal-cidr} names only one family
 */
record Eligibility(
        Candidates candidates,
        Function<IpFamily, Selection> selections,
        Declaration declaration,
        Optional<Candidate> leader) {
    Eligibility following(Optional<Candidate> winner) {
        return new Eligibility(candidates, selections, declaration, winner);
    }

    /** Rules 1 and 4: why an address of this NIC is published under no type. */
    Optional<Reason> whyUnpublishable(IpAddress ip, Nic nic) {
        return candidates.neverPublished(ip).or(() -> forPods(nic)).or(() -> ofOtherFamily(ip));
    }

    /** Why an address is no InternalIP unless it is declared, whichever families are published. */
    Optional<Reason> whyNotInternal(Candidate candidate) {
        return whyNotPrivate(candidate)
                .or(() -> whyNotSelected(candidate))
                .or(() -> besideDeclaredExternalIp(candidate));
    }

    /** The checks that no selector for InternalIPs can change. */
    Optional<Reason> whyNotPrivate(Candidate candidate) {
        if (candidate.isRouted()) {
            return Optional.of(Reason.of(Rule.NOT_DECLARED, "routed to the NIC, and not declared"));
        }
        return candidates
                .neverPublishedAs(AddressType.INTERNAL_IP, candidate.ip())
                .or(() -> forPods(candidate.nic()))
                .or(() -> candidates.onPublicNetwork(candidate.nic()));
    }

    Optional<Reason> ofOtherFamily(IpAddress ip) {
        Optional<Setting<List<IpFamily>>> allowed = declaration.internal().isEmpty()
                ? candidates.families()
                : Optional.of(new Setting<>(
                        declaration.families(), Origin.of(candidates.node().internalIpAnnotation())));
        return allowed.filter(families -> !families.value().contains(ip.family()))
                .map(families -> Reason.of(
                        Rule.OTHER_FAMILY, "only " + Text.list(families.value()) + " is published", families.origin()));
    }

    private Optional<Reason> forPods(Nic nic) {
        if (nic.kind() != Nic.Kind.POD
                || declaration.internal().stream().anyMatch(each -> each.nic().equals(nic))) {
            return Optional.empty();
        }
        if (candidates.instance().hostReport().isEmpty()) {
            return Optional.of(Reason.of(Rule.POD_NIC, "a CNI attached this NIC for pods"));
        }
        // A host tells such a device only by its name, so the operator's word counts for more.
        return Setting.first(candidates.wanted().networks(), nic.network()::isCalled)
                        .isPresent()
                ? Optional.empty()
                : Optional.of(Reason.of(Rule.POD_NIC, "on a device of a container runtime, a CNI or kube-proxy"));
    }

    private Optional<Reason> whyNotSelected(Candidate candidate) {
        return selections.apply(candidate.family()).whyNotInternal(candidate).or(() -> offTheLeadersNic(candidate));
    }

    private Optional<Reason> offTheLeadersNic(Candidate candidate) {
        List<Setting<Cidr>> ranges = candidates.wanted().ranges();
        if (ranges.isEmpty()
                || candidates.wanted().hasRangeOf(candidate.family())
                || leader.filter(candidate::sharesNicWith).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(Reason.of(
                Rule.OUTSIDE_CIDR,
                "not on the NIC that the " + candidate.family().other() + " ranges select",
                ranges.get(0).origin()));
    }

    /** Whether external-ip names the address, or the primary address beside which it is a secondary one. */
    private Optional<Reason> besideDeclaredExternalIp(Candidate candidate) {
        List<IpAddress> named = candidates.node().ipsIn(NodeState.EXTERNAL_IP);
        boolean isTaken = named.contains(candidate.ip())
                || (candidate.isMarkedSecondary()
                        && candidate.nic().addresses().stream()
                                .anyMatch(each -> each.mark() == Nic.Mark.PRIMARY && named.contains(each.ip())));
        return isTaken
                ? Optional.of(Reason.of(
                        Rule.SECONDARY,
                        "a secondary address beside a declared ExternalIP",
                        Origin.of(NodeState.EXTERNAL_IP)))
                : Optional.empty();
    }
}
