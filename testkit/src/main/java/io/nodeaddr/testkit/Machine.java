package io.nodeaddr.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A VM, described once and served by any {@link FakeCloud}.
 *
 * @param uuid its identity, from which each cloud derives its own form of ID
 * @param zone a letter, from which each cloud derives its own form of zone
 * @param ports in the order of attachment
 */
public record Machine(String name, UUID uuid, String zone, boolean running, List<Port> ports) {
    public Machine {
        ports = List.copyOf(ports);
    }

    public static Machine named(String name, Port... ports) {
        return new Machine(name, stableUuid("machine", name), "a", true, List.of(ports));
    }

    /** The {@code number}th of a fleet of two-NIC machines, on the networks {@code deploy} and {@code k8s}. */
    public static Machine worker(int number) {
        String host = number / 250 + "." + (number % 250 + 2);
        return named("worker-" + number, Port.on("deploy", "192.168." + host), Port.on("k8s", "172.16." + host));
    }

    /** The same UUID for the same parts, so that runs can be compared. */
    public static UUID stableUuid(Object... parts) {
        return UUID.nameUUIDFromBytes(List.of(parts).toString().getBytes(UTF_8));
    }

    /** A name that only a tag tells. */
    public String companyName() {
        return "host-of-" + name + ".corp.example";
    }

    public Machine withUuid(UUID other) {
        return new Machine(name, other, zone, running, ports);
    }

    public Machine inZone(String other) {
        return new Machine(name, uuid, other, running, ports);
    }

    public Machine stopped() {
        return new Machine(name, uuid, zone, false, ports);
    }

    public Machine withPorts(Port... others) {
        return new Machine(name, uuid, zone, running, List.of(others));
    }

    /**
     * One NIC.
     *
     * @param addresses the first of each family is the primary one, on a cloud that marks any
     * @param publicAddresses by the private address that each is bound to
     * @param routed CIDRs: allowed address pairs, delegated prefixes or alias ranges
     */
    public record Port(
            String network,
            List<String> addresses,
            Map<String, String> publicAddresses,
            List<String> routed,
            Role role) {
        public Port {
            addresses = List.copyOf(addresses);
            publicAddresses = Map.copyOf(publicAddresses);
            routed = List.copyOf(routed);
        }

        public static Port on(String network, String... addresses) {
            return new Port(network, List.of(addresses), Map.of(), List.of(), Role.PLAIN);
        }

        /** Binds a public address to the first private one. */
        public Port withPublic(String publicAddress) {
            return withPublic(addresses.get(0), publicAddress);
        }

        public Port withPublic(String privateAddress, String publicAddress) {
            Map<String, String> more = new HashMap<>(publicAddresses);
            more.put(privateAddress, publicAddress);
            return new Port(network, addresses, more, routed, role);
        }

        public Port routing(String cidr) {
            List<String> more = new ArrayList<>(routed);
            more.add(cidr);
            return new Port(network, addresses, publicAddresses, more, role);
        }

        public Port as(Role other) {
            return new Port(network, addresses, publicAddresses, routed, other);
        }
    }

    /** A cloud that has no such thing serves the port as a plain one. */
    public enum Role {
        PLAIN,
        DOWN,
        /** A VLAN on the first port. */
        SUBPORT,
        /** Attached by a CNI. */
        POD
    }
}
