package io.nodeaddr.vsphere;

import io.nodeaddr.core.model.Network;
import java.util.List;
import java.util.Optional;

/** An object of the inventory, with its name as vCenter escapes it. One that the login may not read has no name. */
record Entity(Ref ref, String name, Optional<Ref> parent) {
    static final List<String> PROPERTIES = List.of("name", "parent");

    static Entity of(ManagedObject entity) {
        return new Entity(
                entity.content().at("obj").ref().orElseThrow(),
                entity.text("name"),
                entity.get("parent").ref());
    }

    /** Either spelling selects it. */
    static Network network(String name) {
        return Network.named(ManagedObject.unescape(name), name);
    }
}
