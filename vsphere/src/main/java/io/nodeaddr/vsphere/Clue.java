package io.nodeaddr.vsphere;

import com.google.common.collect.Streams;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Something that a Node and its VM have in common, in lower case. */
record Clue(Source source, String text) {
    Clue {
        text = text.toLowerCase(Locale.ROOT);
    }

    /** Best first. The UUID leads, since host names repeat across clusters and a providerID is for good. */
    static List<Clue> of(NodeIdentity node) {
        if (node.hasProviderId()) {
            return ProviderIds.uuid(node.providerId()).stream()
                    .flatMap(uuid -> uuids(uuid, Uuids.swapped(uuid)))
                    .toList();
        }
        return Streams.concat(
                        Uuids.parse(node.systemUuid().strip()).stream()
                                .flatMap(uuid -> uuids(Uuids.swapped(uuid), uuid)),
                        Stream.of(new Clue(Source.HOST_NAME, node.name())),
                        IpAddress.parse(node.name()).stream().map(Clue::address),
                        Stream.of(new Clue(Source.NAME, node.name())))
                .toList();
    }

    /** The last report of a guest that has fallen silent may have addresses that are another's by now. */
    static List<Clue> of(Vm vm) {
        return Stream.concat(
                        Stream.of(
                                new Clue(Source.UUID, vm.uuid()),
                                new Clue(Source.HOST_NAME, vm.hostName()),
                                new Clue(Source.NAME, vm.name())),
                        vm.cards().stream()
                                .filter(card -> vm.poweredOn() && vm.toolsRunning())
                                .flatMap(card -> card.addresses().stream())
                                .distinct()
                                .map(Clue::address))
                .toList();
    }

    private static Clue address(IpAddress ip) {
        return new Clue(Source.ADDRESS, ip.toString());
    }

    private static Stream<Clue> uuids(String likely, String other) {
        return Stream.of(likely, other).distinct().map(uuid -> new Clue(Source.UUID, uuid));
    }

    boolean isUuid() {
        return source == Source.UUID;
    }

    /** Any guest can report any host name or address, so that is a guess unless the inventory bears it out. */
    Match match(NodeIdentity node, Vm vm) {
        if (isUuid()) {
            return node.hasProviderId() ? Match.PROVIDER_ID : Match.SYSTEM_UUID;
        }
        return vm.name().equalsIgnoreCase(text) ? Match.NAME : Match.REPORTED_NAME;
    }

    enum Source {
        UUID,
        HOST_NAME,
        ADDRESS,
        NAME
    }
}
