package io.nodeaddr.core.policy.move;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the kubelet's port did on one address.
 *
 * @param certificate empty if none was shown, as by a kubelet whose request has not been approved yet
 */
public record Handshake(Connection connection, Optional<Certificate> certificate) {
    public static Handshake withoutCertificate(Connection connection) {
        return new Handshake(connection, Optional.empty());
    }

    public boolean isOpen() {
        return connection == Connection.OPEN;
    }

    /** The names are part of the JSON output. */
    public enum Connection {
        OPEN,
        REFUSED,
        TIMEOUT,
        UNREACHABLE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A serving certificate that nobody has verified. */
    public record Certificate(String fingerprint, String commonName, Set<String> dnsNames, Set<IpAddress> ips) {
        boolean names(NodeState node) {
            Stream<String> hostnames = node.addresses().stream()
                    .filter(address -> address.is(AddressType.HOSTNAME))
                    .map(NodeAddress::address);
            return isRequestedBy(node)
                    || Stream.concat(Stream.of(node.name()), hostnames)
                            .anyMatch(name -> dnsNames.stream().anyMatch(name::equalsIgnoreCase));
        }

        /** A kubelet that requests its own certificate asks for a new one when its Node's addresses change. */
        boolean isRequestedBy(NodeState node) {
            return commonName.equals("system:node:" + node.name());
        }
    }
}
