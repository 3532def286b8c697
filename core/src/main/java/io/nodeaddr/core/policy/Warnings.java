package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import java.util.Optional;

/** What an operator should know about addresses that are published all the same. */
record Warnings(Candidates candidates, InternalIps internal) {
    /** Says so if a declared InternalIP is one that the selectors would not pick. */
    Optional<String> conflict() {
        return declared().stream()
                .filter(each -> !candidates.wanted().matches(each.nic(), each.ip()))
                .findFirst()
                .map(each -> Messages.declaredAgainstSelectors(each, candidates));
    }

    /** Says so if an InternalIP was chosen only because none of the cloud's own keys matched. */
    Optional<String> fallback() {
        List<Candidate> chosen = candidates.all().stream()
                .filter(each -> internal.isFirst(each)
                        && internal.eligibility()
                                .selections()
                                .apply(each.family())
                                .isFallback())
                .toList();
        return candidates
                .selectors()
                .matchers()
                .flatMap(matcher -> matcher.origin().stream())
                .findFirst()
                .filter(keys -> !chosen.isEmpty() && declared().isEmpty())
                .map(keys -> Messages.noMatcherMatched(keys, chosen));
    }

    List<IpAddress> nodeIpsUnknownToCcm(CloudTraits traits) {
        Instance instance = candidates.instance();
        return candidates.node().ipsIn(NodeState.PROVIDED_NODE_IP).stream()
                .filter(ip -> ip.scope() == IpAddress.Scope.GLOBAL
                        && !instance.accessAddresses().contains(ip))
                .filter(ip -> instance.nics().stream()
                        .noneMatch(nic -> nic.addresses().stream()
                                .anyMatch(address -> traits.isKnownToCcm(nic, address) && address.isReachedAt(ip))))
                .toList();
    }

    private List<Candidate> declared() {
        return internal.eligibility().declaration().internal();
    }
}
