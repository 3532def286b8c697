package io.nodeaddr.gce;

import static com.google.common.base.Strings.nullToEmpty;

import com.google.api.services.compute.model.AccessConfig;
import com.google.api.services.compute.model.AliasIpRange;
import com.google.api.services.compute.model.NetworkInterface;
import com.google.common.base.Strings;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Nic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the API's instances into the model's. Equal networks and placements are interned, to save memory. */
final class InstanceMapper {
    private static final Pattern NIC_NAME = Pattern.compile("nic([0-9]{1,3})(?:\\.[0-9]+)?");
    private static final Pattern ZONE_URL = Pattern.compile("projects/([^/]+)/zones/");

    private final Networks networks = new Networks();
    private final Interner<Instance.Placement> placements = Interners.newWeakInterner();

    private final String nameTag;

    InstanceMapper(String nameTag) {
        this.nameTag = nameTag;
    }

    /** An instance that cannot be read in full is unknown. */
    Lookup lookup(InstanceRef ref, com.google.api.services.compute.model.Instance reply, Lookup.Match match) {
        try {
            return new Lookup.Found(instance(ref, reply), match);
        } catch (CloudException e) {
            return new Lookup.Unknown("Compute Engine describes instance %s with %s."
                    .formatted(Text.printable(ref.toString()), e.getMessage()));
        }
    }

    private Instance instance(InstanceRef ref, com.google.api.services.compute.model.Instance reply) {
        // From the reply, because project-id may be a number, and providerIDs and DNS names hold the ID.
        Matcher zoneUrl = ZONE_URL.matcher(nullToEmpty(reply.getZone()));
        if (!zoneUrl.find()) {
            throw unreadable("no zone URL");
        }
        String project = zoneUrl.group(1);
        List<Nic> nics = new ArrayList<>();
        for (NetworkInterface nic : orNone(reply.getNetworkInterfaces())) {
            nics.add(nic(nic, nics.size()));
        }
        if (nics.isEmpty()) {
            throw unreadable("no network interface");
        }
        String type = Names.lastSegment(nullToEmpty(reply.getMachineType()));
        return new Instance(
                ref.toString(),
                ref.providerId(project),
                nics,
                true,
                List.of(),
                names(ref, project, nullToEmpty(reply.getHostname()), taggedName(reply)),
                placements.intern(new Instance.Placement(type, ref.zone(), Names.regionOf(ref.zone()), Map.of())),
                Instance.Membership.ACCEPTED);
    }

    /** A label's value cannot hold a dot, so metadata is the place for a full name, and it wins. */
    private String taggedName(com.google.api.services.compute.model.Instance reply) {
        return orNone(reply.getMetadata() == null ? null : reply.getMetadata().getItems()).stream()
                .filter(item -> nameTag.equals(item.getKey()))
                .map(item -> nullToEmpty(item.getValue()))
                .findFirst()
                .orElseGet(
                        () -> reply.getLabels() == null ? "" : reply.getLabels().getOrDefault(nameTag, ""));
    }

    private static Instance.Names names(InstanceRef ref, String project, String hostname, String tagged) {
        // In DNS, the project example.com:shop is shop.example.com.
        int colon = project.indexOf(':');
        String domain = colon < 0 ? project : project.substring(colon + 1) + "." + project.substring(0, colon);
        String suffix = ".c." + domain + ".internal";
        return new Instance.Names(
                List.of(),
                Stream.of(ref.name(), ref.name() + "." + ref.zone() + suffix, ref.name() + suffix, hostname)
                        .filter(name -> !name.isEmpty())
                        .toList(),
                tagged);
    }

    private Nic nic(NetworkInterface nic, int placeInReply) {
        String name = nullToEmpty(nic.getName());
        if (name.isEmpty()) {
            throw unreadable("a nameless network interface");
        }
        Matcher index = NIC_NAME.matcher(name);
        return new Nic(
                name.intern(),
                index.matches() ? Integer.parseInt(index.group(1)) : placeInReply,
                networks.of(nic),
                Strings.isNullOrEmpty(nic.getParentNicName()) ? Nic.Kind.PLAIN : Nic.Kind.SUBPORT,
                true,
                addresses(nic),
                Stream.concat(orNone(nic.getAliasIpRanges()).stream(), orNone(nic.getAliasIpv6Ranges()).stream())
                        .map(InstanceMapper::range)
                        .toList());
    }

    private static List<Nic.Address> addresses(NetworkInterface nic) {
        List<Nic.PublicAddress> nat = new ArrayList<>();
        for (AccessConfig access : orNone(nic.getAccessConfigs())) {
            // A stopped instance keeps the entry and loses an ephemeral address.
            address(access.getNatIP()).ifPresent(ip -> nat.add(new Nic.PublicAddress(ip, true)));
        }
        List<Nic.Address> addresses = new ArrayList<>();
        address(nic.getNetworkIP()).ifPresent(ip -> addresses.add(new Nic.Address(ip, Nic.Mark.PRIMARY, nat)));

        // An external IPv6 address is on the NIC, with no NAT. Upstream takes the internal one, else the last of these.
        List<IpAddress> ipv6 = new ArrayList<>();
        for (AccessConfig access : orNone(nic.getIpv6AccessConfigs())) {
            address(access.getExternalIpv6()).ifPresent(ipv6::add);
        }
        address(nic.getIpv6Address()).ifPresent(ipv6::add);
        for (int i = 0; i < ipv6.size(); i++) {
            Nic.Mark mark = i == ipv6.size() - 1 ? Nic.Mark.PRIMARY : Nic.Mark.SECONDARY;
            addresses.add(new Nic.Address(ipv6.get(i), mark, List.of()));
        }
        return addresses;
    }

    private static Optional<IpAddress> address(@Nullable String text) {
        return text == null || text.isEmpty()
                ? Optional.empty()
                : Optional.of(IpAddress.parse(text).orElseThrow(() -> unreadable("the address " + Text.quote(text))));
    }

    private static Cidr range(AliasIpRange alias) {
        String text = nullToEmpty(alias.getIpCidrRange());
        return Cidr.parseRangeOrHost(text).orElseThrow(() -> unreadable("the alias range " + Text.quote(text)));
    }

    private static <T> List<T> orNone(@Nullable List<T> list) {
        return list == null ? List.of() : list;
    }

    private static CloudException unreadable(String what) {
        return new CloudException(Kind.MALFORMED, what);
    }
}
