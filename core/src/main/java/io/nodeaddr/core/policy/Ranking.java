package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.GuestReport;
import io.nodeaddr.core.model.HostReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Rule 3's order among the addresses of one family. The first criterion on which two differ settles it, and says why. */
final class Ranking {
    private final List<Criterion> criteria;

    private Ranking(List<Criterion> criteria) {
        this.criteria = criteria;
    }

    static Ranking of(Candidates candidates) {
        NodeState node = candidates.node();
        Instance instance = candidates.instance();
        List<IpAddress> present = node.firstInternalIps();
        Predicate<Candidate> isFirstNow = candidate -> present.contains(candidate.ip());
        List<IpAddress> gone =
                present.stream().filter(ip -> instance.nicWith(ip).isEmpty()).toList();
        List<IpAddress> statics =
                instance.guestReport().map(GuestReport::staticAddresses).orElse(List.of());
        boolean indexed = instance.nicsAreIndexed();
        boolean sticks = !indexed && !node.uninitialized();
        boolean reported = instance.guestReport().isPresent();
        String hasIt = "is the Node's address now";
        String notVirtual = "is not a virtual IP";
        Set<Candidate> virtual = virtualIps(candidates);
        List<Criterion> criteria = new ArrayList<>(List.of(
                listed(
                        "is in an earlier internal-cidr",
                        candidates.wanted().ranges(),
                        (cidr, each) -> cidr.contains(each.ip())),
                listed(
                        "is earlier in address-sort-order",
                        candidates.settings().sortOrder(),
                        (cidr, each) -> cidr.contains(each.ip())),
                // A DHCPv6 lease looks like a virtual IP, so among IPv6 addresses the Node's present one comes first.
                prefers(notVirtual, each -> each.family() == IpFamily.IPV6 || !virtual.contains(each)),
                prefers(hasIt, each -> sticks && isFirstNow.test(each)).readingTheNode(),
                prefers(notVirtual, each -> !virtual.contains(each)),
                prefers(
                                "is in the subnet of the address that the Node lost",
                                each -> sticks
                                        && gone.stream()
                                                .anyMatch(ip -> each.subnet().contains(ip)))
                        .readingTheNode(),
                listed(
                        "is on an earlier internal-network-name",
                        candidates.wanted().networks(),
                        (name, each) -> each.nic().network().isCalled(name))));
        instance.hostReport().ifPresent(host -> {
            host.towardsApiServer().forEach(place -> criteria.add(prefers(place)));
            criteria.add(prefers("is the earlier answer", isFirstNow).readingTheNode());
            host.byDefaultRoute().forEach(place -> criteria.add(prefers(place)));
        });
        criteria.addAll(List.of(
                prefers(
                        reported ? "does not look like a VIP" : "is a primary address",
                        each -> !each.isMarkedSecondary()),
                prefers("is configured as static", each -> statics.contains(each.ip())),
                lowest("is earlier among the static addresses", each -> statics.indexOf(each.ip())),
                lowest(
                        instance.hostReport().isPresent()
                                ? "is on an earlier device"
                                : "is on a NIC with a lower index",
                        each -> indexed ? each.nic().position() : 0),
                prefers(node.uninitialized() ? "is what the kubelet guessed" : hasIt, isFirstNow)
                        .readingTheNode(),
                prefers("is on a plain NIC", each -> each.nic().kind() == Nic.Kind.PLAIN),
                prefers("is on a NIC that is up", each -> each.nic().up()),
                lowest(meritOfPosition(instance), each -> each.nic().position())));
        return new Ranking(criteria);
    }

    /** Only a guest and a host tell the prefixes by which a virtual IP is known. */
    private static Set<Candidate> virtualIps(Candidates candidates) {
        Instance instance = candidates.instance();
        List<IpAddress> present = candidates.node().firstInternalIps();
        Predicate<Candidate> isVirtual = instance.hostReport()
                .<Predicate<Candidate>>map(host -> each -> host.virtual().contains(each.ip())
                        || (each.isVirtual() && !(each.family() == IpFamily.IPV6 && present.contains(each.ip()))))
                .orElse(each -> instance.guestReport().isPresent() && each.isVirtual());
        return candidates.all().stream().filter(isVirtual).collect(Collectors.toSet());
    }

    private static String meritOfPosition(Instance instance) {
        if (instance.isFromHostsFile()) {
            return "is on an earlier line";
        }
        return instance.guestReport().isPresent()
                ? "is on a NIC that is reported earlier"
                : "is on a NIC that was attached earlier";
    }

    /** Best first. */
    Comparator<Candidate> order() {
        return orderBy(criteria).thenComparing(Candidate.TIE_BREAK);
    }

    /**
     * The order without regard to the Node's InternalIPs, and without the final tie-break. Whatever is not the first
     * InternalIP is ranked by this, so that writing a Decision cannot change it.
     */
    Comparator<Candidate> orderByCloudAndSettings() {
        return orderBy(criteria.stream().filter(each -> !each.readsNode()).toList());
    }

    private static Comparator<Candidate> orderBy(List<Criterion> criteria) {
        return (one, other) -> {
            for (Criterion criterion : criteria) {
                int difference = criterion.compare(one, other);
                if (difference != 0) {
                    return difference;
                }
            }
            return 0;
        };
    }

    /** The reason of one of the two, with the winner as its subject: "10.0.0.5 is a primary address". */
    Reason explain(Rule rule, String subject, Candidate winner, Candidate loser) {
        for (Criterion criterion : criteria) {
            if (criterion.compare(winner, loser) != 0) {
                return new Reason(
                        rule,
                        subject + " " + criterion.merit(),
                        criterion.origin().apply(winner));
            }
        }
        return Reason.of(
                rule,
                subject
                        + (winner.placeInReport() == loser.placeInReport()
                                ? " is the lowest address"
                                : " is reported earlier"));
    }

    private static <T> Criterion listed(String merit, List<Setting<T>> list, BiPredicate<T, Candidate> matches) {
        return new Criterion(
                merit,
                each -> Setting.rank(list, value -> matches.test(value, each)),
                each -> Setting.first(list, value -> matches.test(value, each)).map(Setting::origin),
                false);
    }

    private static Criterion prefers(String merit, Predicate<Candidate> has) {
        return lowest(merit, each -> has.test(each) ? 0 : 1);
    }

    private static Criterion prefers(HostReport.Place place) {
        return prefers(place.description(), each -> place.addresses().contains(each.ip()));
    }

    private static Criterion lowest(String merit, ToIntFunction<Candidate> score) {
        return new Criterion(merit, score, each -> Optional.empty(), false);
    }

    private record Criterion(
            String merit,
            ToIntFunction<Candidate> score,
            Function<Candidate, Optional<Origin>> origin,
            boolean readsNode) {
        int compare(Candidate one, Candidate other) {
            return Integer.compare(score.applyAsInt(one), score.applyAsInt(other));
        }

        Criterion readingTheNode() {
            return new Criterion(merit, score, origin, true);
        }
    }
}
