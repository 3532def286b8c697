package io.nodeaddr.gce;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** Finds the instances whose zone is known: a few with a GET each, and many in the pages of a list. */
record ZonalSearch(Project project, Search search, Map<NodeIdentity, InstanceRef> wanted) implements ListOrGet.Source {
    @Override
    public void list(ListOrGet.Listing listing) {
        ListMultimap<InstanceRef, NodeIdentity> byRef = Multimaps.index(wanted.keySet(), this::refOf);
        UnreachableZones unreachable = project.list(List.of(), page -> {
            for (ComputeApi.Listed each : page) {
                listing.saw(byRef.containsKey(each.ref()));
                byRef.get(each.ref()).stream()
                        .filter(listing::settle)
                        .forEach(node -> search.answer(node, project.lookup(node, each)));
            }
            return listing.isWorthGoingOn();
        });
        Multimaps.index(listing.leftovers(), this::zoneOf)
                .asMap()
                .forEach((zone, nodes) ->
                        unreachable.within(zone).ifPresent(unknown -> probe(List.copyOf(nodes), unknown, listing)));
    }

    /** One request shows whether a zone that the list lacks is down, and then spares its other Nodes theirs. */
    private void probe(List<NodeIdentity> nodes, Lookup unknown, ListOrGet.Listing listing) {
        // At random, so that one failing instance cannot hold its zone at every try.
        NodeIdentity one = nodes.get(ThreadLocalRandom.current().nextInt(nodes.size()));
        try {
            get(one);
            listing.settle(one);
        } catch (CloudException e) {
            nodes.stream().filter(listing::settle).forEach(node -> search.answer(node, unknown));
        }
    }

    @Override
    public void get(NodeIdentity node) {
        InstanceRef ref = refOf(node);
        String hint = node.hasProviderId() ? "" : " (multizone = true would search the whole region)";
        Lookup missing = project.missing("zone " + ref.zone(), ref.name(), hint);
        search.answer(
                node, project.get(ref).map(found -> project.lookup(node, found)).orElse(missing));
    }

    @Override
    public String zoneOf(NodeIdentity node) {
        return refOf(node).zone();
    }

    private InstanceRef refOf(NodeIdentity node) {
        return requireNonNull(wanted.get(node));
    }
}
