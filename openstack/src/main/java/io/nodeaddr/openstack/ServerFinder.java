package io.nodeaddr.openstack;

import static java.util.Objects.requireNonNull;

import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.NameMatch;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The first half of a search: it ties each Node to a server. */
final class ServerFinder implements ListOrGet.Source {

    private final Search search;
    private final Nova nova;
    private final PortFetcher ports;
    private final ProviderIds providerIds;
    private final Map<NodeIdentity, Wanted> wanted = new HashMap<>();

    ServerFinder(Search search, Nova nova, PortFetcher ports, ProviderIds providerIds) {
        this.search = search;
        this.nova = nova;
        this.ports = ports;
        this.providerIds = providerIds;
    }

    void start(Set<NodeIdentity> nodes) {
        List<String> likely = new ArrayList<>();
        for (NodeIdentity node : nodes) {
            Optional<String> id =
                    node.hasProviderId() ? providerIds.serverId(node.providerId()) : Uuids.parse(node.systemUuid());
            if (node.hasProviderId() && id.isEmpty()) {
                search.answer(node, new Lookup.Missing(providerIds.faultOf(node.providerId())));
            } else {
                wanted.put(node, new Wanted(node, id));
                id.ifPresent(likely::add);
            }
        }
        ports.expect(likely);
        ListOrGet.run(search, wanted.keySet(), this);
    }

    @Override
    public void list(ListOrGet.Listing progress) {
        ServerListing listing = new ServerListing(wanted.values(), progress, ports);
        if (!listing.readAll(nova)) {
            return;
        }
        for (NodeIdentity node : progress.leftovers()) {
            Wanted leftover = requireNonNull(wanted.get(node));
            listing.nameMatch(leftover).ifPresent(byName -> {
                progress.settle(node);
                settle(leftover, byName, listing::server);
            });
        }
    }

    @Override
    public void get(NodeIdentity node) {
        Wanted sought = requireNonNull(wanted.get(node));
        if (node.hasProviderId()) {
            byProviderId(node, sought.serverId().orElseThrow());
        } else {
            List<Server> sharingLabel = nova.named(ServerNames.patternFor(sought.label())).stream()
                    .filter(server -> ServerNames.labelsOf(server.getName()).contains(sought.label()))
                    .toList();
            settle(sought, sought.byName(sharingLabel), nova::server);
        }
    }

    private void byProviderId(NodeIdentity node, String id) {
        Optional<Server> own = nova.server(id);
        if (own.isEmpty()) {
            search.answer(node, new Lookup.Missing("no server %s has the ID %s".formatted(nova.where(), id)));
            return;
        }
        Uuids.parse(node.systemUuid())
                .filter(other -> ServerListing.mayBeReplaced(node, id, own.get().isActive()))
                .flatMap(nova::server)
                .ifPresentOrElse(
                        successor -> search.answer(
                                node,
                                new Lookup.Missing(
                                        "server %s, which its providerID names, is not running".formatted(id),
                                        Optional.of(successor.getId()))),
                        () -> ports.found(node, own.get(), Match.PROVIDER_ID));
    }

    /** The exact name decides, then the systemUUID, then the first label. */
    private void settle(Wanted sought, NameMatch<Server> byName, Function<String, Optional<Server>> serverById) {
        NodeIdentity node = sought.node();
        List<Server> servers = byName.instances();
        Optional<Server> byUuid = sought.serverId()
                .filter(id -> !byName.isSettled())
                .flatMap(id -> servers.stream()
                        .filter(server -> server.getId().equals(id))
                        .findFirst()
                        .or(() -> serverById.apply(id)));
        if (byUuid.isPresent()) {
            ports.found(node, byUuid.get(), Match.SYSTEM_UUID);
        } else if (servers.size() == 1 && mayBeInAnotherRegion(sought, servers.get(0))) {
            search.answer(node, new Lookup.Missing(unconfirmed(servers.get(0))));
        } else if (servers.size() == 1) {
            ports.found(node, servers.get(0), byName.match());
        } else if (servers.isEmpty()) {
            search.answer(node, new Lookup.Missing(notFound(sought)));
        } else {
            search.answer(
                    node,
                    new Lookup.Ambiguous(servers.stream().map(Server::getId).toList()));
        }
    }

    /** Names repeat across regions, and a providerID is for good. */
    private boolean mayBeInAnotherRegion(Wanted sought, Server namesake) {
        return sought.serverId().filter(id -> !id.equals(namesake.getId())).isPresent() && nova.isRegionGuessed();
    }

    private String unconfirmed(Server namesake) {
        return "server %s %s fits its name but not its systemUUID, and names repeat across regions. Set region in [Global]"
                .formatted(namesake.getId(), nova.where());
    }

    private String notFound(Wanted sought) {
        String name = sought.node().name();
        return "no server %s is named %s%s%s"
                .formatted(
                        nova.where(),
                        Text.quote(name),
                        name.contains(".") ? " or, with no other domain, " + Text.quote(sought.label()) : "",
                        sought.serverId()
                                .map(id -> ", or has the Node's systemUUID " + id)
                                .orElse(""));
    }
}
