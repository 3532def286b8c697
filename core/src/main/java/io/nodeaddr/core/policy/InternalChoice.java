package io.nodeaddr.core.policy;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Rules 3 and 4: the InternalIP of each family, and the order of the families. */
final class InternalChoice {
    private static final List<IpFamily> BOTH = List.of(IpFamily.values());

    private final List<Candidate> candidates;
    private final Filters filters;
    private final Ranking ranking;
    private final Declaration declaration;
    private final StepChoice steps;
    private final Optional<Setting<List<IpFamily>>> allowedFamilies;
    private final Map<IpFamily, Candidate> winners = new EnumMap<>(IpFamily.class);
    private final List<IpFamily> familyOrder;
    private final Map<Candidate, Reason> published = new LinkedHashMap<>();

    InternalChoice(
            NodeState node,
            List<Candidate> candidates,
            Filters filters,
            Ranking ranking,
            Declaration declaration,
            StepChoice steps) {
        this.steps = steps;
        this.candidates = candidates;
        this.filters = filters;
        this.ranking = ranking;
        this.declaration = declaration;
        this.allowedFamilies = declaration.internal().isEmpty()
                ? filters.settings().families()
                : Optional.of(new Setting<>(declaration.families(), declaration.origin()));

        // A family that internal-cidr does not name follows the other to its NIC, so that one is settled first.
        IpFamily leader = filters.cidrsName(IpFamily.IPV4) ? IpFamily.IPV4 : IpFamily.IPV6;
        declaration.internal().forEach(declared -> winners.put(declared.family(), declared));
        for (IpFamily family : List.of(leader, leader.other())) {
            selected(family).min(ranking.order()).ifPresent(best -> winners.putIfAbsent(family, best));
        }
        this.familyOrder = orderFamilies(node);
        chosen().forEach(winner -> published.put(winner, whyChosen(winner)));
        filters.settings().keepSecondary().ifPresent(this::keepTheRest);
    }

    /** The InternalIPs in order, each with its reason. */
    Map<Candidate, Reason> published() {
        return published;
    }

    /** Both families, whether published or not. */
    List<IpFamily> familyOrder() {
        return familyOrder;
    }

    boolean isChosen(Candidate candidate) {
        return candidate.equals(winners.get(candidate.family())) && published.containsKey(candidate);
    }

    /** Whether the selectors are all that keeps the Node from having an InternalIP. */
    boolean hasPrivateAddress() {
        return candidates.stream()
                .anyMatch(each -> isPrivate(each) && ofOtherFamily(each.ip()).isEmpty());
    }

    /** Whether external-ip takes an address that could have been the InternalIP. */
    boolean losesToExternalIp() {
        return candidates.stream()
                .anyMatch(each -> isPrivate(each)
                        && unselected(each).isEmpty()
                        && declaredExternal(each).isPresent());
    }

    /** Rules 1 and 4: why an address on this NIC is published under no type. */
    Optional<Reason> unpublishable(IpAddress ip, Nic nic) {
        return filters.neverPublished(ip).or(() -> forPods(nic)).or(() -> ofOtherFamily(ip));
    }

    Optional<Reason> ofOtherFamily(IpAddress ip) {
        return allowedFamilies
                .filter(allowed -> !allowed.value().contains(ip.family()))
                .map(allowed -> Reason.of(
                        Rule.OTHER_FAMILY, "only " + Text.list(allowed.value()) + " is published", allowed.origin()));
    }

    /** Why a publishable address on a private NIC is no InternalIP. */
    Reason whyNot(Candidate candidate) {
        return steps.rulesOut(candidate)
                .or(() -> unselected(candidate))
                .or(() -> declaredExternal(candidate))
                .orElseGet(() -> {
                    Candidate winner = winners.getOrDefault(candidate.family(), candidate);
                    return declaration.internal().contains(winner)
                            ? Reason.of(Rule.OUTRANKED, winner.ip() + " is declared", declaration.origin())
                            : ranking.explain(Rule.OUTRANKED, winner.ip().toString(), winner, candidate);
                });
    }

    private Optional<Reason> forPods(Nic nic) {
        boolean counts = nic.kind() != Nic.Kind.POD
                || declaration.internal().stream().anyMatch(each -> each.nic().equals(nic));
        return counts ? Optional.empty() : Optional.of(Reason.of(Rule.POD_NIC, "a CNI attached this NIC for pods"));
    }

