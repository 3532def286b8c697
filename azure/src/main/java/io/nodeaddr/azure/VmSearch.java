package io.nodeaddr.azure;

import com.google.common.collect.Lists;
import io.nodeaddr.azure.ArmResource.NetworkInterface;
import io.nodeaddr.azure.ArmResource.PublicIp;
import io.nodeaddr.azure.ArmResource.Vm;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Follows VMs to their NICs, and those to their public addresses, each of which may be in another group. */
final class VmSearch {
    private static final String ZONE_LABEL = "topology.kubernetes.io/zone";

    private final Search search;
    private final InstanceMapper mapper;
    private final ResourceCache<Vm> vms;
    private final ResourceCache<NetworkInterface> nics;
    private final ResourceCache<PublicIp> publicIps;

    VmSearch(Arm arm, Search search, InstanceMapper mapper) {
        ArmRateLimiter limiter = new ArmRateLimiter();
        this.search = search;
        this.mapper = mapper;
        this.vms = new ResourceCache<>(limiter, arm::vm, arm::vms);
        this.nics = new ResourceCache<>(limiter, arm::nic, arm::nics);
        this.publicIps = new ResourceCache<>(limiter, arm::publicIp, arm::publicIps);
    }

    /** Takes a VM that this search has listed already. */
    Matched<ResourceId> found(NodeIdentity node, Vm vm, Match match) {
        vms.put(vm);
        return new Matched<>(node, vm.ref(), match);
    }

    /** Returns at once. Each home is searched by itself, so that none waits for another's lists. */
    void start(List<Matched<ResourceId>> wanted) {
        for (List<Matched<ResourceId>> sameScope : wanted.stream()
                .collect(Collectors.groupingBy(each -> each.instance().scope()))
                .values()) {
            search.fork(Lists.transform(sameScope, Matched::node), () -> searchScope(new ArrayList<>(sameScope)));
        }
    }

    private void searchScope(List<Matched<ResourceId>> wanted) {
        List<Vm> listed = vms.prefetch(wanted.stream().map(Matched::instance));
        List<NetworkInterface> interfaces = nics.prefetch(listed.stream().flatMap(vm -> vm.nics().stream()));
        publicIps.prefetch(interfaces.stream()
                .flatMap(nic -> nic.configs().stream())
                .flatMap(config -> config.publicIp().stream()));
        // Shuffled, so that the same few failing VMs cannot stop the others at every try.
        Collections.shuffle(wanted);
        wanted.forEach(each -> search.fork(List.of(each.node()), () -> search.answer(each.node(), lookUp(each))));
    }

    private Lookup lookUp(Matched<ResourceId> wanted) {
        ResourceId ref = wanted.instance();
        Optional<Vm> found = vms.get(ref);
        if (found.isEmpty()) {
            return new Lookup.Missing("%s has no VM %s".formatted(ref.scope(), Text.quote(ref.name())));
        }
        Vm vm = found.get();
        List<NetworkInterface> interfaces =
                vm.nics().stream().map(nic -> part(nics, nic, vm)).toList();
        return new Lookup.Found(
                mapper.instance(
                        vm,
                        zoneOf(vm, wanted.node()),
                        interfaces,
                        ip -> part(publicIps, ip, vm).address()),
                wanted.match());
    }

    /** The fault domain costs a call for each VM, so it is asked for only while the Node has no zone. */
    private String zoneOf(Vm vm, NodeIdentity node) {
        return !vm.zone().isEmpty() || node.labels().containsKey(ZONE_LABEL)
                ? vm.zone()
                : mapper.faultDomain(vm, () -> vms.fetch(vm.ref()).map(Vm::zone).orElse(""));
    }

    private static <T extends ArmResource> T part(ResourceCache<T> cache, ResourceId ref, Vm vm) {
        return cache.get(ref)
                .orElseThrow(() -> new CloudException(
                        Kind.NOT_FOUND,
                        "VM %s refers to %s, which does not exist. That is normal while a VM is being changed."
                                .formatted(vm.ref(), ref)));
    }
}
