package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Rules 3 and 4: the InternalIP of each family, and the order of the families.
 *
 * @param winners the declared or best address of each family, whether that family is published or not
 * @param familyOrder both families
 * @param published in order, each with its reason
 */
record InternalIps(
        Eligibility eligibility,
        Ranking ranking,
        Map<IpFamily, Candidate> winners,
        List<IpFamily> familyOrder,
        Map<Candidate, Reason> published) {
    static InternalIps choose(Eligibility checks, Ranking ranking) {
        // A family that internal-cidr does not name follows the other to its NIC, so that one is settled first.
        IpFamily first = checks.candidates().wanted().hasRangeOf(IpFamily.IPV4) ? IpFamily.IPV4 : IpFamily.IPV6;
        Optional<Candidate> leader = winnerOf(first, checks, ranking);
        Eligibility eligibility = checks.following(leader);
        Map<IpFamily, Candidate> winners = new EnumMap<>(IpFamily.class);
        leader.ifPresent(winner -> winners.put(first, winner));
        winnerOf(first.other(), eligibility, ranking).ifPresent(winner -> winners.put(first.other(), winner));

        List<IpFamily> order = orderFamilies(eligibility, winners.values());
        List<Candidate> chosen = order.stream()
                .flatMap(family -> Stream.ofNullable(winners.get(family)))
                .filter(winner -> eligibility.ofOtherFamily(winner.ip()).isEmpty())
                .toList();
        return new InternalIps(eligibility, ranking, winners, order, withReasons(chosen, eligibility, ranking));
    }

    /** Whether it is the first InternalIP of its family. */
    boolean isFirst(Candidate candidate) {
        return candidate.equals(winners.get(candidate.family())) && published.containsKey(candidate);
    }

    /** Why a publishable address is no InternalIP. */
    Reason whyNot(Candidate candidate) {
        return eligibility.whyNotInternal(candidate).orElseGet(() -> {
            Candidate winner = winners.getOrDefault(candidate.family(), candidate);
            return eligibility.declaration().internal().contains(winner)
                    ? Reason.of(
                            Rule.OUTRANKED,
                            winner.ip() + " is declared",
                            Origin.of(eligibility.candidates().node().internalIpAnnotation()))
                    : ranking.explain(Rule.OUTRANKED, winner.ip().toString(), winner, candidate);
        });
    }

    /** Why the NIC's own addresses are ExternalIPs, if they are. */
    Optional<Reason> whyExternal(Nic nic) {
        Candidates candidates = eligibility.candidates();
        return candidates
                .onPublicNetwork(nic)
                .or(() -> candidates
                        .settings()
                        .otherNetworksExternal()
                        .filter(setting -> candidates.wanted().leavesOut(nic)
                                && published.keySet().stream()
                                        .noneMatch(each -> each.nic().equals(nic)))
                        .map(setting -> Reason.of(Rule.PUBLIC, "other-networks = external", setting.origin())));
    }

    List<Verdict> verdicts() {
        return published.entrySet().stream()
                .map(each -> each.getKey().dropped(each.getValue()).published(AddressType.INTERNAL_IP, each.getValue()))
                .toList();
    }

    private static Optional<Candidate> winnerOf(IpFamily family, Eligibility eligibility, Ranking ranking) {
        return eligibility.declaration().internal().stream()
                .filter(each -> each.family() == family)
                .findFirst()
                .or(() -> eligible(family, eligibility).min(ranking.order()));
    }

    private static Stream<Candidate> eligible(IpFamily family, Eligibility eligibility) {
        return eligibility.candidates().all().stream()
                .filter(each -> each.family() == family
                        && eligibility.whyNotInternal(each).isEmpty());
    }

    private static List<IpFamily> orderFamilies(Eligibility eligibility, Collection<Candidate> winners) {
        Candidates candidates = eligibility.candidates();
        Optional<IpFamily> present =
                candidates.node().firstInternalIps().stream().findFirst().map(IpAddress::family);
        Comparator<Candidate> preferred = Comparator.comparingInt((Candidate winner) ->
                        Setting.rank(candidates.settings().sortOrder(), range -> range.contains(winner.ip())))
                .thenComparing(winner -> !present.equals(Optional.of(winner.family())));
        IpFamily first = eligibility.declaration().families().stream()
                .findFirst()
                .or(() -> candidates
                        .families()
                        .flatMap(listed -> listed.value().stream().findFirst()))
                .or(() -> winners.stream().min(preferred).map(Candidate::family))
                .orElse(IpFamily.IPV4);
        return List.of(first, first.other());
    }

    /** With {@code secondary-addresses = keep}, every other eligible address follows the chosen ones. */
    private static Map<Candidate, Reason> withReasons(
            List<Candidate> chosen, Eligibility eligibility, Ranking ranking) {
        Map<Candidate, Reason> published = new LinkedHashMap<>();
        chosen.forEach(winner -> published.put(winner, whyChosen(winner, eligibility, ranking)));
        eligibility
                .candidates()
                .settings()
                .keepSecondary()
                .ifPresent(keep -> chosen.stream()
                        .flatMap(winner -> eligible(winner.family(), eligibility)
                                .sorted(ranking.orderByCloudAndSettings().thenComparing(Candidate.TIE_BREAK)))
                        .forEach(each -> published.putIfAbsent(
                                each, Reason.of(Rule.KEPT, "secondary-addresses = keep", keep.origin()))));
        return published;
    }

    private static Reason whyChosen(Candidate winner, Eligibility eligibility, Ranking ranking) {
        if (eligibility.declaration().internal().contains(winner)) {
            return eligibility.declaration().reasonFor(winner.ip());
        }
        return eligible(winner.family(), eligibility)
                .filter(each -> !each.equals(winner))
                .min(ranking.order())
                .map(runnerUp -> ranking.explain(Rule.RANKED_FIRST, "it", winner, runnerUp))
                .or(() -> eligibility
                        .selections()
                        .apply(winner.family())
                        .matcher()
                        .why(winner.nic(), winner.ip()))
                .orElseGet(() -> Reason.of(Rule.RANKED_FIRST, "the only eligible " + winner.family() + " address"));
    }
}
