package io.nodeaddr.core.policy;

import static io.nodeaddr.core.model.AddressType.EXTERNAL_IP;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Rule 5: a verdict on every address that is not an InternalIP, with the ExternalIPs among them in order. */
final class ExternalChoice {
    private final List<Candidate> candidates;
    private final Filters filters;
    private final Declaration declaration;
    private final InternalChoice internal;
    private final List<IpAddress> present;
    private final Map<List<Object>, Candidate> primaries = new HashMap<>();

    ExternalChoice(
            NodeState node,
            List<Candidate> candidates,
            Filters filters,
            Ranking ranking,
            Declaration declaration,
            InternalChoice internal) {
        this.candidates = candidates;
        this.filters = filters;
        this.declaration = declaration;
        this.internal = internal;
        this.present = node.ips(EXTERNAL_IP);

        Comparator<Candidate> primaryFirst = Comparator.comparing((Candidate each) -> !internal.isChosen(each))
                .thenComparing(each -> !declaration.external().contains(each.ip()))
                .thenComparing(each -> filters.neverPublished(each.ip()).isPresent())
                .thenComparing(ranking.orderByCloudAndSettings())
                .thenComparing(each -> !isBehindAnExternalIp(each))
                .thenComparing(Candidate.TIE_BREAK);
        for (Candidate each : candidates) {
            if (!each.isRouted()) {
                primaries.merge(slot(each), each, (one, other) -> primaryFirst.compare(one, other) <= 0 ? one : other);
            }
        }
    }

    List<Verdict> verdicts(List<IpAddress> accessAddresses) {
        List<Verdict> verdicts = new ArrayList<>();
        accessAddresses.forEach(ip -> verdicts.add(judgeAccessAddress(ip)));
        List<Candidate> inNicOrder = new ArrayList<>(candidates);
        inNicOrder.sort(Comparator.comparing(Candidate::nic, Candidate.NIC_ORDER)
                .thenComparingInt(each -> internal.familyOrder().indexOf(each.family()))
                .thenComparing(each -> !internal.isChosen(each))
                .thenComparing(Candidate::isMarkedSecondary));
        for (Candidate each : inNicOrder) {
            if (!internal.published().containsKey(each)
                    && !declaration.externalOffTheNics().contains(each)) {
                verdicts.add(unlessDeclared(judge(each)));
            }
            each.publicAddresses().forEach(translated -> verdicts.add(unlessDeclared(judge(each, translated))));
        }
        for (Candidate each : declaration.externalOffTheNics()) {
            Reason reason = declaration.reasonFor(each.ip());
            verdicts.add(each.dropped(reason).published(EXTERNAL_IP, reason));
        }
        verdicts.sort(Comparator.comparingInt(this::placeInDeclaration)
                .thenComparingInt(verdict -> Filters.rank(
                        filters.settings().sortOrder(),
                        cidr -> cidr.contains(verdict.range().network()))));
        return verdicts;
    }

    private Verdict judge(Candidate candidate) {
        if (candidate.isRouted()) {
            return candidate.dropped(Reason.of(Rule.NOT_DECLARED, "routed to the NIC, and not declared"));
        }
        Optional<Reason> unpublishable = internal.unpublishable(candidate.ip(), candidate.nic());
        Optional<Reason> external = whyExternal(candidate.nic());
        if (unpublishable.isPresent() || external.isEmpty()) {
            return candidate.dropped(unpublishable.orElseGet(() -> internal.whyNot(candidate)));
        }
        Verdict secondary = candidate.dropped(Reason.of(Rule.SECONDARY, "a secondary address of its NIC"));
        return isPrimary(candidate) ? secondary.published(EXTERNAL_IP, external.get()) : secondary;
    }

