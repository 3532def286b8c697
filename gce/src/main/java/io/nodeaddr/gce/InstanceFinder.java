package io.nodeaddr.gce;

import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.BatchSize;
import io.nodeaddr.cloud.lookup.CircuitBreaker;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.ReplacedInstances;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Sends a Node to {@link ZonalSource} if its zone is known, and otherwise to {@link RegionalSearch}. */
final class InstanceFinder {
    private final Supplier<Project> project;
    private final Supplier<String> localZone;
    private final boolean multizone;

    /** Fifty of the longest names keep the URL under 4 KiB. */
    private final BatchSize namesPerList = new BatchSize(50);

    /** The suppliers may ask the metadata server, and throw {@link CloudException}. */
    InstanceFinder(ComputeApi api, Supplier<String> projectId, Supplier<String> localZone, boolean multizone) {
        this.project = Suppliers.memoize(() -> new Project(projectId.get(), api, new InstanceMapper(api.nameTag())));
        this.localZone = localZone;
        this.multizone = multizone;
    }

    void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        // A metadata server that fails is not asked again for each Node.
        CircuitBreaker metadata = new CircuitBreaker(1);
        ReplacedInstances.find(
                nodes, answer, id -> mayHaveReplacement(id, () -> metadata.call(localZone)), this::search);
    }

    /** Whether the providerID is of this project and region, and a search by name would look beyond its zone. */
    private boolean mayHaveReplacement(String providerId, Supplier<String> local) {
        try {
            String id = project.get().id();
            // A providerID holds the project's ID, which cannot be compared with a number.
            boolean isOurs = id.matches("[0-9]+") || providerId.startsWith(InstanceRef.SCHEME + id + "/");
            return isOurs
                    && InstanceRef.parse(providerId)
                            .map(InstanceRef::zone)
                            .filter(zone -> Names.isWithin(zone, Names.regionOf(local.get())))
                            .filter(zone -> multizone || !zone.equals(local.get()))
                            .isPresent();
        } catch (CloudException noLocalZone) {
            return false;
        }
    }

    private void search(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        Search.run(nodes, answer, ListOrGet.parallelism(nodes.size()), search -> {
            ZonalSource zonal = new ZonalSource(project.get(), search, new HashMap<>());
            List<NodeIdentity> named = new ArrayList<>();
            for (NodeIdentity node : nodes) {
                Optional<InstanceRef> ref = InstanceRef.parse(node.providerId());
                if (ref.isPresent()) {
                    zonal.refs().put(node, ref.get());
                } else if (!node.hasProviderId()
                        && Names.INSTANCE.matcher(labelOf(node)).matches()) {
                    named.add(node);
                } else {
                    search.answer(node, new Lookup.Missing(whyNoneFits(node)));
                }
            }
            try {
                findByName(named, search, zonal);
            } catch (CloudException noLocalZone) {
                search.fail(named, noLocalZone);
            }
            ListOrGet.run(search, zonal.refs().keySet(), zonal);
        });
    }

    private void findByName(List<NodeIdentity> nodes, Search search, ZonalSource zonal) {
        if (!multizone) {
            nodes.forEach(node -> zonal.refs().put(node, new InstanceRef(localZone.get(), labelOf(node))));
        } else if (!nodes.isEmpty()) {
            ListMultimap<String, NodeIdentity> byName = Multimaps.index(nodes, InstanceFinder::labelOf);
            new RegionalSearch(project.get(), search, Names.regionOf(localZone.get()), byName).start(namesPerList);
        }
    }

    private static String labelOf(NodeIdentity node) {
        return Text.firstLabel(node.name());
    }

    private static String whyNoneFits(NodeIdentity node) {
        return node.hasProviderId()
                ? "providerID %s is not of the form gce://PROJECT/ZONE/NAME".formatted(Text.quote(node.providerId()))
                : "no instance can be named " + Text.quote(labelOf(node));
    }
}
