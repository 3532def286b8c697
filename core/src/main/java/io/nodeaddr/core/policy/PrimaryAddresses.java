package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** Finds the primary address of each family on each NIC. */
record PrimaryAddresses(Candidates candidates, InternalIps internal) {
    Set<Candidate> all() {
        List<IpAddress> declared = internal.eligibility().declaration().external();
        Comparator<Candidate> primaryFirst = Comparator.comparing((Candidate each) -> !internal.isFirst(each))
                .thenComparing(each -> !declared.contains(each.ip()))
                .thenComparing(each -> candidates.neverPublished(each.ip()).isPresent())
                .thenComparing(internal.ranking().orderByCloudAndSettings())
                .thenComparing(each -> !isBehindAnExternalIp(each))
                .thenComparing(Candidate.TIE_BREAK);
        return Set.copyOf(candidates.all().stream()
                .filter(each -> !each.isRouted())
                .collect(Collectors.toMap(
                        each -> List.of(each.nic().id(), each.family()),
                        each -> each,
                        BinaryOperator.minBy(primaryFirst)))
                .values());
    }

    /** Where nothing marks a primary address, this keeps a new and lower one from displacing a floating IP. */
    private boolean isBehindAnExternalIp(Candidate candidate) {
        List<IpAddress> present = candidates.node().ips(AddressType.EXTERNAL_IP);
        // An address that two networks share says nothing about which NIC it was published for.
        boolean itself = present.contains(candidate.ip())
                && internal.whyExternal(candidate.nic()).isPresent()
                && candidates.all().stream()
                                .filter(each -> each.ip().equals(candidate.ip()))
                                .count()
                        == 1;
        return itself
                || candidate.publicAddresses().stream()
                        .anyMatch(each -> each.listed()
                                && present.contains(each.ip())
                                && candidates.neverPublished(each.ip()).isEmpty());
    }
}
