package io.nodeaddr.vsphere;

import static java.util.stream.Collectors.joining;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.ReplacedInstances;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.NodeIdentity;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The configured datacenters of all vCenters. */
final class VsphereCloud implements Cloud {
    private final Optional<Categories> categories;
    private final List<Vcenter> vcenters;
    private final List<VcenterSearch> searches;

    VsphereCloud(Settings settings, CloudCalls calls, InstantSource clock) {
        categories = settings.categories();
        vcenters = settings.vcenters().stream()
                .map(connection -> new Vcenter(connection, calls, clock))
                .toList();
        searches = vcenters.stream()
                .map(vcenter -> new VcenterSearch(vcenter, categories))
                .toList();
    }

    @Override
    public void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        ReplacedInstances.find(nodes, answer, providerId -> true, this::search);
    }

    private void search(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        Search.run(
                nodes,
                answer,
                ListOrGet.parallelism(nodes.size()),
                search -> new VmSource(search, searches).start(nodes));
    }

    @Override
    public String logIn() {
        return vcenters.stream().map(Vcenter::logIn).collect(joining("; "));
    }

    @Override
    public List<Permission> checkPermissions() {
        expireCaches();
        List<Permission> tried = new ArrayList<>();
        for (Vcenter vcenter : vcenters) {
            tried.add(Permission.tried("System.Read on VMs in " + vcenter, true, () -> tryVms(vcenter)));
            if (!vcenter.connection().datacenters().isEmpty()) {
                tried.add(Permission.tried(
                        "System.View on each " + vcenter,
                        false,
                        () -> vcenter.datacenters().requireAll()));
            }
            categories.ifPresent(names -> tried.add(Permission.tried(
                    "reading tags in vCenter " + vcenter.connection().server(),
                    true,
                    () -> vcenter.tags().attachedIn(names.both()))));
        }
        return tried;
    }

    /** vCenter never denies a list. It leaves out what the user may not see. */
    private static void tryVms(Vcenter vcenter) {
        List<Vm> seen = new ArrayList<>();
        vcenter.withUuid(Uuids.NONE);
        vcenter.listVms(page -> !seen.addAll(page));
        if (seen.stream().allMatch(vm -> vm.missingProperty().isPresent())) {
            throw new CloudException(
                    Kind.FORBIDDEN,
                    "the user can read no VM there. Give it the Read-only role, propagated to children.");
        }
    }

    @Override
    public List<Network> networks() {
        return vcenters.stream()
                .flatMap(vcenter -> vcenter.networks().stream())
                .distinct()
                .toList();
    }

    @Override
    public void expireCaches() {
        vcenters.forEach(Vcenter::expireCaches);
    }

    @Override
    public void close() {
        vcenters.forEach(Vcenter::close);
    }
}
