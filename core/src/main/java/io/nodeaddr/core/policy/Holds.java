package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision.Hold;
import java.util.List;
import java.util.Optional;

/** Rule 7, for a Node whose instance is known. */
record Holds(Candidates candidates, InternalIps internal, List<Verdict> verdicts) {
    Optional<Hold> first() {
        return internal.eligibility()
                .declaration()
                .problem()
                .or(this::onNeitherNetwork)
                .or(this::withoutInternalIp)
                .or(this::withoutLabels);
    }

    /** vSphere's CCM fails a Node that is on neither of two named networks. */
    private Optional<Hold> onNeitherNetwork() {
        List<AddressMatcher.OnNetwork> named = candidates
                .selectors()
                .matchers()
                .filter(AddressMatcher.OnNetwork.class::isInstance)
                .map(AddressMatcher.OnNetwork.class::cast)
                .toList();
        boolean fails = named.size() == 2
                && internal.eligibility().declaration().internal().isEmpty()
                && candidates.instance().nics().stream()
                        .noneMatch(nic -> named.stream().anyMatch(network -> network.matches(nic)));
        return fails ? Optional.of(Messages.onNeitherNetwork(named, candidates)) : Optional.empty();
    }

    /** Only a Node whose usable NICs are all public may go without an InternalIP, and only if it asks for none. */
    private Optional<Hold> withoutInternalIp() {
        if (!internal.published().isEmpty()) {
            return Optional.empty();
        }
        Eligibility eligibility = internal.eligibility();
        if (candidates.all().stream()
                .flatMap(each -> eligibility.whyNotInternal(each).stream())
                .anyMatch(reason -> reason.rule() == Rule.SECONDARY)) {
            return Optional.of(Messages.externalIpTakesAll(candidates));
        }
        boolean hasPrivateAddress = candidates.all().stream()
                .anyMatch(each -> eligibility.whyNotPrivate(each).isEmpty()
                        && eligibility.ofOtherFamily(each.ip()).isEmpty());
        boolean hasExternalNic = verdicts.stream()
                .anyMatch(each -> each.source() == Verdict.Source.NIC
                        && each.publishedAs().isPresent());
        if ((hasPrivateAddress && candidates.hasSelectors())
                || (hasExternalNic
                        && candidates
                                .node()
                                .annotation(NodeState.INTERNAL_NETWORK)
                                .isPresent())) {
            return Optional.of(Messages.noMatchingNetwork(candidates));
        }
        return hasExternalNic
                ? Optional.empty()
                : Optional.of(Messages.noUsableAddress(candidates.instance(), verdicts));
    }

    /** Labels are set once, so a Node that went without one now would never get it. */
    private Optional<Hold> withoutLabels() {
        Instance instance = candidates.instance();
        return instance.placement()
                .problem()
                .filter(unused -> candidates.node().uninitialized())
                .map(problem -> Messages.labelUnknown(instance, problem));
    }
}