    private Optional<Reason> declaredExternal(Candidate candidate) {
        return declaration.keepsFromInternal(candidate)
                ? Optional.of(Reason.of(
                        Rule.SECONDARY,
                        "a secondary address beside a declared ExternalIP",
                        Origin.of(NodeState.EXTERNAL_IP)))
                : Optional.empty();
    }

    private boolean isPrivate(Candidate candidate) {
        return !candidate.isRouted()
                && filters.neverPublished(candidate.ip()).isEmpty()
                && forPods(candidate.nic()).isEmpty()
                && steps.rulesOut(candidate).isEmpty()
                && filters.publicNetworkOf(candidate.nic()).isEmpty();
    }

    private Optional<Reason> unselected(Candidate candidate) {
        return filters.onOtherNetwork(candidate.nic())
                .or(() -> filters.outsideCidrs(candidate.ip()))
                .or(() -> offTheLeadersNic(candidate));
    }

    private Optional<Reason> offTheLeadersNic(Candidate candidate) {
        if (filters.cidrs().isEmpty() || filters.cidrsName(candidate.family())) {
            return Optional.empty();
        }
        IpFamily leader = candidate.family().other();
        Candidate followed = winners.get(leader);
        return followed != null && followed.sharesNicWith(candidate)
                ? Optional.empty()
                : Optional.of(Reason.of(
                        Rule.OUTSIDE_CIDR,
                        "not on the NIC that the " + leader + " ranges select",
                        filters.cidrs().get(0).origin()));
    }

    private Stream<Candidate> selected(IpFamily family) {
        return candidates.stream()
                .filter(each -> each.family() == family
                        && isPrivate(each)
                        && unselected(each).isEmpty()
                        && declaredExternal(each).isEmpty());
    }

    private List<Candidate> chosen() {
        return familyOrder.stream()
                .flatMap(family -> Stream.ofNullable(winners.get(family)))
                .filter(winner -> ofOtherFamily(winner.ip()).isEmpty())
                .toList();
    }

    private List<IpFamily> orderFamilies(NodeState node) {
        List<IpFamily> order = new ArrayList<>(declaration.families());
        filters.settings().families().ifPresent(listed -> order.addAll(listed.value()));
        Optional<IpFamily> present =
                node.ips(AddressType.INTERNAL_IP).stream().findFirst().map(IpAddress::family);
        winners.values().stream()
                .sorted(Comparator.comparingInt((Candidate winner) ->
                                Filters.rank(filters.settings().sortOrder(), cidr -> cidr.contains(winner.ip())))
                        .thenComparing(winner -> !present.equals(Optional.of(winner.family()))))
                .forEach(winner -> order.add(winner.family()));
        order.addAll(BOTH);
        return List.of(order.get(0), order.get(0).other());
    }

    private Reason whyChosen(Candidate winner) {
        if (declaration.internal().contains(winner)) {
            return declaration.reasonFor(winner.ip());
        }
        return selected(winner.family())
                .filter(each -> !each.equals(winner))
                .min(ranking.order())
                .map(runnerUp -> ranking.explain(Rule.RANKED_FIRST, "it", winner, runnerUp))
                .orElseGet(() -> whyAlone(winner));
    }

    private Reason whyAlone(Candidate winner) {
        return Filters.first(filters.networks(), winner.nic().network()::isCalled)
                .map(name -> Reason.of(Rule.RANKED_FIRST, "on network " + Text.quote(name.value()), name.origin()))
                .or(() -> Filters.first(filters.cidrs(), cidr -> cidr.contains(winner.ip()))
                        .map(cidr -> Reason.of(Rule.RANKED_FIRST, "in " + cidr.value(), cidr.origin())))
                .or(() -> steps.selects(winner))
                .orElseGet(() -> Reason.of(Rule.RANKED_FIRST, "the only eligible " + winner.family() + " address"));
    }

    private void keepTheRest(Setting<?> keep) {
        Reason kept = Reason.of(Rule.KEPT, "secondary-addresses = keep", keep.origin());
        for (Candidate winner : chosen()) {
            selected(winner.family())
                    .sorted(ranking.orderByCloudAndSettings().thenComparing(Candidate.TIE_BREAK))
                    .forEach(each -> published.putIfAbsent(each, kept));
        }
    }
}
