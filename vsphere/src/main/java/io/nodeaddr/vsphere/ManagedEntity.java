package io.nodeaddr.vsphere;

import io.nodeaddr.core.model.Network;
import java.util.List;
import java.util.Optional;

/** An object of the inventory, with its name as vCenter escapes it. One that the login may not read has no name. */
record ManagedEntity(MoRef ref, String name, Optional<MoRef> parent) {
    static final List<String> PROPERTIES = List.of("name", "parent");

    static ManagedEntity of(ManagedObject entity) {
        return new ManagedEntity(
                entity.content().at("obj").ref().orElseThrow(),
                entity.text("name"),
                entity.get("parent").ref());
    }

    /** Either spelling selects it. */
    static Network network(String name) {
        return Network.named(ManagedObject.unescape(name), name);
    }
}
