package io.nodeaddr.core.policy;

import static io.nodeaddr.core.model.AddressType.EXTERNAL_IP;
import static io.nodeaddr.core.model.AddressType.INTERNAL_IP;
import static java.util.stream.Collectors.joining;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.GuestReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.model.Steps;
import io.nodeaddr.core.policy.Decision.Hold;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a cloud's own {@link Steps} make of one Node's addresses. With none set, they rule nothing out and add nothing. */
final class StepChoice {
    private final Steps steps;
    private final NodeState node;
    private final List<Candidate> candidates;
    private final Filters filters;
    private final Comparator<Candidate> order;
    private final Set<String> unnamedNics;
    private final Map<IpFamily, Step> internal = new EnumMap<>(IpFamily.class);
    private final Map<IpFamily, Step> external = new EnumMap<>(IpFamily.class);
    private final Set<IpFamily> unmatched = EnumSet.noneOf(IpFamily.class);

    StepChoice(NodeState node, Instance instance, List<Candidate> candidates, Filters filters, Ranking ranking) {
        this.steps = filters.settings().steps();
        this.node = node;
        this.candidates = candidates;
        this.filters = filters;
        this.order = ranking.orderByCloudAndSettings();
        this.unnamedNics = instance.guestReport().map(GuestReport::unnamedNics).orElse(Set.of());
        if (!steps.equals(Steps.NONE)) {
            Stream.of(IpFamily.values()).forEach(this::choose);
        }
    }

    /** Why the address is never of this type, whatever the Node declares. */
    Optional<Reason> bars(AddressType type, IpAddress ip) {
        return Filters.first(stepsFor(type).excluded(), cidr -> cidr.contains(ip))
                .map(cidr -> Reason.of(
                        Rule.EXCLUDED, "%s is excluded from %ss".formatted(cidr.value(), type), cidr.origin()));
    }

    /** Why the address is no InternalIP, unless it is declared. */
    Optional<Reason> rulesOut(Candidate candidate) {
        return bars(INTERNAL_IP, candidate.ip())
                .or(() -> Optional.ofNullable(internal.get(candidate.family()))
                        .filter(step -> !step.matches().contains(candidate))
                        .map(step -> Reason.of(step.rule(), "not " + step.where(), step.origin())));
    }

    /** The step that makes the address eligible as an InternalIP. */
    Optional<Reason> selects(Candidate candidate) {
        return Optional.ofNullable(internal.get(candidate.family()))
                .filter(step -> step.matches().contains(candidate))
                .map(step -> Reason.of(Rule.RANKED_FIRST, step.where(), step.origin()));
    }

    /** Whether the CCM would publish the address as an ExternalIP alone, even if it is the kubelet's --node-ip. */
    boolean isOnlyExternal(Candidate candidate) {
        Step step = external.get(candidate.family());
        return !areReplaced()
                && step != null
                && step.matches().contains(candidate)
                && selects(candidate).isEmpty();
    }

    /** Publishes one ExternalIP of each family where a step gives one, and drops those that are excluded. */
    void addExternalIps(List<Verdict> verdicts, InternalChoice chosen) {
        external.values()
                .forEach(step -> pick(step, verdicts, chosen)
                        .ifPresent(best -> verdicts.replaceAll(verdict -> isAbout(verdict, best)
                                        && verdict.publishedAs().isEmpty()
                                ? verdict.published(EXTERNAL_IP, Reason.of(Rule.PUBLIC, step.where(), step.origin()))
                                : verdict)));
        verdicts.replaceAll(verdict -> bars(EXTERNAL_IP, verdict.range().network())
                .filter(reason -> verdict.publishedAs().equals(Optional.of(EXTERNAL_IP)))
                .map(verdict::dropped)
                .orElse(verdict));
    }

    /** The CCM fails a Node that is on neither of two named networks. */
    Optional<Hold> problem(Instance instance) {
        List<Setting<String>> names = Stream.concat(
                        steps.internal().network().stream(), steps.external().network().stream())
                .toList();
        if (names.size() < 2
                || areReplaced()
                || instance.nics().stream().anyMatch(nic -> names.stream().anyMatch(name -> isOn(nic, name)))) {
            return Optional.empty();
        }
        return Optional.of(Hold.because(
                HoldReason.NO_MATCHING_NETWORK,
                "Instance %s is on neither %s. It has: %s. %s"
                        .formatted(
                                Text.printable(instance.id()),
                                names.stream()
                                        .map(name -> "network " + Text.quote(name.value()) + " (" + name.origin() + ")")
                                        .collect(joining(" nor ")),
                                Candidate.describe(candidates),
                                filters.adviceOnNoMatch())));
    }

    /** Says so if an InternalIP was chosen only because no step matched. */
    Optional<String> fallback(InternalChoice chosen) {
        List<Candidate> fallen = candidates.stream()
                .filter(each -> unmatched.contains(each.family()) && chosen.isChosen(each))
                .toList();
        return Stream.of(steps.internal(), steps.external())
                .flatMap(each -> Stream.concat(each.cidrs().stream(), each.network().stream()))
                .findFirst()
                .filter(first -> !fallen.isEmpty())
                .map(first ->
                        "No range or network name of the cloud's own keys (%s) selects an address of this family, so the Node has %s as its InternalIP. If that is not intended, correct those keys or the instance's NICs."
                                .formatted(first.origin(), Candidate.describe(fallen)));
    }

