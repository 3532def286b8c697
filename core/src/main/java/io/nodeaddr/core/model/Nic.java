package io.nodeaddr.core.model;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One network interface of an instance.
 *
 * @param position its place among the instance's NICs, lowest first. NICs whose order is unknown share one
 * @param routed what the cloud sends to the NIC without assigning it: allowed address pairs, alias ranges, prefixes
 * @param hidden whether only a cache lists it, while the cloud's authority on NICs shows the instance's others. It may
 *     be hidden from the login or just detached, so a Node keeps the addresses that it has on it, and gains none
 */
public record Nic(
        String id,
        int position,
        Network network,
        Kind kind,
        boolean up,
        List<Address> addresses,
        List<Cidr> routed,
        boolean hidden) {
    public Nic {
        addresses = List.copyOf(addresses);
        routed = List.copyOf(routed);
    }

    public Nic(
            String id,
            int position,
            Network network,
            Kind kind,
            boolean up,
            List<Address> addresses,
            List<Cidr> routed) {
        this(id, position, network, kind, up, addresses, routed, false);
    }

    /** Those that are assigned to it, and the public ones that are translated to them. */
    public Stream<IpAddress> ips() {
        return addresses.stream()
                .flatMap(address -> Stream.concat(
                        Stream.of(address.ip()),
                        address.publicAddresses().stream().map(PublicAddress::ip)));
    }

    public Optional<Address> address(IpAddress ip) {
        return addresses.stream().filter(each -> each.ip().equals(ip)).findFirst();
    }

    public enum Kind {
        PLAIN,
        /** A trunk subport, or another VLAN interface on a parent NIC. */
        SUBPORT,
        SR_IOV,
        /** A CNI attached it for pods. */
        POD
    }

    /** An address that the cloud assigned to the NIC, and the public ones that it translates to it. */
    public record Address(IpAddress ip, Mark mark, List<PublicAddress> publicAddresses, Subnet subnet) {
        public Address {
            publicAddresses = List.copyOf(publicAddresses);
        }

        public Address(IpAddress ip, Mark mark, List<PublicAddress> publicAddresses) {
            this(ip, mark, publicAddresses, Subnet.UNKNOWN);
        }

        public boolean isReachedAt(IpAddress other) {
            return ip.equals(other)
                    || publicAddresses.stream().anyMatch(each -> each.ip().equals(other));
        }
    }

    /** What the cloud says of an address's rank on its NIC. */
    public enum Mark {
        PRIMARY,
        UNMARKED,
        SECONDARY
    }

    /**
     * A floating, elastic or NAT address.
     *
     * @param listed whether the upstream CCM publishes it. One that it does not is published only on request
     */
    public record PublicAddress(IpAddress ip, boolean listed) {}
}
