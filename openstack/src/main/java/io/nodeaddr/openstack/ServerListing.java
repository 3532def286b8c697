package io.nodeaddr.openstack;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Ints;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.NameMatch;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One pass through the project's servers. Each page waits for the one before, so it only sorts the servers out. */
final class ServerListing {
    private static final int FIRST_PAGE = 150;
    private static final int LARGEST_PAGE = 450;
    private static final int SMALLEST_PAGE = 100;

    private final ListOrGet.Listing progress;
    private final PortFetcher ports;
    private final ListMultimap<String, NodeIdentity> byServerId = ArrayListMultimap.create();

    /** For each label that a Node without a providerID has, the servers that have it too, by ID. */
    private final Map<String, Map<String, Server>> namesakes = new HashMap<>();

    private final Map<String, Server> guessed = new HashMap<>();
    private int pageSize = FIRST_PAGE;
    private boolean skippedOne;

    ServerListing(Collection<Wanted> wanted, ListOrGet.Listing progress, PortFetcher ports) {
        this.progress = progress;
        this.ports = ports;
        for (Wanted each : wanted) {
            each.serverId().ifPresent(id -> byServerId.put(id, each.node()));
            if (!each.node().hasProviderId()) {
                namesakes.put(each.label(), new LinkedHashMap<>());
            }
        }
    }

    /** Whether every server was seen. If a page fails, what was found until then stays found. */
    boolean readAll(Nova nova) {
        return nova.list(() -> pageSize, this::takePage) && !skippedOne;
    }

    /** Empty if Nova must be asked about this Node: absence from a list proves nothing. */
    Optional<NameMatch<Server>> nameMatch(Wanted wanted) {
        return Optional.ofNullable(namesakes.get(wanted.label()))
                .filter(servers -> !wanted.node().hasProviderId())
                .map(servers -> wanted.byName(servers.values()))
                .filter(byName -> byName.isSettled()
                        || wanted.serverId()
                                .map(guessed::containsKey)
                                .orElse(!byName.instances().isEmpty()));
    }

    /** A listed server that some Node's systemUUID names. */
    Optional<Server> server(String id) {
        return Optional.ofNullable(guessed.get(id));
    }

    private boolean takePage(List<Nova.Listed> page) {
        List<String> likely = new ArrayList<>();
        for (Nova.Listed listed : page) {
            try {
                take(listed).ifPresent(server -> likely.add(server.getId()));
            } catch (CloudException e) {
                skippedOne = true; // if it is a Node's server, that Node is a leftover
            }
        }
        ports.expect(likely);
        // Small at first, so that answers start early, and small at the end, so that few are left to write after it.
        pageSize = Ints.constrainToRange(Ints.saturatedCast(progress.stillToList() / 2), SMALLEST_PAGE, LARGEST_PAGE);
        return progress.isWorthGoingOn();
    }

    /** Gives the server if it may be a Node's. One without a name may be anybody's. */
    private Optional<Server> take(Nova.Listed listed) {
        List<NodeIdentity> claimants = byServerId.get(listed.id());
        List<Map<String, Server>> sharingLabel = namesakes.isEmpty()
                ? List.of()
                : ServerNames.labelsOf(listed.name()).stream()
                        .flatMap(label -> Stream.ofNullable(namesakes.get(label)))
                        .toList();
        boolean ofUse = !claimants.isEmpty() || !sharingLabel.isEmpty();
        skippedOne |= listed.name().isEmpty();
        progress.saw(ofUse);
        Optional<Server> read = ofUse ? listed.read() : Optional.empty();
        read.ifPresent(server -> {
            sharingLabel.forEach(servers -> servers.put(server.getId(), server));
            claimants.forEach(node -> claim(node, server));
        });
        return read;
    }

    /** Whether the server is not running, while the Node's kubelet says that it runs on another. */
    static boolean mayBeReplaced(NodeIdentity node, String serverId, boolean isActive) {
        return !isActive
                && Uuids.parse(node.systemUuid())
                        .filter(id -> !id.equals(serverId))
                        .isPresent();
    }

    /** Where name and systemUUID agree, no server on a later page can change the outcome. */
    private void claim(NodeIdentity node, Server server) {
        if (!node.hasProviderId() && !server.getName().equalsIgnoreCase(node.name())) {
            guessed.put(server.getId(), server);
        } else if (!mayBeReplaced(node, server.getId(), server.isActive()) && progress.settle(node)) {
            ports.found(node, server, node.hasProviderId() ? Match.PROVIDER_ID : Match.NAME);
        }
    }
}
