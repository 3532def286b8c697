package io.nodeaddr.core.policy;

import com.google.common.base.Splitter;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The settings as they bear on one Node's addresses, each taken alone.
 *
 * @param networks with {@code cidrs}, the selectors: the cluster's, or the Node's own
 * @param unconfirmed the addresses that are only on hidden NICs, and that the Node does not have
 * @param promoted the IDs of the public NICs that count as private, because the Node has no other and asks for them
 */
record Filters(
        Networking settings,
        List<Setting<String>> networks,
        List<Setting<Cidr>> cidrs,
        Set<IpAddress> unconfirmed,
        Set<String> promoted) {
    static Filters of(Networking settings, NodeState node, Instance instance) {
        Filters plain = withSelectors(settings, node, instance);
        List<Nic> usable = instance.nics().stream()
                .filter(nic -> nic.kind() != Nic.Kind.POD && plain.hasUsableAddress(nic))
                .toList();
        if (!usable.stream().allMatch(nic -> plain.publicNetworkOf(nic).isPresent())) {
            return plain;
        }
        Set<String> promoted = usable.stream()
                .filter(nic -> plain.isAskedFor(nic, node))
                .map(Nic::id)
                .collect(Collectors.toSet());
        return new Filters(settings, plain.networks, plain.cidrs, plain.unconfirmed, promoted);
    }

    private boolean hasUsableAddress(Nic nic) {
        return nic.addresses().stream()
                .anyMatch(address -> neverPublished(address.ip()).isEmpty());
    }

    private boolean isAskedFor(Nic nic, NodeState node) {
        List<IpAddress> declared = Declaration.addressesIn(node, NodeState.INTERNAL_IP);
        return declared.stream().anyMatch(ip -> ip.scope() == IpAddress.Scope.GLOBAL)
                ? nic.addresses().stream().anyMatch(address -> declared.contains(address.ip()))
                : node.annotation(NodeState.INTERNAL_NETWORK).isPresent() && !leaveOut(nic);
    }

    private static Filters withSelectors(Networking settings, NodeState node, Instance instance) {
        Optional<String> annotation = node.annotation(NodeState.INTERNAL_NETWORK);
        Set<IpAddress> unconfirmed = unconfirmed(node, instance);
        if (annotation.isEmpty()) {
            return new Filters(settings, settings.internalNetworks(), settings.internalCidrs(), unconfirmed, Set.of());
        }
        Setting<String> wanted = new Setting<>(annotation.get(), Origin.of(NodeState.INTERNAL_NETWORK));
        List<Optional<Cidr>> ranges = Splitter.on(',')
                .trimResults()
                .splitToStream(wanted.value())
                .map(Cidr::parse)
                .toList();
        boolean isName = ranges.contains(Optional.<Cidr>empty())
                || instance.nics().stream().anyMatch(nic -> nic.network().isCalled(wanted.value()));
        return isName
                ? new Filters(settings, List.of(wanted), List.of(), unconfirmed, Set.of())
                : new Filters(
                        settings,
                        List.of(),
                        ranges.stream()
                                .flatMap(Optional::stream)
                                .map(wanted::with)
                                .toList(),
                        unconfirmed,
                        Set.of());
    }

    private static Set<IpAddress> unconfirmed(NodeState node, Instance instance) {
        Set<IpAddress> ips = instance.nics().stream()
                .filter(Nic::hidden)
                .flatMap(Filters::ipsOf)
                .collect(Collectors.toCollection(HashSet::new));
        if (!ips.isEmpty()) {
            instance.nics().stream()
                    .filter(nic -> !nic.hidden())
                    .flatMap(Filters::ipsOf)
                    .forEach(ips::remove);
            node.ips(AddressType.INTERNAL_IP).forEach(ips::remove);
            node.ips(AddressType.EXTERNAL_IP).forEach(ips::remove);
        }
        return ips;
    }

    static Stream<IpAddress> ipsOf(Nic nic) {
        return nic.addresses().stream()
                .flatMap(address -> Stream.concat(
                        Stream.of(address.ip()),
                        address.publicAddresses().stream().map(Nic.PublicAddress::ip)));
    }

    /** Rule 1. */
    Optional<Reason> neverPublished(IpAddress ip) {
        IpAddress.Scope scope = ip.scope();
        if (scope != IpAddress.Scope.GLOBAL) {
            return Optional.of(Reason.of(Rule.UNUSABLE, scope + " addresses are never published"));
        }
        if (unconfirmed.contains(ip)) {
            return Optional.of(Reason.of(
                    Rule.UNUSABLE,
                    "its NIC is hidden from the login or was just detached, and the Node does not have it now"));
        }
        return first(settings.excluded(), cidr -> cidr.contains(ip))
                .map(cidr -> Reason.of(Rule.EXCLUDED, "in exclude-cidr " + cidr.value(), cidr.origin()));
    }

    Optional<Setting<String>> publicNetworkOf(Nic nic) {
        return first(settings.publicNetworks(), nic.network()::isCalled).filter(name -> !promoted.contains(nic.id()));
    }

    Optional<Reason> onOtherNetwork(Nic nic) {
        if (networks.isEmpty() || first(networks, nic.network()::isCalled).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(Reason.of(
                Rule.OTHER_NETWORK,
                "not on " + wantedNetworks(),
                networks.get(0).origin()));
    }

    /** Empty also for a family that no range names. */
    Optional<Reason> outsideCidrs(IpAddress ip) {
        if (!cidrsName(ip.family()) || first(cidrs, cidr -> cidr.contains(ip)).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(Reason.of(
                Rule.OUTSIDE_CIDR, "not in " + wantedCidrs(), cidrs.get(0).origin()));
    }

    boolean cidrsName(IpFamily family) {
        return first(cidrs, cidr -> cidr.family() == family).isPresent();
    }

    /** Whether the selectors rule out the NIC as a whole. */
    boolean leaveOut(Nic nic) {
        Predicate<Cidr> holdsAnAddress = cidr -> nic.addresses().stream().anyMatch(each -> cidr.contains(each.ip()));
        return onOtherNetwork(nic).isPresent()
                || (!cidrs.isEmpty() && first(cidrs, holdsAnAddress).isEmpty());
    }

    /** For a message, such as {@code on network "k8s" (cloud.conf:9)}. */
    String describeSelectors() {
        List<String> parts = new ArrayList<>();
        if (!networks.isEmpty()) {
            parts.add("on " + wantedNetworks() + " (" + networks.get(0).origin() + ")");
        }
        if (!cidrs.isEmpty()) {
            parts.add("in " + wantedCidrs() + " (" + cidrs.get(0).origin() + ")");
        }
        return String.join(" and ", parts);
    }

    String adviceOnNoMatch() {
        boolean areTheClusters = networks.equals(settings.internalNetworks()) && cidrs.equals(settings.internalCidrs());
        return areTheClusters
                ? "Attach a NIC that fits, change the setting, or annotate the Node with " + NodeState.INTERNAL_NETWORK
                        + "."
                : "Correct or remove the annotation, which takes one network's name or a comma list of valid CIDRs.";
    }

    private String wantedNetworks() {
        return "network "
                + String.join(
                        " or ",
                        networks.stream().map(name -> Text.quote(name.value())).toList());
    }

    private String wantedCidrs() {
        return String.join(
                " or ", cidrs.stream().map(cidr -> cidr.value().toString()).toList());
    }

    /** The place of the first setting that matches. One that none matches comes after all. */
    static <T> int rank(List<Setting<T>> settings, Predicate<T> matches) {
        int index = 0;
        while (index < settings.size() && !matches.test(settings.get(index).value())) {
            index++;
        }
        return index;
    }

    static <T> Optional<Setting<T>> first(List<Setting<T>> settings, Predicate<T> matches) {
        int index = rank(settings, matches);
        return index < settings.size() ? Optional.of(settings.get(index)) : Optional.empty();
    }
}
