package io.nodeaddr.openstack;

import com.google.common.primitives.Ints;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.Candidates;
import io.nodeaddr.cloud.lookup.InstanceSource;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.Listing;
import io.nodeaddr.cloud.lookup.LookupKey;
import io.nodeaddr.cloud.lookup.ReplacedInstances;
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
import java.util.stream.Stream;

/** Finds each Node's server in Nova, for one search, and passes it to {@link PortFetcher}. */
final class ServerSource implements InstanceSource<Server> {
    private static final int FIRST_PAGE = 150;
    private static final int LARGEST_PAGE = 450;
    private static final int SMALLEST_PAGE = 100;

    private final Search search;
    private final Nova nova;
    private final PortFetcher ports;
    private final ProviderIds providerIds;
    /** From the providerID, or else from the systemUUID, which may be no server's. */
    private final Map<NodeIdentity, String> serverIds = new HashMap<>();

    private boolean needsNames;
    private int pageSize = FIRST_PAGE;
    private boolean hasUnreadable;

    ServerSource(Search search, Nova nova, PortFetcher ports, ProviderIds providerIds) {
        this.search = search;
        this.nova = nova;
        this.ports = ports;
        this.providerIds = providerIds;
    }

    void start(Set<NodeIdentity> nodes) {
        List<NodeIdentity> valid = new ArrayList<>();
        for (NodeIdentity node : nodes) {
            Optional<String> id =
                    node.hasProviderId() ? providerIds.serverId(node.providerId()) : Uuids.parse(node.systemUuid());
            if (node.hasProviderId() && id.isEmpty()) {
                search.answer(node, new Lookup.Missing(providerIds.whyInvalid(node.providerId())));
            } else {
                valid.add(node);
                id.ifPresent(serverId -> serverIds.put(node, serverId));
                needsNames |= !node.hasProviderId();
            }
        }
        ports.prefetch(valid.stream().flatMap(node -> serverIdOf(node).stream()).toList());
        ListOrGet.run(search, valid, this);
    }

    @Override
    public List<LookupKey> keysOf(NodeIdentity node) {
        Stream<LookupKey> label = node.hasProviderId() ? Stream.of() : Stream.of(labelOf(node));
        return Stream.concat(serverIdOf(node).stream().map(LookupKey::id), label)
                .toList();
    }

    @Override
    public String idOf(Server server) {
        return server.getId();
    }

    @Override
    public void get(NodeIdentity node) {
        answer(
                List.of(node),
                key -> key.isId() ? nova.server(key.value()).stream().toList() : withLabel(key.value()));
    }

    @Override
    public boolean list(Listing<Server> listing) {
        boolean isComplete = nova.list(() -> pageSize, page -> {
            List<String> related = new ArrayList<>();
            // A server without a name may be any Node's.
            hasUnreadable |= page.stream().anyMatch(listed -> listed.name().isEmpty());
            boolean wantsMore = listing.addPage(page, this::listedKeys, listed -> read(listed, related));
            ports.prefetch(related);
            // Small at first, so that answers start early, and small at the end, so that few are left to write after
            // it.
            pageSize = Ints.constrainToRange(
                    Ints.saturatedCast(listing.estimateRemaining() / 2), SMALLEST_PAGE, LARGEST_PAGE);
            return wantsMore;
        });
        return isComplete && !hasUnreadable;
    }

    @Override
    public boolean isCertain(NodeIdentity node, Server server) {
        return server.getId().equals(serverIds.get(node))
                && (node.hasProviderId() ? possibleReplacement(node, server).isEmpty() : hasNameOf(node, server));
    }

    /** Unless the name is unique, a systemUUID that the list lacks needs a get. */
    @Override
    public boolean isDecided(NodeIdentity node, Instances<Server> listed, boolean isComplete) {
        if (!isComplete || node.hasProviderId()) {
            return false;
        }
        Candidates<Server> best = candidates(node, listed);
        return (best.match() == Match.NAME && best.only().isPresent())
                || (serverIds.containsKey(node)
                        ? best.match() == Match.SYSTEM_UUID
                        : !best.instances().isEmpty());
    }

    @Override
    public void answer(List<NodeIdentity> nodes, Instances<Server> servers) {
        for (NodeIdentity node : nodes) {
            if (node.hasProviderId()) {
                byProviderId(node, servers);
            } else {
                byName(node, servers);
            }
        }
    }