    private void choose(IpFamily family) {
        Optional<Step> inside = areReplaced() ? Optional.empty() : firstMatch(INTERNAL_IP, family);
        Optional<Step> outside = firstMatch(EXTERNAL_IP, family);
        inside.ifPresent(step -> internal.put(family, step));
        outside.ifPresent(step -> external.put(family, step));
        if (areReplaced() || inside.isPresent()) {
            return;
        }
        if (outside.isPresent()) {
            internal.put(
                    family,
                    new Step(
                            List.of(),
                            Rule.OUTSIDE_CIDR,
                            "selected, while an ExternalIP is",
                            outside.get().origin()));
        } else {
            unmatched.add(family);
            leftByExclusions(family).ifPresent(step -> external.put(family, step));
        }
    }

    private Optional<Step> firstMatch(AddressType type, IpFamily family) {
        List<Candidate> eligible = eligible(type, family).toList();
        Stream<Step> byRange = stepsFor(type).cidrs().stream()
                .map(cidr -> new Step(
                        eligible.stream()
                                .filter(each -> cidr.value().contains(each.ip()))
                                .toList(),
                        Rule.OUTSIDE_CIDR,
                        "in " + cidr.value(),
                        cidr.origin()));
        Stream<Step> byName = stepsFor(type).network().stream()
                .map(name -> new Step(
                        eligible.stream()
                                .filter(each -> isOn(each.nic(), name) && nameCounts(each, type))
                                .toList(),
                        Rule.OTHER_NETWORK,
                        "on network " + Text.quote(name.value()),
                        name.origin()));
        return Stream.concat(byRange, byName)
                .filter(step -> !step.matches().isEmpty())
                .findFirst();
    }

    /** With no match, each type takes its first address. Only an exclusion can put those on two NICs. */
    private Optional<Step> leftByExclusions(IpFamily family) {
        Comparator<Candidate> first = order.thenComparing(Candidate.TIE_BREAK);
        Optional<Candidate> inside = eligible(INTERNAL_IP, family).min(first);
        return eligible(EXTERNAL_IP, family)
                .min(first)
                .filter(outside -> inside.isPresent() && !outside.sharesNicWith(inside.get()))
                .flatMap(outside -> bars(INTERNAL_IP, outside.ip())
                        .or(() -> bars(EXTERNAL_IP, inside.orElseThrow().ip()))
                        .flatMap(Reason::origin)
                        .map(origin -> new Step(
                                eligible(EXTERNAL_IP, family)
                                        .filter(outside::sharesNicWith)
                                        .toList(),
                                Rule.PUBLIC,
                                "the first address that may be an ExternalIP",
                                origin)));
    }

    private Stream<Candidate> eligible(AddressType type, IpFamily family) {
        return candidates.stream()
                .filter(each -> each.family() == family && !each.isRouted())
                .filter(each -> filters.neverPublished(each.ip()).isEmpty()
                        && bars(type, each.ip()).isEmpty())
                .filter(each -> type == EXTERNAL_IP
                        || filters.publicNetworkOf(each.nic()).isEmpty());
    }

    /** The CCM never saw a name that the report lacks, so such a name changes nothing on a Node that works. */
    private boolean nameCounts(Candidate candidate, AddressType type) {
        List<IpAddress> internalIps = node.ips(INTERNAL_IP);
        boolean works = !node.uninitialized()
                && eligible(INTERNAL_IP, candidate.family()).anyMatch(each -> internalIps.contains(each.ip()));
        return !unnamedNics.contains(candidate.nic().id())
                || !works
                || candidates.stream().anyMatch(each -> each.sharesNicWith(candidate) && has(type, each));
    }

    /** Where a step matches the InternalIP too, the other addresses of its NIC are VIPs and egress addresses. */
    private Optional<Candidate> pick(Step step, List<Verdict> verdicts, InternalChoice chosen) {
        boolean hasOne = verdicts.stream()
                .anyMatch(verdict -> verdict.publishedAs().equals(Optional.of(EXTERNAL_IP))
                        && step.matches().stream().anyMatch(each -> isAbout(verdict, each)));
        return step.matches().stream()
                .filter(each ->
                        !hasOne && chosen.unpublishable(each.ip(), each.nic()).isEmpty())
                .min(Comparator.comparing((Candidate each) -> !has(EXTERNAL_IP, each))
                        .thenComparing(order)
                        .thenComparing(Candidate.TIE_BREAK))
                .filter(best -> (unmatched.contains(best.family()) ? candidates : step.matches())
                        .stream()
                                .noneMatch(each -> each.family() == best.family()
                                        && chosen.isChosen(each)
                                        && each.sharesNicWith(best)));
    }

    /** An ExternalIP that only repeats an InternalIP does not count. */
    private boolean has(AddressType type, Candidate candidate) {
        boolean isInternal = node.ips(INTERNAL_IP).contains(candidate.ip());
        return type == INTERNAL_IP
                ? isInternal
                : !isInternal && node.ips(EXTERNAL_IP).contains(candidate.ip());
    }

    private boolean areReplaced() {
        return !filters.networks().isEmpty() || !filters.cidrs().isEmpty();
    }

    private Steps.ForType stepsFor(AddressType type) {
        return type == INTERNAL_IP ? steps.internal() : steps.external();
    }

    private static boolean isAbout(Verdict verdict, Candidate candidate) {
        return verdict.isAbout(candidate.ip()) && verdict.nic().equals(Optional.of(candidate.nic()));
    }

    private static boolean isOn(Nic nic, Setting<String> network) {
        return nic.network().names().stream().anyMatch(network.value()::equalsIgnoreCase);
    }

    /**
     * One step, and the addresses that it selects.
     *
     * @param rule by which it drops the others
     */
    private record Step(List<Candidate> matches, Rule rule, String where, Origin origin) {}
}
