package io.nodeaddr.openstack;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterables;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Instance.Placement;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.Subnet;
import io.nodeaddr.openstack.Server.CachedAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins Nova's server and Neutron's ports into an {@link Instance}. */
final class InstanceMapper {
    private final ProviderIds providerIds;
    private final Neutron neutron;
    private final String nameTag;
    private final Interner<Placement> placements = Interners.newWeakInterner();
    private final Interner<Network> networks = Interners.newWeakInterner();

    InstanceMapper(ProviderIds providerIds, Neutron neutron, String nameTag) {
        this.nameTag = nameTag;
        this.providerIds = providerIds;
        this.neutron = neutron;
    }

    Instance of(Server server, String flavor, List<Attachment> attachments) {
        Map<List<String>, List<CachedAddress>> byNic = server.cachedAddresses().stream()
                .collect(Collectors.groupingBy(
                        address -> List.of(address.network(), address.mac()), LinkedHashMap::new, Collectors.toList()));
        List<List<CachedAddress>> cachedNics = List.copyOf(byNic.values());
        List<Nic> nics = new ArrayList<>();
        attachments.forEach(attachment -> nics.add(nic(attachment, cachedNics)));
        for (List<CachedAddress> cached : cachedNics) {
            if (attachments.stream().noneMatch(attachment -> attachment.accountsFor(cached))) {
                nics.add(nicFromCache(cached, cachedNics.indexOf(cached), !attachments.isEmpty()));
            }
        }
        return new Instance(
                server.getId(),
                providerIds.of(server.getId()),
                nics,
                false,
                Stream.of(server.getAccessIPv4(), server.getAccessIPv6())
                        .flatMap(text -> IpAddress.parse(nullToEmpty(text)).stream())
                        .toList(),
                names(server, attachments),
                placements.intern(new Placement(
                        flavor, nullToEmpty(server.getAvailabilityZone()), providerIds.region(), Map.of())),
                Instance.Membership.ACCEPTED);
    }

    /** NICs are in Nova's order. Ports that Nova does not list come next, and subports last. */
    private Nic nic(Attachment attachment, List<List<CachedAddress>> cachedNics) {
        Nic nic = attachment.nic();
        int position = Iterables.indexOf(cachedNics, attachment::hasMacOf);
        List<CachedAddress> cached = position < 0 ? List.of() : cachedNics.get(position);
        Network network = attachment.isNetworkHidden() && position >= 0
                ? Network.named(cached.get(0).network(), nic.network().title())
                : nic.network();
        return new Nic(
                nic.id(),
                position >= 0 ? position : cachedNics.size() + (attachment.inTrunk() ? 1 : 0),
                networks.intern(network),
                nic.kind(),
                nic.up(),
                attachment.areFloatingIpsHidden()
                        ? nic.addresses().stream()
                                .map(address -> withCachedFloatingIps(address.ip(), address.subnet(), cached))
                                .toList()
                        : nic.addresses(),
                nic.routed());
    }

    /** Builds a NIC from Nova's cache, for a port that Neutron hides. Its ID and state are unknown. */
    private Nic nicFromCache(List<CachedAddress> cached, int position, boolean othersAreShown) {
        CachedAddress first = cached.get(0);
        return new Nic(
                first.mac().isEmpty() ? first.network() : first.mac(),
                position,
                networks.intern(neutron.networkNamed(first.network())),
                Nic.Kind.PLAIN,
                true,
                cached.stream()
                        .filter(address -> !address.floating())
                        .map(fixed -> withCachedFloatingIps(fixed.ip(), Subnet.UNKNOWN, cached))
                        .toList(),
                List.of(),
                othersAreShown);
    }

    /** Nova does not say which of a NIC's addresses a floating IP is bound to, so it goes with each of its family. */
    private static Nic.Address withCachedFloatingIps(IpAddress fixed, Subnet subnet, List<CachedAddress> nic) {
        return new Nic.Address(
                fixed,
                Nic.Mark.UNMARKED,
                nic.stream()
                        .filter(address -> address.floating() && address.ip().family() == fixed.family())
                        .map(address -> new Nic.PublicAddress(address.ip(), true))
                        .toList(),
                subnet);
    }

    private Instance.Names names(Server server, List<Attachment> attachments) {
        Stream<String> dnsNames = attachments.stream()
                .filter(attachment -> attachment.nic().kind() != Nic.Kind.POD)
                .flatMap(attachment -> attachment.dnsNames().stream())
                .map(CharMatcher.is('.')::trimTrailingFrom);
        String hostname = server.metadata("hostname");
        return new Instance.Names(
                hostname.isEmpty() ? List.of() : List.of(NodeAddress.of(AddressType.HOSTNAME, hostname)),
                Stream.concat(Stream.of(server.getName(), ServerNames.hostnameOf(server.getName())), dnsNames)
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .filter(name -> !name.isEmpty())
                        .distinct()
                        .toList(),
                server.metadata(nameTag));
    }
}