    private void byProviderId(NodeIdentity node, Instances<Server> servers) {
        String id = serverIdOf(node).orElseThrow();
        Optional<Server> own = servers.withId(id);
        Optional<Server> replacement =
                own.flatMap(server -> possibleReplacement(node, server)).flatMap(servers::withId);
        if (own.isEmpty()) {
            search.answer(node, new Lookup.Missing("no server %s has the ID %s".formatted(nova.where(), id)));
        } else if (replacement.isPresent()) {
            String detail = "server %s, which its providerID names, is not running".formatted(id);
            search.answer(node, new Lookup.Missing(detail, replacement.map(Server::getId)));
        } else {
            ports.answerWithPorts(node, own.get(), Match.PROVIDER_ID);
        }
    }

    private void byName(NodeIdentity node, Instances<Server> servers) {
        Candidates<Server> best = candidates(node, servers);
        Optional<Server> only = best.only();
        if (only.isEmpty()) {
            search.answer(node, best.missingOrAmbiguous(() -> notFound(node), Server::getId));
        } else if (mayBeInAnotherRegion(node, only.get())) {
            search.answer(node, new Lookup.Missing(whyUnconfirmed(only.get())));
        } else {
            ports.answerWithPorts(node, only.get(), best.match());
        }
    }

    private Candidates<Server> candidates(NodeIdentity node, Instances<Server> servers) {
        List<Server> sameLabel = servers.with(labelOf(node)).stream()
                .filter(server -> ServerNames.mayBeOneHost(node.name(), server.getName()))
                .toList();
        // The systemUUID costs no call if its server is among those.
        Function<String, Optional<Server>> withId = id -> sameLabel.stream()
                .filter(server -> server.getId().equals(id))
                .findFirst()
                .or(() -> servers.withId(id));
        return Candidates.among(
                sameLabel,
                server -> hasNameOf(node, server),
                () -> serverIdOf(node).flatMap(withId).stream().toList());
    }

    private List<Server> withLabel(String label) {
        return nova.named(ServerNames.patternFor(label)).stream()
                .filter(server -> ServerNames.labelsOf(server.getName()).contains(label))
                .toList();
    }

    private List<LookupKey> listedKeys(Nova.Listed listed) {
        Set<String> labels = needsNames ? ServerNames.labelsOf(listed.name()) : Set.of();
        return Stream.concat(
                        Stream.of(LookupKey.id(listed.id())), labels.stream().map(LookupKey::name))
                .toList();
    }

    /** Leaves out a server that Nova cannot describe, so that its Node has a get. */
    private Optional<Server> read(Nova.Listed listed, List<String> readIds) {
        try {
            Optional<Server> server = listed.read();
            server.map(Server::getId).ifPresent(readIds::add);
            return server;
        } catch (CloudException e) {
            hasUnreadable = true;
            return Optional.empty();
        }
    }

    private Optional<String> serverIdOf(NodeIdentity node) {
        return Optional.ofNullable(serverIds.get(node));
    }

    private static LookupKey labelOf(NodeIdentity node) {
        return LookupKey.name(Candidates.labelOf(node.name()));
    }

    private static boolean hasNameOf(NodeIdentity node, Server server) {
        return server.getName().equalsIgnoreCase(node.name());
    }

    private static Optional<String> possibleReplacement(NodeIdentity node, Server server) {
        return ReplacedInstances.possibleReplacement(node, server.getId(), !server.isActive());
    }

    /** Names repeat across regions, and a wrong providerID cannot be corrected. */
    private boolean mayBeInAnotherRegion(NodeIdentity node, Server server) {
        return serverIdOf(node).filter(id -> !id.equals(server.getId())).isPresent() && nova.isRegionGuessed();
    }

    private String whyUnconfirmed(Server server) {
        return "server %s %s fits its name but not its systemUUID, and names repeat across regions. Set region in [Global]"
                .formatted(server.getId(), nova.where());
    }

    private String notFound(NodeIdentity node) {
        String name = node.name();
        return "no server %s is named %s%s%s"
                .formatted(
                        nova.where(),
                        Text.quote(name),
                        name.contains(".") ? " or, with no other domain, " + Text.quote(Candidates.labelOf(name)) : "",
                        serverIdOf(node)
                                .map(id -> ", or has the Node's systemUUID " + id)
                                .orElse(""));
    }
}
