package io.nodeaddr.demo;

import static io.nodeaddr.core.model.AddressType.EXTERNAL_IP;
import static io.nodeaddr.core.model.AddressType.INTERNAL_IP;

import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** What a cloud's own controller publishes when nothing is configured. */
enum Upstream {
    EVERY_ADDRESS,
    FIRST_ADDRESS,
    /** As both InternalIP and ExternalIP. */
    FIRST_ADDRESS_TWICE;

    List<NodeAddress> addressesOf(Machine machine) {
        Port port = machine.ports().get(0);
        List<String> first = port.addresses().subList(0, 1);
        return switch (this) {
            case EVERY_ADDRESS ->
                machine.ports().stream()
                        .flatMap(each ->
                                of(each.addresses(), each.publicAddresses().values()))
                        .toList();
            case FIRST_ADDRESS -> of(first, port.publicAddresses().values()).toList();
            case FIRST_ADDRESS_TWICE -> of(first, first).toList();
        };
    }

    private static Stream<NodeAddress> of(Collection<String> internal, Collection<String> external) {
        return Stream.concat(
                internal.stream().map(ip -> NodeAddress.of(INTERNAL_IP, ip)),
                external.stream().map(ip -> NodeAddress.of(EXTERNAL_IP, ip)));
    }
}