    private Verdict judge(Candidate boundTo, Nic.PublicAddress translated) {
        Optional<Reason> unpublishable = internal.unpublishable(translated.ip(), boundTo.nic());
        if (unpublishable.isPresent()) {
            return boundTo.dropped(translated, unpublishable.get());
        }
        Verdict dropped = boundTo.dropped(
                translated,
                isPrimary(boundTo)
                        ? Reason.of(
                                Rule.UNLISTED,
                                "bound to " + boundTo.ip() + ", and not the instance's own public address")
                        : Reason.of(Rule.SECONDARY, "bound to the secondary address " + boundTo.ip()));
        boolean isKept = filters.settings().keepSecondary().isPresent()
                && internal.published().containsKey(boundTo);
        return isKept || (translated.listed() && isPrimary(boundTo))
                ? dropped.published(EXTERNAL_IP, Reason.of(Rule.PUBLIC, "public address of " + boundTo.ip()))
                : dropped;
    }

    /** The free text must not bring back an address that is dropped for being secondary or on the wrong network. */
    private Verdict judgeAccessAddress(IpAddress ip) {
        Reason listed = Reason.of(Rule.PUBLIC, "the instance's access address");
        Verdict verdict = new Verdict(
                Cidr.host(ip), Verdict.Source.FREE_TEXT, Optional.empty(), false, Optional.of(EXTERNAL_IP), listed);
        Optional<Reason> unwanted = candidates.stream()
                .filter(each -> !each.isRouted())
                .filter(each -> each.ip().equals(ip)
                        ? !isPrimary(each)
                                || (filters.leaveOut(each.nic())
                                        && whyExternal(each.nic()).isEmpty())
                        : each.isTranslatedFrom(ip) && !isPrimary(each))
                .findFirst()
                .map(each -> Reason.of(Rule.SECONDARY, "repeats an address that is not a selected NIC's primary one"));
        return unlessDeclared(filters.neverPublished(ip)
                .or(() -> internal.ofOtherFamily(ip))
                .or(() -> unwanted)
                .map(verdict::dropped)
                .orElse(verdict));
    }

    private Verdict unlessDeclared(Verdict verdict) {
        boolean declared = verdict.source() != Verdict.Source.ROUTED
                && declaration.external().contains(verdict.range().network());
        return declared
                ? verdict.published(
                        EXTERNAL_IP, declaration.reasonFor(verdict.range().network()))
                : verdict;
    }

    private int placeInDeclaration(Verdict verdict) {
        int place = declaration.external().indexOf(verdict.range().network());
        return place < 0 ? Integer.MAX_VALUE : place;
    }

    /** Why the NIC's own addresses are ExternalIPs, if they are. */
    private Optional<Reason> whyExternal(Nic nic) {
        return filters.publicNetworkOf(nic)
                .map(name -> Reason.of(Rule.PUBLIC, "on public network " + Text.quote(name.value()), name.origin()))
                .or(() -> filters.settings()
                        .otherNetworksExternal()
                        .filter(setting -> filters.leaveOut(nic) && !holdsInternalIp(nic))
                        .map(setting -> Reason.of(Rule.PUBLIC, "other-networks = external", setting.origin())));
    }

    private boolean holdsInternalIp(Nic nic) {
        return internal.published().keySet().stream()
                .anyMatch(each -> each.nic().equals(nic));
    }

    /** Where nothing marks a primary address, this keeps a new and lower one from displacing a floating IP. */
    private boolean isBehindAnExternalIp(Candidate candidate) {
        // An address that two networks share says nothing about which NIC it was published for.
        boolean itself = present.contains(candidate.ip())
                && whyExternal(candidate.nic()).isPresent()
                && candidates.stream()
                                .filter(each -> each.ip().equals(candidate.ip()))
                                .count()
                        == 1;
        return itself
                || candidate.publicAddresses().stream()
                        .anyMatch(each -> each.listed()
                                && present.contains(each.ip())
                                && filters.neverPublished(each.ip()).isEmpty());
    }

    private boolean isPrimary(Candidate candidate) {
        return candidate.equals(primaries.get(slot(candidate)));
    }

    /** A NIC has one primary address for each family. */
    private static List<Object> slot(Candidate candidate) {
        return List.of(candidate.nic().id(), candidate.family());
    }
}
