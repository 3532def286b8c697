package io.nodeaddr.core.policy;

import static io.nodeaddr.core.model.AddressType.EXTERNAL_IP;
import static io.nodeaddr.core.model.AddressType.INTERNAL_IP;

import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.policy.Decision.Hold;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Rule 2: the addresses that a Node declares, as far as they are confirmed.
 *
 * @param families those of the declared InternalIPs and of the loopback and unspecified addresses, in order
 * @param problem why the next address cannot be taken
 */
record Declaration(List<Address> addresses, List<IpFamily> families, Optional<Hold> problem) {
    static final Declaration NONE = new Declaration(List.of(), List.of(), Optional.empty());

    /** If there is one, the {@link #families} are the only ones published. */
    List<Candidate> internal() {
        return addresses.stream()
                .filter(each -> each.type() == INTERNAL_IP)
                .flatMap(each -> each.candidate().stream())
                .toList();
    }

    List<IpAddress> external() {
        return addresses.stream()
                .filter(each -> each.type() == EXTERNAL_IP)
                .map(Address::ip)
                .toList();
    }

    /** The ExternalIPs that are only routed to the instance, or that the cloud does not know. */
    List<Candidate> externalOffTheNics() {
        return addresses.stream()
                .filter(each -> each.type() == EXTERNAL_IP)
                .flatMap(each -> each.candidate().stream())
                .toList();
    }

    Optional<Address> find(IpAddress ip) {
        return addresses.stream().filter(each -> each.ip().equals(ip)).findFirst();
    }

    Reason reasonFor(IpAddress declared) {
        return find(declared).orElseThrow().reason();
    }

    Declaration with(Address address) {
        return new Declaration(
                append(addresses, address),
                address.type() == INTERNAL_IP ? append(families, address.ip().family()) : families,
                problem);
    }

    Declaration preferring(IpFamily family) {
        return new Declaration(addresses, append(families, family), problem);
    }

    Declaration refused(Hold hold) {
        return new Declaration(addresses, families, Optional.of(hold));
    }

    private static <T> List<T> append(List<T> list, T item) {
        return Stream.concat(list.stream(), Stream.of(item)).toList();
    }

    /** An ExternalIP that is assigned or translated to a NIC has no candidate of its own. */
    record Address(IpAddress ip, AddressType type, Optional<Candidate> candidate, Reason reason) {}
}
