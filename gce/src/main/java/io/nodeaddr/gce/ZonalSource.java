package io.nodeaddr.gce;

import static java.util.Objects.requireNonNull;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.InstanceSource;
import io.nodeaddr.cloud.lookup.Listing;
import io.nodeaddr.cloud.lookup.LookupKey;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.gce.ComputeApi.Listed;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** Finds the instances whose zone is known, for one search. */
record ZonalSource(Project project, Search search, Map<NodeIdentity, InstanceRef> refs)
        implements InstanceSource<Listed> {
    @Override
    public List<LookupKey> keysOf(NodeIdentity node) {
        return List.of(keyOf(refOf(node)));
    }

    @Override
    public InstanceRef idOf(Listed listed) {
        return listed.ref();
    }

    @Override
    public void get(NodeIdentity node) {
        answer(List.of(node), key -> project.get(refOf(node)).stream().toList());
    }

    @Override
    public boolean list(Listing<Listed> listing) {
        UnreachableZones unreachable = project.list(
                List.of(), page -> listing.addPage(page, listed -> List.of(keyOf(listed.ref())), Optional::of));
        refs.keySet().stream()
                .filter(node -> !search.hasAnswer(node))
                .collect(Collectors.groupingBy(this::zoneOf))
                .forEach((zone, nodes) -> unreachable.within(zone).ifPresent(unknown -> probe(nodes, unknown)));
        return false; // a zone may be left out
    }

    /** A name is unique in its zone. */
    @Override
    public boolean isCertain(NodeIdentity node, Listed listed) {
        return true;
    }

    @Override
    public void answer(List<NodeIdentity> nodes, Instances<Listed> instances) {
        for (NodeIdentity node : nodes) {
            InstanceRef ref = refOf(node);
            String hint = node.hasProviderId() ? "" : " (multizone = true would search the whole region)";
            search.answer(
                    node,
                    instances
                            .withId(ref.toString())
                            .map(found -> project.lookup(node, found))
                            .orElseGet(() -> project.missing("zone " + ref.zone(), ref.name(), hint)));
        }
    }

    @Override
    public String zoneOf(NodeIdentity node) {
        return refOf(node).zone();
    }

    /** One get shows whether a zone that the list lacks is down. If so, its other Nodes need none. */
    private void probe(List<NodeIdentity> nodes, Lookup unknown) {
        try {
            // At random, so that one failing instance cannot hold its zone at every try.
            get(nodes.get(ThreadLocalRandom.current().nextInt(nodes.size())));
        } catch (CloudException e) {
            nodes.forEach(node -> search.answer(node, unknown));
        }
    }

    private InstanceRef refOf(NodeIdentity node) {
        return requireNonNull(refs.get(node));
    }

    private static LookupKey keyOf(InstanceRef ref) {
        return LookupKey.id(ref.toString());
    }
}
