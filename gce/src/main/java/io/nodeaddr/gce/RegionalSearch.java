package io.nodeaddr.gce;

import com.google.common.base.Suppliers;
import com.google.common.collect.Collections2;
import com.google.common.collect.ListMultimap;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.BatchSize;
import io.nodeaddr.cloud.lookup.Batches;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.gce.ComputeApi.Listed;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Finds instances by name in all zones of a region. The last page could hold a second instance of a name, so each
 * batch of names has a filtered list of its own, and waits for no other.
 */
final class RegionalSearch {

    private final Project project;
    private final Search search;
    private final String region;
    private final ListMultimap<String, NodeIdentity> byName;
    private final Supplier<List<String>> zones = Suppliers.memoize(this::listZones);

    private final Batches<NodeIdentity> gets;

    /** Each name must fit {@link Names#INSTANCE}. */
    RegionalSearch(Project project, Search search, String region, ListMultimap<String, NodeIdentity> byName) {
        this.project = project;
        this.search = search;
        this.region = region;
        this.byName = byName;
        this.gets = Batches.ofOne(search, this::getInEachZone, node -> String.join(",", zonesOf(node)));
    }

    void start(BatchSize namesPerList) {
        new Batches<>(search, namesPerList, this::list, this::getInstead).start(byName.keySet());
    }

    private void list(List<String> names) {
        // By zone and name, since a list that changes between its pages can show an instance twice.
        Map<InstanceRef, Listed> listed = new HashMap<>();
        UnreachableZones unreachable = project.list(names, page -> {
            page.stream()
                    .filter(each -> names.contains(each.ref().name()))
                    .forEach(each -> listed.put(each.ref(), each));
            return true;
        });
        nodesOf(names).forEach(node -> search.answer(node, choose(node, listed.values(), unreachable)));
    }

    /** Without a list, each zone that could have the instance must answer, since any could have one of the same name. */
    private void getInstead(List<String> names, CloudException listFailure) {
        for (NodeIdentity node : nodesOf(names)) {
            if (ListOrGet.mayGetAfter(listFailure) && !zonesOf(node).isEmpty()) {
                gets.start(List.of(node));
            } else {
                search.fail(List.of(node), listFailure);
            }
        }
    }

    private void getInEachZone(NodeIdentity node) {
        List<Listed> found = zonesOf(node).stream()
                .flatMap(zone -> project.get(new InstanceRef(zone, Text.firstLabel(node.name()))).stream())
                .toList();
        search.answer(node, choose(node, found, new UnreachableZones()));
    }

    private List<String> zonesOf(NodeIdentity node) {
        return statedZone(node).map(List::of).orElseGet(zones);
    }

    /** Empty if the call fails: the permission is optional, and the list's failure is the one to report. */
    private List<String> listZones() {
        try {
            return project.api().zones(project.id()).stream()
                    .filter(zone -> Names.isWithin(zone, region))
                    .distinct()
                    .toList();
        } catch (CloudException e) {
            return List.of();
        }
    }

    private Lookup choose(NodeIdentity node, Collection<Listed> listed, UnreachableZones unreachable) {
        String name = Text.firstLabel(node.name());
        Map<String, Lookup> here = new TreeMap<>();
        Set<String> elsewhere = new TreeSet<>();
        for (Listed each : Collections2.filter(listed, each -> each.ref().name().equals(name))) {
            if (Names.isWithin(each.ref().zone(), region)) {
                here.put(each.ref().toString(), project.lookup(node, each));
            } else {
                elsewhere.add(Text.printable(each.ref().zone()));
            }
        }
        int best = here.values().stream().mapToInt(RegionalSearch::rank).max().orElse(0);
        here.values().removeIf(lookup -> rank(lookup) < best);
        if (here.size() > 1 && best > 0) {
            return new Lookup.Ambiguous(List.copyOf(here.keySet()));
        }
        String hint = elsewhere.isEmpty() ? "" : " (one in %s is; check local-zone)".formatted(Text.list(elsewhere));
        return unreachable
                .within(statedZone(node).orElse(region))
                .or(() -> here.values().stream().findFirst())
                .orElseGet(() -> project.missing("region " + region, name, hint));
    }

    /** The full name beats a guess. An instance that cannot be read might have the full name. */
    private static int rank(Lookup lookup) {
        if (lookup instanceof Lookup.Missing) {
            return 0;
        }
        return lookup instanceof Lookup.Found found && found.match() == Lookup.Match.FIRST_LABEL ? 1 : 2;
    }

    private Optional<String> statedZone(NodeIdentity node) {
        return new NodeName(node.name())
                .zone()
                .filter(zone -> Names.regionOf(zone).equals(region));
    }

    private List<NodeIdentity> nodesOf(List<String> names) {
        return names.stream().flatMap(name -> byName.get(name).stream()).toList();
    }
}
