package io.nodeaddr.core.policy;

import static io.nodeaddr.core.model.AddressType.EXTERNAL_IP;
import static io.nodeaddr.core.model.AddressType.INTERNAL_IP;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.NodeState;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What the {@link Selectors} make of one IP family's addresses.
 *
 * @param matcher the first for InternalIPs that matches an address, or else the last
 * @param whyExternal present if {@code external} is not empty
 * @param isFallback whether no matcher of either type matched, so that any address may be the InternalIP
 */
record Selection(
        AddressMatcher matcher,
        Set<Candidate> internal,
        Set<Candidate> external,
        Optional<Reason> whyExternal,
        boolean isFallback) {
    static Function<IpFamily, Selection> byFamily(Candidates candidates, Ranking ranking) {
        Selection ipv4 = of(candidates, ranking, IpFamily.IPV4);
        Selection ipv6 = of(candidates, ranking, IpFamily.IPV6);
        return family -> family == IpFamily.IPV4 ? ipv4 : ipv6;
    }

    /** Why the selectors keep an address from being the InternalIP. */
    Optional<Reason> whyNotInternal(Candidate candidate) {
        if (internal.contains(candidate)) {
            return Optional.empty();
        }
        return Optional.of(
                matcher.equals(AddressMatcher.ANY)
                        ? new Reason(
                                Rule.OUTSIDE_CIDR,
                                "only the keys for ExternalIPs match this IP family",
                                whyExternal.flatMap(Reason::origin))
                        : matcher.whyNot(candidate.nic(), candidate.ip()));
    }

    /** Whether the CCM would publish the address as an ExternalIP alone, even if it is the kubelet's --node-ip. */
    boolean isOnlyExternal(Candidate candidate) {
        return external.contains(candidate) && (isFallback || !internal.contains(candidate));
    }

    private static Selection of(Candidates candidates, Ranking ranking, IpFamily family) {
        Match internal = firstMatch(candidates, INTERNAL_IP, family)
                .orElseGet(() -> new Match(
                        Objects.requireNonNull(Iterables.getLast(
                                candidates.selectors().internal().matchers())),
                        Set.of()));
        Optional<Match> external = firstMatch(candidates, EXTERNAL_IP, family);
        boolean takesAny = internal.matcher().equals(AddressMatcher.ANY);
        if (external.isPresent()) {
            // As in the CCM, a family in which only an ExternalIP is selected has no InternalIP.
            return new Selection(
                    internal.matcher(),
                    takesAny ? Set.of() : internal.candidates(),
                    external.get().candidates(),
                    external.get().whyExternal(),
                    false);
        }
        Selection selection =
                new Selection(internal.matcher(), internal.candidates(), Set.of(), Optional.empty(), takesAny);
        return takesAny && candidates.selectors().hasExclusions()
                ? selection.withExternalLeftByExclusions(candidates, ranking, family)
                : selection;
    }

    /** With no match, the CCM gives each type its first address. Only an exclusion can put those on two NICs. */
    private Selection withExternalLeftByExclusions(Candidates candidates, Ranking ranking, IpFamily family) {
        Comparator<Candidate> order = ranking.orderByCloudAndSettings().thenComparing(Candidate.TIE_BREAK);
        Optional<Candidate> inside = internal.stream().min(order);
        Optional<Candidate> outside = usable(candidates, EXTERNAL_IP, family).min(order);
        if (inside.isEmpty() || outside.isEmpty() || outside.get().sharesNicWith(inside.get())) {
            return this;
        }
        return candidates
                .neverPublishedAs(INTERNAL_IP, outside.get().ip())
                .or(() -> candidates.neverPublishedAs(EXTERNAL_IP, inside.get().ip()))
                .map(exclusion -> new Selection(
                        matcher,
                        internal,
                        usable(candidates, EXTERNAL_IP, family)
                                .filter(outside.get()::sharesNicWith)
                                .collect(ImmutableSet.toImmutableSet()),
                        Optional.of(new Reason(
                                Rule.PUBLIC, "the first address that may be an ExternalIP", exclusion.origin())),
                        true))
                .orElse(this);
    }

    private static Optional<Match> firstMatch(Candidates candidates, AddressType type, IpFamily family) {
        return candidates.selectors().of(type).matchers().stream()
                .map(matcher -> new Match(
                        matcher,
                        usable(candidates, type, family)
                                .filter(each -> matcher.matches(each.nic(), each.ip()))
                                .filter(each -> !(matcher instanceof AddressMatcher.OnNetwork)
                                        || networkNameCounts(candidates, each, type))
                                .collect(ImmutableSet.toImmutableSet())))
                .filter(match -> !match.candidates().isEmpty())
                .findFirst();
    }

    private static Stream<Candidate> usable(Candidates candidates, AddressType type, IpFamily family) {
        return candidates.all().stream()
                .filter(each -> each.family() == family && !each.isRouted())
                .filter(each -> candidates.neverPublishedAs(type, each.ip()).isEmpty())
                .filter(each -> type == EXTERNAL_IP
                        || candidates.onPublicNetwork(each.nic()).isEmpty());
    }

    /** The CCM never saw a name that the guest's report lacks, so such a name changes nothing on a Node that works. */
    private static boolean networkNameCounts(Candidates candidates, Candidate candidate, AddressType type) {
        NodeState node = candidates.node();
        boolean isReported = candidates.instance().guestReport().stream()
                .noneMatch(
                        report -> report.unnamedNics().contains(candidate.nic().id()));
        return isReported
                || node.uninitialized()
                || usable(candidates, INTERNAL_IP, candidate.family())
                        .noneMatch(each -> each.isListedAs(INTERNAL_IP, node))
                || candidates.all().stream()
                        .anyMatch(each -> each.sharesNicWith(candidate) && each.isListedAs(type, node));
    }

    private record Match(AddressMatcher matcher, Set<Candidate> candidates) {
        Optional<Reason> whyExternal() {
            Candidate first = candidates.iterator().next();
            return matcher.why(first.nic(), first.ip())
                    .map(reason -> new Reason(Rule.PUBLIC, reason.text(), reason.origin()));
        }
    }
}
