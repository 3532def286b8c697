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
final class VmSource implements InstanceSource<VmSource.VcenterVm> {
    private final Search search;
    private final List<VcenterSearch> vcenters;
    private final Map<VcenterSearch, Batches<Matched<Vm>>> details;
    private final ListMultimap<NodeIdentity, LookupKey> keysByNode = ArrayListMultimap.create();
    private final BatchCache<VcenterSearch, Multimap<LookupKey, MoRef>> names =
            BatchCache.blocking(unused -> this::listNames);
    private final BatchCache<LookupKey, ListMultimap<VcenterSearch, Vm>> byHostName =
            BatchCache.blocking(unused -> this::searchIndexes);
    private final Set<VcenterSearch> fullyListed = new HashSet<>();
    private boolean hasHiddenVms;

    VmSource(Search search, List<VcenterSearch> vcenters) {
        this.search = search;
        this.vcenters = vcenters;
        this.details = Maps.toMap(vcenters, vcenter -> vcenter.details(search));
    }

    void start(Set<NodeIdentity> nodes) {
        nodes.forEach(node -> keysByNode.putAll(node, VmLookupKeys.of(node)));
        ListOrGet.run(search, nodes, this);
    }

    @Override
    public List<LookupKey> keysOf(NodeIdentity node) {
        return keysByNode.get(node);
    }

    /** Not the UUID, which a copy of the VM can have too. */
    @Override
    public Object idOf(VcenterVm found) {
        return List.of(found.vcenter(), found.vm().ref());
    }

