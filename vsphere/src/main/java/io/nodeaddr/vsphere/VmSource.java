package io.nodeaddr.vsphere;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.BatchCache;
import io.nodeaddr.cloud.lookup.Batches;
import io.nodeaddr.cloud.lookup.InstanceSource;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.Listing;
import io.nodeaddr.cloud.lookup.LookupKey;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds each Node's VM in all vCenters, for one search, and passes it to {@link VcenterSearch}. */
final class VmSource implements InstanceSource<VmSource.Located> {
    private final Search search;
    private final List<VcenterSearch> sites;
    private final Map<VcenterSearch, Batches<Matched<Vm>>> details;
    private final Set<LookupKey> nodeKeys = new HashSet<>();
    private final BatchCache<VcenterSearch, Multimap<LookupKey, Ref>> names =
            BatchCache.blocking(unused -> this::listNames);
    private final Set<VcenterSearch> fullyListed = new HashSet<>();
    private boolean hasHiddenVms;

    VmSource(Search search, List<VcenterSearch> sites) {
        this.search = search;
        this.sites = sites;
        this.details = Maps.toMap(sites, site -> site.details(search));
    }

    void start(Set<NodeIdentity> nodes) {
        nodes.forEach(node -> nodeKeys.addAll(keysOf(node)));
        ListOrGet.run(search, nodes, this);
    }

    @Override
    public List<LookupKey> keysOf(NodeIdentity node) {
        return VmLookupKeys.of(node);
    }

    /** Not the UUID, which a copy of the VM can have too. */
    @Override
    public Object idOf(Located located) {
        return List.of(located.site(), located.vm().ref());
    }

    /** A vCenter that fails, or whose datacenters do not all resolve, holds only the Nodes that may be in it. */
    @Override
    public void get(NodeIdentity node) {
        Map<VcenterSearch, CloudException> failed = new LinkedHashMap<>();
        Map<VcenterSearch, String> partial = new LinkedHashMap<>();
        for (LookupKey key : keysOf(node)) {
            List<Located> fitting = new ArrayList<>();
            for (VcenterSearch site : sites) {
                try {
                    if (!failed.containsKey(site) && (key.isId() || (failed.isEmpty() && partial.isEmpty()))) {
                        site.vcenter().datacenters().problem().ifPresent(problem -> partial.put(site, problem));
                        vmsWith(site, key).stream()
                                .filter(VmSource::mayBeANode)
                                .forEach(vm -> fitting.add(new Located(site, vm)));
                    }
                } catch (CloudException e) {
                    failed.put(site, e);
                }
            }
            if (!fitting.isEmpty() && ((failed.isEmpty() && partial.isEmpty()) || isRunningWithUuid(key, fitting))) {
                fetchDetails(choose(node, key, fitting).stream().toList());
                return;
            }
        }
        if (!failed.isEmpty()) {
            throw failed.values().iterator().next();
        }
        // Not thrown, since failures in a row would stop the requests for Nodes in the other datacenters.
        search.answer(
                node,
                partial.isEmpty()
                        ? new Lookup.Missing(notFound(node))
                        : new Lookup.Unknown(partial.values().iterator().next()));
    }

    /** Lists every vCenter before it throws the failure of one. */
    @Override
    public boolean list(Listing<Located> listing) {
        Optional<CloudException> failure = Optional.empty();
        for (VcenterSearch site : sites) {
            try {
                list(site, listing);
            } catch (CloudException e) {
                failure = Optional.of(e);
            }
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
        return fullyListed.size() == sites.size() && !hasHiddenVms;
    }

    /** A later page may hold a copy of the VM with the same UUID. */
    @Override
    public boolean isCertain(NodeIdentity node, Located located) {
        return false;
    }

    @Override
    public boolean isDecided(NodeIdentity node, Instances<Located> listed, boolean isComplete) {
        return bestKey(node, listed)
                .filter(key -> isComplete || isRunningWithUuid(key, inFullLists(listed, key)))
                .isPresent();
    }

    @Override
    public void answer(List<NodeIdentity> nodes, Instances<Located> listed) {
        fetchDetails(nodes.stream()
                .flatMap(node ->
                        bestKey(node, listed).flatMap(key -> choose(node, key, inFullLists(listed, key))).stream())
                .toList());
    }

    private void list(VcenterSearch site, Listing<Located> listing) {
        boolean readLastPage = site.vcenter().listVms(page -> {
            hasHiddenVms |=
                    page.stream().anyMatch(vm -> vm.uuid().isEmpty() && vm.gap().isPresent());
            return listing.addPage(
                    page,
                    vm -> mayBeANode(vm) ? VmLookupKeys.of(vm) : List.of(),
                    vm -> Optional.of(new Located(site, vm)));
        });
        hasHiddenVms |= site.vcenter().datacenters().problem().isPresent();
        if (readLastPage) {
            fullyListed.add(site);
        }
    }

    private Optional<LookupKey> bestKey(NodeIdentity node, Instances<Located> listed) {
        return keysOf(node).stream()
                .filter(key -> !inFullLists(listed, key).isEmpty())
                .findFirst();
    }

    private List<Located> inFullLists(Instances<Located> listed, LookupKey key) {
        return listed.with(key).stream()
                .filter(each -> fullyListed.contains(each.site()))
                .toList();
    }

    private List<Vm> vmsWith(VcenterSearch site, LookupKey key) {
        return key.isId()
                ? site.vcenter().withUuid(key.value())
                : site.vcenter().vms(names.get(site).get(key));
    }

    private Multimap<LookupKey, Ref> listNames(VcenterSearch site) {
        ImmutableSetMultimap.Builder<LookupKey, Ref> named = ImmutableSetMultimap.builder();
        boolean withAddresses = nodeKeys.stream().anyMatch(key -> key.type() == LookupKey.Type.ADDRESS);
        site.vcenter()
                .listNames(
                        withAddresses,
                        vm -> VmLookupKeys.of(vm).stream()
                                .filter(nodeKeys::contains)
                                .forEach(key -> named.put(key, vm.ref())));
        return named.build();
    }

    private static boolean mayBeANode(Vm vm) {
        return !vm.template() && (!vm.uuid().isEmpty() || vm.gap().isPresent());
    }

    /** The only safe match while some VMs are unknown: a VM that is off may be a replica, and names repeat. */
    private static boolean isRunningWithUuid(LookupKey key, List<Located> fitting) {
        return key.isId() && fitting.stream().anyMatch(each -> each.vm().poweredOn());
    }

    /** Returns the Node's VM. If one cannot be read, or several fit, it answers for the Node instead. */
    private Optional<Matched<Located>> choose(NodeIdentity node, LookupKey key, List<Located> fitting) {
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
        return Optional.of(new Matched<>(node, only, VmLookupKeys.match(key, node, only.vm())));
    }

    private void fetchDetails(List<Matched<Located>> matches) {
        details.forEach((site, batches) -> batches.start(matches.stream()
                .filter(each -> each.instance().site().equals(site))
                .map(each -> new Matched<>(each.node(), each.instance().vm(), each.match()))
                .toList()));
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

    /** A VM, and the vCenter that has it. */
    record Located(VcenterSearch site, Vm vm) {
        String title() {
            return vm.uuid() + " (" + vm.name() + ")";
        }
    }
}
