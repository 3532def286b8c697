package io.nodeaddr.core.policy;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Subnet;
import io.nodeaddr.core.policy.Verdict.Source;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** An address on a NIC, or a range routed to one. Compared by identity, since two NICs can have the same address. */
final class Candidate {
    static final Comparator<Nic> NIC_ORDER =
            Comparator.comparingInt(Nic::position).thenComparing(Nic::id);
    /** The order of a report where there is one, and else the lowest address. */
    static final Comparator<Candidate> TIE_BREAK =
            Comparator.comparingInt(Candidate::placeInReport).thenComparing(Candidate::ip);

    private static final Comparator<Candidate> ORDER = Comparator.comparing(Candidate::nic, NIC_ORDER)
            .thenComparing(Candidate::isRouted)
            .thenComparing(Candidate::ip)
            .thenComparingInt(candidate -> candidate.range.prefixLength());

    private static final Nic NO_NIC =
            new Nic("", Integer.MAX_VALUE, Network.named(), Nic.Kind.PLAIN, true, List.of(), List.of());

    private final Nic nic;
    private final Cidr range;
    private final Source source;
    private final Nic.Mark mark;
    private final int placeInReport;
    private final List<Nic.PublicAddress> publicAddresses;

    private Candidate(
            Nic nic,
            Cidr range,
            Source source,
            Nic.Mark mark,
            int placeInReport,
            List<Nic.PublicAddress> publicAddresses) {
        this.nic = nic;
        this.range = range;
        this.source = source;
        this.mark = mark;
        this.placeInReport = placeInReport;
        this.publicAddresses = publicAddresses;
    }

    /** In an order that does not depend on the order of the cloud's reply. */
    static List<Candidate> allOf(Instance instance) {
        List<Candidate> all = new ArrayList<>();
        for (Nic nic : instance.nics()) {
            for (Nic.Address address : nic.addresses()) {
                List<Nic.PublicAddress> publicAddresses = new ArrayList<>(address.publicAddresses());
                publicAddresses.sort(Comparator.comparing(Nic.PublicAddress::ip));
                int place = instance.report().isPresent() ? all.size() : 0;
                all.add(new Candidate(
                        nic, Cidr.host(address.ip()), Source.NIC, address.mark(), place, publicAddresses));
            }
            nic.routed()
                    .forEach(range ->
                            all.add(new Candidate(nic, range, Source.ROUTED, Nic.Mark.UNMARKED, 0, List.of())));
        }
        all.sort(ORDER);
        return all;
    }

    /** An address that the cloud does not know. It is on no network, and shares a NIC with none of the instance's. */
    static Candidate declared(IpAddress ip) {
        return new Candidate(NO_NIC, Cidr.host(ip), Source.DECLARED, Nic.Mark.UNMARKED, 0, List.of());
    }

    Nic nic() {
        return nic;
    }

    boolean sharesNicWith(Candidate other) {
        return nic.id().equals(other.nic.id());
    }

    Cidr range() {
        return range;
    }

    IpAddress ip() {
        return range.network();
    }

    IpFamily family() {
        return range.family();
    }

    boolean isRouted() {
        return source == Source.ROUTED;
    }

    boolean isKnownToTheCloud() {
        return source != Source.DECLARED;
    }

    boolean isMarkedSecondary() {
        return mark == Nic.Mark.SECONDARY;
    }

    /** Whether it is a single-host address beside a wider one of its subnet on one NIC. */
    boolean isVirtual() {
        return subnet().isSingleHost()
                && nic.addresses().stream().anyMatch(other -> other.subnet().contains(ip()));
    }

    Subnet subnet() {
        return nic.address(ip()).map(Nic.Address::subnet).orElse(Subnet.UNKNOWN);
    }

    /** The same for all, unless the instance comes with a report. */
    int placeInReport() {
        return placeInReport;
    }

    List<Nic.PublicAddress> publicAddresses() {
        return publicAddresses;
    }

    boolean isTranslatedFrom(IpAddress publicAddress) {
        return publicAddresses.stream().anyMatch(each -> each.ip().equals(publicAddress));
    }

    /** An ExternalIP that only repeats an InternalIP does not count. */
    boolean isListedAs(AddressType type, NodeState node) {
        boolean isInternal = node.ips(AddressType.INTERNAL_IP).contains(ip());
        return type == AddressType.INTERNAL_IP
                ? isInternal
                : !isInternal && node.ips(type).contains(ip());
    }

    Verdict dropped(Reason reason) {
        Optional<Nic> on = isKnownToTheCloud() ? Optional.of(nic) : Optional.empty();
        return new Verdict(range, source, on, isMarkedSecondary(), Optional.empty(), reason);
    }

    Verdict dropped(Nic.PublicAddress translated, Reason reason) {
        return new Verdict(
                Cidr.host(translated.ip()),
                Source.NAT,
                Optional.of(nic),
                isMarkedSecondary(),
                Optional.empty(),
                reason);
    }
}
