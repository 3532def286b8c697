package io.nodeaddr.core.policy;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.GuestReport;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.policy.AddressMatcher.NetworksAndRanges;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The addresses of one Node's instance, with the settings that apply to them.
 *
 * @param wanted the selectors of {@code [Networking]}, or the Node's own
 * @param hiddenIps those that are only on hidden NICs, and that the Node does not have
 * @param publicNics the {@code public-network-name} of each NIC that gives ExternalIPs, by the NIC's ID
 */
record Candidates(
        NodeState node,
        Instance instance,
        Networking settings,
        NetworksAndRanges wanted,
        Selectors selectors,
        List<Candidate> all,
        Set<IpAddress> hiddenIps,
        Map<String, Setting<String>> publicNics) {

    static Candidates of(NodeState node, Instance instance, Networking settings, Selectors cloudSelectors) {
        NetworksAndRanges wanted = NetworksAndRanges.of(settings, node, instance);
        Map<String, Setting<String>> publicNics = new HashMap<>();
        for (Nic nic : instance.nics()) {
            Setting.first(settings.publicNetworks(), nic.network()::isCalled)
                    .ifPresent(name -> publicNics.put(nic.id(), name));
        }
        return new Candidates(
                        node,
                        instance,
                        settings,
                        wanted,
                        cloudSelectors.replacedBy(wanted),
                        Candidate.allOf(instance),
                        hiddenIps(node, instance),
                        publicNics)
                .withRequestedNicsPrivate();
    }

    /** Rule 1: why the address is published under no type. */
    Optional<Reason> neverPublished(IpAddress ip) {
        if (ip.scope() != IpAddress.Scope.GLOBAL) {
            return Optional.of(Reason.of(Rule.UNUSABLE, ip.scope() + " addresses are never published"));
        }
        Optional<String> unusable = instance.whyUnusable(ip);
        if (unusable.isPresent()) {
            return Optional.of(Reason.of(Rule.UNUSABLE, unusable.get()));
        }
        if (hiddenIps.contains(ip)) {
            return Optional.of(Reason.of(
                    Rule.UNUSABLE,
                    "its NIC is hidden from the login or was just detached, and the Node does not have it now"));
        }
        return Setting.first(settings.excluded(), range -> range.contains(ip))
                .map(range -> Reason.of(Rule.EXCLUDED, "in exclude-cidr " + range.value(), range.origin()));
    }

    /** Rule 1, and the exclusions of this type's selector. */
    Optional<Reason> neverPublishedAs(AddressType type, IpAddress ip) {
        return neverPublished(ip)
                .or(() -> Setting.first(selectors.of(type).excluded(), range -> range.contains(ip))
                        .map(range -> Reason.of(
                                Rule.EXCLUDED,
                                "%s is excluded from %ss".formatted(range.value(), type),
                                range.origin())));
    }

    /** Why the NIC gives ExternalIPs and no InternalIP, if it does. */
    Optional<Reason> onPublicNetwork(Nic nic) {
        return Optional.ofNullable(publicNics.get(nic.id()))
                .map(name -> Reason.of(Rule.PUBLIC, "on public network " + Text.quote(name.value()), name.origin()));
    }

    /** From the settings for all, or else from those of the instance's vCenter. */
    Optional<Setting<List<IpFamily>>> families() {
        return settings.families().or(() -> instance.guestReport().map(GuestReport::families));
    }

    boolean hasSelectors() {
        return !wanted.equals(AddressMatcher.ANY);
    }

    /** A Node whose NICs are all public gets an InternalIP only on one that an annotation asks for. */
    private Candidates withRequestedNicsPrivate() {
        if (publicNics.isEmpty()) {
            return this;
        }
        List<Nic> usable = instance.nics().stream()
                .filter(nic -> nic.kind() != Nic.Kind.POD)
                .filter(nic -> nic.addresses().stream()
                        .anyMatch(address -> neverPublished(address.ip()).isEmpty()))
                .toList();
        Map<String, Setting<String>> remaining = new HashMap<>(publicNics);
        if (usable.stream().allMatch(nic -> publicNics.containsKey(nic.id()))) {
            usable.stream().filter(this::isRequested).forEach(nic -> remaining.remove(nic.id()));
        }
        return new Candidates(node, instance, settings, wanted, selectors, all, hiddenIps, remaining);
    }

    private boolean isRequested(Nic nic) {
        List<IpAddress> declared = node.ipsIn(NodeState.INTERNAL_IP);
        return declared.stream().anyMatch(ip -> ip.scope() == IpAddress.Scope.GLOBAL)
                ? nic.addresses().stream().anyMatch(address -> declared.contains(address.ip()))
                : node.annotation(NodeState.INTERNAL_NETWORK).isPresent() && !wanted.leavesOut(nic);
    }

    private static Set<IpAddress> hiddenIps(NodeState node, Instance instance) {
        Set<IpAddress> ips = instance.nics().stream()
                .filter(Nic::hidden)
                .flatMap(Nic::ips)
                .collect(Collectors.toCollection(HashSet::new));
        if (!ips.isEmpty()) {
            instance.nics().stream()
                    .filter(nic -> !nic.hidden())
                    .flatMap(Nic::ips)
                    .forEach(ips::remove);
            node.ips().forEach(ips::remove);
        }
        return ips;
    }
}
