package io.nodeaddr.vsphere;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.BatchCache;
import io.nodeaddr.cloud.lookup.Batches;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The first half of a search: it ties each Node to a VM. A copy of a VM can have its UUID, so a list settles nothing
 * before its end.
 */
final class VmFinder implements ListOrGet.Source {
    private final Search search;
    private final List<Site> sites;
    private final Map<Site, Batches<Tie>> completions;
    private final Set<Clue> sought = new HashSet<>();
    private final BatchCache<Site, Multimap<Clue, Ref>> names = BatchCache.blocking(unused -> this::listNames);

    VmFinder(Search search, List<Site> sites) {
        this.search = search;
        this.sites = sites;
        this.completions = Maps.toMap(sites, site -> site.completion(search));
    }

    void start(Set<NodeIdentity> nodes) {
        nodes.forEach(node -> sought.addAll(Clue.of(node)));
        ListOrGet.run(search, nodes, this);
    }

    @Override
    public void list(ListOrGet.Listing progress) {
        Listed listed = new Listed(progress);
        Optional<CloudException> failure = Optional.empty();
        for (Site site : sites) {
            try {
                listed.read(site);
            } catch (CloudException e) {
                failure = Optional.of(e);
            }
        }
        List<Tie> ties = new ArrayList<>();
        for (NodeIdentity node : progress.leftovers()) {
            Clue.of(node).stream()
                    .filter(listed.byClue::containsKey)
                    .findFirst()
                    .filter(clue -> listed.isComplete() || isBeyondDoubt(clue, listed.byClue.get(clue)))
                    .ifPresent(clue -> {
                        progress.settle(node);
                        choose(node, clue, listed.byClue.get(clue)).ifPresent(ties::add);
                    });
        }
        complete(ties);
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    @Override
    public void get(NodeIdentity node) {
        Map<Site, CloudException> silent = new LinkedHashMap<>();
        Map<Site, String> partial = new LinkedHashMap<>();
        for (Clue clue : Clue.of(node)) {
            List<Located> fitting = new ArrayList<>();
            for (Site site : sites) {
                try {
                    if (!silent.containsKey(site) && (clue.isUuid() || (silent.isEmpty() && partial.isEmpty()))) {
                        site.vcenter().datacenters().problem().ifPresent(problem -> partial.put(site, problem));
                        ask(site, clue).stream()
                                .filter(VmFinder::counts)
                                .forEach(vm -> fitting.add(new Located(site, vm)));
                    }
                } catch (CloudException e) {
                    silent.put(site, e);
                }
            }
            if (!fitting.isEmpty() && ((silent.isEmpty() && partial.isEmpty()) || isBeyondDoubt(clue, fitting))) {
                complete(choose(node, clue, fitting).stream().toList());
                return;
            }
        }
        if (!silent.isEmpty()) {
            throw silent.values().iterator().next();
        }
        // Not thrown, since failures in a row would stop the requests for Nodes in the other datacenters.
        search.answer(
                node,
                partial.isEmpty()
                        ? new Lookup.Missing(notFound(node))
                        : new Lookup.Unknown(partial.values().iterator().next()));
    }

    private List<Vm> ask(Site site, Clue clue) {
        return clue.isUuid()
                ? site.vcenter().withUuid(clue.text())
                : site.vcenter().vms(names.getAll(List.of(site)).apply(site).get(clue));
    }

    private Multimap<Clue, Ref> listNames(Site site) {
        ImmutableSetMultimap.Builder<Clue, Ref> named = ImmutableSetMultimap.builder();
        site.vcenter()
                .listNames(
                        sought.stream().anyMatch(clue -> clue.source() == Clue.Source.ADDRESS),
                        vm -> Clue.of(vm).stream().filter(sought::contains).forEach(clue -> named.put(clue, vm.ref())));
        return named.build();
    }

    private static boolean counts(Vm vm) {
        return !vm.template() && (!vm.uuid().isEmpty() || vm.gap().isPresent());
    }

    /** Where not all VMs are known, one that is off may be a replica, and a name may have a namesake. */
    private static boolean isBeyondDoubt(Clue clue, List<Located> fitting) {
        return clue.isUuid() && fitting.stream().anyMatch(each -> each.vm().poweredOn());
    }

    /** Answers for the Node itself unless there is one VM to go on with. */
    private Optional<Tie> choose(NodeIdentity node, Clue clue, List<Located> fitting) {
        for (Located each : fitting) {
            if (each.vm().gap().isPresent()) {
                search.answer(node, each.site().unreadable(each.vm().gap().get()));
                return Optional.empty();
            }
        }
        List<Located> running =
                fitting.stream().filter(each -> each.vm().poweredOn()).toList();
        List<Located> best = running.isEmpty() ? fitting : running;
        if (best.size() > 1) {
            search.answer(
                    node, new Lookup.Ambiguous(best.stream().map(Located::title).toList()));
            return Optional.empty();
        }
        Located only = best.get(0);
        return Optional.of(new Tie(node, only.site(), only.vm(), clue.match(node, only.vm())));
    }

    private void complete(List<Tie> ties) {
        completions.forEach((site, batches) -> batches.start(
                ties.stream().filter(tie -> tie.site().equals(site)).toList()));
    }

    private String notFound(NodeIdentity node) {
        String none = "no VM that the user may see in "
                + sites.stream().map(site -> site.vcenter().toString()).collect(joining(" or "));
        if (node.hasProviderId()) {
            return ProviderIds.uuid(node.providerId())
                    .map(uuid -> none + " has the UUID " + uuid)
                    .orElse("the providerID " + Text.quote(node.providerId())
                            + " is not of the form vsphere://UUID or the VM's UUID alone");
        }
        return none + " has " + Text.quote(node.name())
                + (IpAddress.parse(node.name()).isPresent()
                        ? " as its name, host name or address"
                        : " as its name or host name")
                + Uuids.parse(node.systemUuid().strip())
                        .map(uuid -> ", or has the Node's systemUUID " + uuid)
                        .orElse("");
    }

    private record Located(Site site, Vm vm) {
        String title() {
            return vm.uuid() + " (" + vm.name() + ")";
        }
    }

    /** The VMs that fit some Node, from each vCenter whose list was read to its end. */
    private final class Listed {
        private final ListOrGet.Listing progress;
        private final ListMultimap<Clue, Located> byClue = ArrayListMultimap.create();
        private int wholeLists;
        private boolean hasGaps;

        Listed(ListOrGet.Listing progress) {
            this.progress = progress;
        }

        void read(Site site) {
            Map<Ref, Vm> useful = new HashMap<>();
            boolean whole = site.vcenter().listVms(page -> {
                for (Vm vm : page) {
                    boolean fits = counts(vm) && Clue.of(vm).stream().anyMatch(sought::contains);
                    hasGaps |= vm.uuid().isEmpty() && vm.gap().isPresent();
                    progress.saw(fits);
                    if (fits) {
                        useful.put(vm.ref(), vm);
                    }
                }
                return progress.isWorthGoingOn();
            });
            hasGaps |= site.vcenter().datacenters().problem().isPresent();
            if (whole) {
                wholeLists++;
                useful.values().forEach(vm -> Clue.of(vm).forEach(clue -> byClue.put(clue, new Located(site, vm))));
            }
        }

        boolean isComplete() {
            return wholeLists == sites.size() && !hasGaps;
        }
    }
}
