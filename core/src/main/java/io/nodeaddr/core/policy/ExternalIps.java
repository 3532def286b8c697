package io.nodeaddr.core.policy;

import static io.nodeaddr.core.model.AddressType.EXTERNAL_IP;

import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Rule 5: a verdict on every address that is not an InternalIP, with the ExternalIPs among them in order. */
record ExternalIps(
        Candidates candidates,
        Eligibility eligibility,
        Declaration declaration,
        InternalIps internal,
        Set<Candidate> primaries) {
    static List<Verdict> judge(InternalIps internal) {
        Eligibility eligibility = internal.eligibility();
        Candidates candidates = eligibility.candidates();
        return new ExternalIps(
                        candidates,
                        eligibility,
                        eligibility.declaration(),
                        internal,
                        new PrimaryAddresses(candidates, internal).all())
                .verdicts();
    }

    private List<Verdict> verdicts() {
        List<Verdict> verdicts = new ArrayList<>();
        candidates.instance().accessAddresses().forEach(ip -> verdicts.add(judgeAccessAddress(ip)));
        List<Candidate> offTheNics = declaration.externalOffTheNics();
        Map<Candidate, Reason> selected = selected();
        for (Candidate each : inNicOrder()) {
            if (!internal.published().containsKey(each) && !offTheNics.contains(each)) {
                Verdict verdict = judge(each);
                verdicts.add(selected.containsKey(each) ? verdict.published(EXTERNAL_IP, selected.get(each)) : verdict);
            }
            each.publicAddresses().forEach(translated -> verdicts.add(judge(each, translated)));
        }
        for (Candidate each : offTheNics) {
            Reason reason = declaration.reasonFor(each.ip());
            verdicts.add(each.dropped(reason).published(EXTERNAL_IP, reason));
        }
        List<IpAddress> declared = declaration.external();
        return verdicts.stream()
                .map(this::unlessExcluded)
                .sorted(Comparator.comparingInt((Verdict verdict) ->
                                declared.contains(verdict.ip()) ? declared.indexOf(verdict.ip()) : declared.size())
                        .thenComparingInt(verdict ->
                                Setting.rank(candidates.settings().sortOrder(), range -> range.contains(verdict.ip()))))
                .toList();
    }

    private List<Candidate> inNicOrder() {
        return candidates.all().stream()
                .sorted(Comparator.comparing(Candidate::nic, Candidate.NIC_ORDER)
                        .thenComparingInt(each -> internal.familyOrder().indexOf(each.family()))
                        .thenComparing(each -> !internal.isFirst(each))
                        .thenComparing(Candidate::isMarkedSecondary))
                .toList();
    }

    /** One address of each family that the selector for ExternalIPs matches, unless one of its matches is published anyway. */
    private Map<Candidate, Reason> selected() {
        Map<Candidate, Reason> selected = new HashMap<>();
        for (IpFamily family : IpFamily.values()) {
            Selection selection = eligibility.selections().apply(family);
            if (selection.external().stream()
                    .noneMatch(each -> !internal.published().containsKey(each)
                            && judge(each).publishedAs().isPresent())) {
                best(selection)
                        .ifPresent(best ->
                                selected.put(best, selection.whyExternal().orElseThrow()));
            }
        }
        return selected;
    }

    /** Where the selector matches the InternalIP too, the other addresses of its NIC are virtual IPs and egress addresses. */
    private Optional<Candidate> best(Selection selection) {
        Collection<Candidate> matched = selection.isFallback() ? candidates.all() : selection.external();
        return selection.external().stream()
                .filter(each ->
                        eligibility.whyUnpublishable(each.ip(), each.nic()).isEmpty())
                .min(Comparator.comparing((Candidate each) -> !each.isListedAs(EXTERNAL_IP, candidates.node()))
                        .thenComparing(internal.ranking().orderByCloudAndSettings())
                        .thenComparing(Candidate.TIE_BREAK))
                .filter(best -> matched.stream()
                        .noneMatch(each ->
                                each.family() == best.family() && internal.isFirst(each) && each.sharesNicWith(best)));
    }

    private Verdict judge(Candidate candidate) {
        if (candidate.isRouted()) {
            return candidate.dropped(internal.whyNot(candidate));
        }
        Optional<Reason> unpublishable = eligibility.whyUnpublishable(candidate.ip(), candidate.nic());
        Optional<Reason> external = internal.whyExternal(candidate.nic());
        if (unpublishable.isPresent() || external.isEmpty()) {
            return unlessDeclared(candidate.dropped(unpublishable.orElseGet(() -> internal.whyNot(candidate))));
        }
        Verdict secondary = candidate.dropped(Reason.of(Rule.SECONDARY, "a secondary address of its NIC"));
        return unlessDeclared(
                primaries.contains(candidate) ? secondary.published(EXTERNAL_IP, external.get()) : secondary);
    }

    private Verdict judge(Candidate boundTo, Nic.PublicAddress translated) {
        Optional<Reason> unpublishable = eligibility.whyUnpublishable(translated.ip(), boundTo.nic());
        boolean isPrimary = primaries.contains(boundTo);
        boolean isKept = candidates.settings().keepSecondary().isPresent()
                && internal.published().containsKey(boundTo);
        Verdict dropped = boundTo.dropped(
                translated,
                unpublishable.orElseGet(() -> isPrimary
                        ? Reason.of(
                                Rule.UNLISTED,
                                "bound to " + boundTo.ip() + ", and not the instance's own public address")
                        : Reason.of(Rule.SECONDARY, "bound to the secondary address " + boundTo.ip())));
        return unlessDeclared(
                unpublishable.isEmpty() && (isKept || (translated.listed() && isPrimary))
                        ? dropped.published(EXTERNAL_IP, Reason.of(Rule.PUBLIC, "public address of " + boundTo.ip()))
                        : dropped);
    }

    /** The free text must not bring back an address that is dropped for being secondary or on the wrong network. */
    private Verdict judgeAccessAddress(IpAddress ip) {
        Reason listed = Reason.of(Rule.PUBLIC, "the instance's access address");
        Verdict verdict = new Verdict(
                Cidr.host(ip), Verdict.Source.FREE_TEXT, Optional.empty(), false, Optional.of(EXTERNAL_IP), listed);
        Optional<Reason> unwanted = candidates.all().stream()
                .filter(each -> !each.isRouted())
                .filter(each -> each.ip().equals(ip)
                        ? !primaries.contains(each)
                                || (candidates.wanted().leavesOut(each.nic())
                                        && internal.whyExternal(each.nic()).isEmpty())
                        : each.isTranslatedFrom(ip) && !primaries.contains(each))
                .findFirst()
                .map(each -> Reason.of(Rule.SECONDARY, "repeats an address that is not a selected NIC's primary one"));
        return unlessDeclared(candidates
                .neverPublished(ip)
                .or(() -> eligibility.ofOtherFamily(ip))
                .or(() -> unwanted)
                .map(verdict::dropped)
                .orElse(verdict));
    }

    private Verdict unlessDeclared(Verdict verdict) {
        return declaration
                .find(verdict.ip())
                .filter(declared -> declared.type() == EXTERNAL_IP)
                .map(declared -> verdict.published(EXTERNAL_IP, declared.reason()))
                .orElse(verdict);
    }

    private Verdict unlessExcluded(Verdict verdict) {
        return verdict.publishedAs()
                .flatMap(type -> candidates.neverPublishedAs(type, verdict.ip()))
                .map(verdict::dropped)
                .orElse(verdict);
    }
}
