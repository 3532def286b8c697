package io.nodeaddr.openstack;

import io.nodeaddr.cloud.lookup.NameMatch;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.Collection;
import java.util.Optional;

/**
 * A Node whose server is sought.
 *
 * @param serverId from its providerID, or else from its systemUUID, which is only a guess
 */
record Wanted(NodeIdentity node, Optional<String> serverId) {
    String label() {
        return NameMatch.labelOf(node.name());
    }

    NameMatch<Server> byName(Collection<Server> sharingLabel) {
        return NameMatch.of(
                node.name(),
                sharingLabel.stream()
                        .filter(server -> ServerNames.mayBeOneHost(node.name(), server.getName()))
                        .toList(),
                Server::getName);
    }
}