    /** A vCenter that fails, or whose datacenters do not all resolve, holds only the Nodes that may be in it. */
    @Override
    public void get(NodeIdentity node) {
        Map<VcenterSearch, CloudException> failed = new LinkedHashMap<>();
        Map<VcenterSearch, String> partial = new LinkedHashMap<>();
        for (LookupKey key : keysOf(node)) {
            List<VcenterVm> fitting = new ArrayList<>();
            for (VcenterSearch vcenter : vcenters) {
                try {
                    if (!failed.containsKey(vcenter) && (key.isId() || (failed.isEmpty() && partial.isEmpty()))) {
                        vcenter.api().datacenters().problem().ifPresent(problem -> partial.put(vcenter, problem));
                        vmsWith(vcenter, key).stream()
                                .filter(VmSource::mayBeANode)
                                .forEach(vm -> fitting.add(new VcenterVm(vcenter, vm)));
                    }
                } catch (CloudException e) {
                    failed.put(vcenter, e);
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
    public boolean list(Listing<VcenterVm> listing) {
        Optional<CloudException> failure = Optional.empty();
        for (VcenterSearch vcenter : vcenters) {
            try {
                list(vcenter, listing);
            } catch (CloudException e) {
                failure = Optional.of(e);
            }
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
        return fullyListed.size() == vcenters.size() && !hasHiddenVms;
    }

    /** Nothing is certain before the list ends, since a later page may hold a copy of the VM with the same UUID. */
    @Override
    public boolean isDecided(NodeIdentity node, Instances<VcenterVm> listed, boolean isComplete) {
        return bestKey(node, listed)
                .filter(key -> isComplete || isRunningWithUuid(key, inFullLists(listed, key)))
                .isPresent();
    }

    @Override
    public void answer(List<NodeIdentity> nodes, Instances<VcenterVm> listed) {
        fetchDetails(nodes.stream()
                .flatMap(node ->
                        bestKey(node, listed).flatMap(key -> choose(node, key, inFullLists(listed, key))).stream())
                .toList());
    }

    private void list(VcenterSearch vcenter, Listing<VcenterVm> listing) {
        boolean readLastPage = vcenter.api().listVms(page -> {
            hasHiddenVms |= page.stream()
                    .anyMatch(vm -> vm.uuid().isEmpty() && vm.missingProperty().isPresent());
            return listing.addPage(
                    page,
                    vm -> mayBeANode(vm) ? VmLookupKeys.of(vm) : List.of(),
                    vm -> Optional.of(new VcenterVm(vcenter, vm)));
        });
        hasHiddenVms |= vcenter.api().datacenters().problem().isPresent();
        if (readLastPage) {
            fullyListed.add(vcenter);
        }
    }

    private Optional<LookupKey> bestKey(NodeIdentity node, Instances<VcenterVm> listed) {
        return keysOf(node).stream()
                .filter(key -> !inFullLists(listed, key).isEmpty())
                .findFirst();
    }

    private List<VcenterVm> inFullLists(Instances<VcenterVm> listed, LookupKey key) {
        return listed.with(key).stream()
                .filter(each -> fullyListed.contains(each.vcenter()))
                .toList();
    }

    private List<Vm> vmsWith(VcenterSearch vcenter, LookupKey key) {
        if (key.isId()) {
            return vcenter.api().withUuid(key.value());
        }
        // The index has what VMware Tools report, so it may lack a VM that is off. That matters only if none is on.
        if (key.type() == LookupKey.Type.HOST_NAME
                && byHostName.get(key).values().stream().anyMatch(vm -> vm.poweredOn() && mayBeANode(vm))) {
            return byHostName.get(key).get(vcenter);
        }
        return vcenter.api().vms(names.get(vcenter).get(key));
    }

    private ListMultimap<VcenterSearch, Vm> searchIndexes(LookupKey hostName) {
        ListMultimap<VcenterSearch, Vm> found = ArrayListMultimap.create();
        vcenters.forEach(vcenter -> found.putAll(vcenter, vcenter.api().withHostName(hostName.value())));
        return found;
    }

    private Multimap<LookupKey, MoRef> listNames(VcenterSearch vcenter) {
        ImmutableSetMultimap.Builder<LookupKey, MoRef> named = ImmutableSetMultimap.builder();
        Set<LookupKey> nodeKeys = Set.copyOf(keysByNode.values());
        boolean withAddresses = nodeKeys.stream().anyMatch(key -> key.type() == LookupKey.Type.ADDRESS);
        vcenter.api()
                .listNames(
                        withAddresses,
                        vm -> VmLookupKeys.of(vm).stream()
                                .filter(nodeKeys::contains)
                                .forEach(key -> named.put(key, vm.ref())));
        return named.build();
    }

    private static boolean mayBeANode(Vm vm) {
        return !vm.template() && (!vm.uuid().isEmpty() || vm.missingProperty().isPresent());
    }

    /** The only safe match while some VMs are unknown: a VM that is off may be a replica, and names repeat. */
    private static boolean isRunningWithUuid(LookupKey key, List<VcenterVm> fitting) {
        return key.isId() && fitting.stream().anyMatch(each -> each.vm().poweredOn());
    }

    /** Returns the Node's VM. If one cannot be read, or several fit, it answers for the Node instead. */
    private Optional<Matched<VcenterVm>> choose(NodeIdentity node, LookupKey key, List<VcenterVm> fitting) {
        for (VcenterVm each : fitting) {
            if (each.vm().missingProperty().isPresent()) {
                search.answer(
                        node,
                        each.vcenter().unreadable(each.vm().missingProperty().get()));
                return Optional.empty();
            }
        }
        List<VcenterVm> running =
                fitting.stream().filter(each -> each.vm().poweredOn()).toList();
        List<VcenterVm> best = running.isEmpty() ? fitting : running;
        if (best.size() > 1) {
            search.answer(
                    node,
                    new Lookup.Ambiguous(best.stream().map(VcenterVm::title).toList()));
            return Optional.empty();
        }
        VcenterVm only = best.get(0);
        return Optional.of(new Matched<>(node, only, VmLookupKeys.match(key, node, only.vm())));
    }

    private void fetchDetails(List<Matched<VcenterVm>> matches) {
        details.forEach((vcenter, batches) -> batches.start(matches.stream()
                .filter(each -> each.instance().vcenter().equals(vcenter))
                .map(each -> new Matched<>(each.node(), each.instance().vm(), each.match()))
                .toList()));
    }

    private String notFound(NodeIdentity node) {
        String none = "no VM that the user may see in "
                + vcenters.stream().map(vcenter -> vcenter.api().toString()).collect(joining(" or "));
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
    record VcenterVm(VcenterSearch vcenter, Vm vm) {
        String title() {
            return vm.uuid() + " (" + vm.name() + ")";
        }
    }
}
