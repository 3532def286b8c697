package io.nodeaddr.aws;

import io.nodeaddr.cloud.lookup.BatchSize;
import io.nodeaddr.cloud.lookup.Batches;
import io.nodeaddr.cloud.lookup.ReplacedInstances;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Finds instances by ID or by name. EC2 filters by many of either at once, so no search lists the whole region. */
final class InstanceFinder {
    private static final int PARALLELISM = 4;

    /** The form of a private DNS name. It rules out the wildcards of EC2's filters. */
    private static final Pattern HOST_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,252}");

    /**
     * A Node costs up to two filter values. The SDK holds a whole reply as a tree, so this times the parallelism also
     * bounds the memory in use.
     */
    private final BatchSize size = new BatchSize(Ec2Api.MAX_FILTER_VALUES / 2);

    private final Ec2Api api;
    private final Networks networks;
    private final Placements placements;
    private final OwnCluster cluster;
    private final String nameTag;

    InstanceFinder(Ec2Api api, Networks networks, Placements placements, OwnCluster cluster, String nameTag) {
        this.nameTag = nameTag;
        this.api = api;
        this.networks = networks;
        this.placements = placements;
        this.cluster = cluster;
    }

    void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        ReplacedInstances.find(nodes, answer, this::isLocal, this::search);
    }

    private boolean isLocal(String providerId) {
        ProviderId id = ProviderId.parse(providerId);
        return id.namesInstance()
                && Regions.ofZone(id.zone()).map(api.region()::equals).orElse(true);
    }

    private void search(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        Search.run(nodes, answer, PARALLELISM, search -> {
            List<NodeIdentity> byId = new ArrayList<>();
            List<NodeIdentity> byName = new ArrayList<>();
            for (NodeIdentity node : nodes) {
                whyNoInstanceFits(node)
                        .ifPresentOrElse(
                                detail -> search.answer(node, new Lookup.Missing(detail)),
                                () -> (IdFinder.idOf(node).namesInstance() ? byId : byName).add(node));
            }
            api.logIn(); // first, so that a failed login does not make the batches halve
            InstanceMapper mapper = new InstanceMapper(networks, placements, cluster.identity(), nameTag);
            // By name first: those Nodes are new, and wait to be scheduled on.
            new Batches<>(search, size, new NameFinder(api, mapper, search)::get, search::fail).start(byName);
            Function<NodeIdentity, String> zoneOf = node -> IdFinder.idOf(node).zone();
            new Batches<>(search, size, new IdFinder(api, mapper, search)::get, search::fail, zoneOf).start(byId);
        });
    }

    private Optional<String> whyNoInstanceFits(NodeIdentity node) {
        ProviderId id = IdFinder.idOf(node);
        if (id.namesInstance()) {
            return node.hasProviderId() ? Optional.empty() : NodeNames.whyElsewhere(node.name(), api.region());
        } else if (id.instance().startsWith("fargate-")) {
            return Optional.of("a Fargate node has no EC2 instance");
        } else if (node.hasProviderId()) {
            return Optional.of(
                    "the providerID %s is not of the form aws:///ZONE/INSTANCE-ID, aws:///INSTANCE-ID or the ID alone"
                            .formatted(Text.quote(node.providerId())));
        }
        return HOST_NAME.matcher(node.name()).matches()
                ? Optional.empty()
                : Optional.of(Text.quote(node.name()) + " cannot be a private DNS name");
    }
}
