package io.nodeaddr.openstack;

import static com.google.common.base.Strings.nullToEmpty;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openstack4j.model.network.State;
import org.openstack4j.openstack.networking.domain.NeutronPort;

/** OpenStack4j's port, with the two extensions that it lacks. A method throws if what it reads is broken. */
final class Port extends NeutronPort {
    static final List<String> FIELDS = List.of(
            "id",
            "name",
            "device_id",
            "device_owner",
            "network_id",
            "mac_address",
            "status",
            "fixed_ips",
            "allowed_address_pairs",
            "binding:vnic_type",
            "trunk_details",
            "dns_assignment");

    private static final Operation SOURCE = Operation.LIST_PORTS;

    @JsonProperty("trunk_details")
    @Nullable
    Trunk trunk;

    @JsonProperty("dns_assignment")
    @Nullable
    List<DnsName> dnsAssignment;

    Port checked() {
        SOURCE.required("id", getId());
        SOURCE.required("network_id", getNetworkId());
        SOURCE.required("status", getState());
        return this;
    }

    public String mac() {
        return nullToEmpty(getMacAddress()).toLowerCase(Locale.ROOT);
    }

    public boolean isUp() {
        return getState() == State.ACTIVE;
    }

    /** Sorted, like the pairs: OpenStack4j holds both in hash sets, and answers are compared for equality. */
    public List<IpAddress> addresses() {
        return SOURCE.required("fixed_ips", getFixedIps()).stream()
                .map(fixed -> SOURCE.parsed("ip_address", fixed.getIpAddress(), IpAddress::parse))
                .sorted()
                .toList();
    }

    /** Throws nothing, so that one broken port fails only its own server. */
    Stream<String> subnetIds() {
        return Stream.ofNullable(getFixedIps())
                .flatMap(Set::stream)
                .flatMap(fixed -> Stream.ofNullable(fixed.getSubnetId()))
                .filter(id -> !id.isEmpty());
    }

    /** Empty if the reply lacks it. */
    public String subnetIdOf(IpAddress address) {
        return getFixedIps().stream()
                .filter(fixed -> IpAddress.parse(fixed.getIpAddress()).equals(Optional.of(address)))
                .map(fixed -> nullToEmpty(fixed.getSubnetId()))
                .findFirst()
                .orElse("");
    }

    public List<Cidr> allowedPairs() {
        return Stream.ofNullable(getAllowedAddressPairs())
                .flatMap(Set::stream)
                .map(pair -> SOURCE.parsed("ip_address", pair.getIpAddress(), Cidr::parseRangeOrHost))
                .distinct()
                .sorted(Comparator.comparing(Cidr::network).thenComparing(Cidr::prefixLength))
                .toList();
    }

    public List<String> subportIds() {
        return Stream.ofNullable(trunk == null ? null : trunk.subports())
                .flatMap(List::stream)
                .map(subport -> SOURCE.required("port_id", subport.portId()))
                .toList();
    }

    /** What Neutron's DNS extension defines for it. */
    public Stream<String> dnsNames() {
        return Stream.ofNullable(dnsAssignment)
                .flatMap(List::stream)
                .flatMap(name -> Stream.of(nullToEmpty(name.hostname()), nullToEmpty(name.fqdn())));
    }

    record Trunk(@JsonProperty("sub_ports") @Nullable List<Subport> subports) {}

    record Subport(@JsonProperty("port_id") @Nullable String portId) {}

    record DnsName(@Nullable String hostname, @Nullable String fqdn) {}
}
