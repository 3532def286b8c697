package io.nodeaddr.vsphere.internal.find;

import io.nodeaddr.core.cloud.Lookup.Match;
import io.nodeaddr.core.cloud.NodeIdentity;
import io.nodeaddr.internal.kit.Uuids;
import io.nodeaddr.vsphere.internal.api.Vm;
import io.nodeaddr.vsphere.internal.settings.ProviderIds;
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
        return Stream.concat(
                        Uuids.parse(node.systemUuid().strip()).stream()
                                .flatMap(uuid -> uuids(Uuids.swapped(uuid), uuid)),
                        Stream.of(new Clue(Source.HOST_NAME, node.name()), new Clue(Source.NAME, node.name())))
                .toList();
    }

    static List<Clue> of(Vm vm) {
        return List.of(
                new Clue(Source.UUID, vm.uuid()),
                new Clue(Source.HOST_NAME, vm.hostName()),
                new Clue(Source.NAME, vm.name()));
    }

    private static Stream<Clue> uuids(String likely, String other) {
        return Stream.of(likely, other).distinct().map(uuid -> new Clue(Source.UUID, uuid));
    }

    boolean isUuid() {
        return source == Source.UUID;
    }

    /** Any guest can report any host name, so that is a guess unless the inventory bears it out. */
    Match match(NodeIdentity node, Vm vm) {
        if (isUuid()) {
            return node.hasProviderId() ? Match.PROVIDER_ID : Match.SYSTEM_UUID;
        }
        return vm.name().equalsIgnoreCase(text) ? Match.NAME : Match.REPORTED_NAME;
    }

    enum Source {
        UUID,
        HOST_NAME,
        NAME
    }
}
