package io.nodeaddr.azure;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.nodeaddr.azure.ArmResource.NetworkInterface;
import io.nodeaddr.azure.ArmResource.PublicIp;
import io.nodeaddr.azure.ArmResource.Vm;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Follows the VMs of one group or scale set to their NICs, and those to their public addresses. A list can only be read
 * page after page, so the three lists run at once, and a Node is answered when its last part arrives. What no list gave
 * has a get.
 */
final class VmSearch {
    private static final String ZONE_LABEL = "topology.kubernetes.io/zone";

    private final Arm arm;
    private final Search search;
    private final InstanceMapper mapper;
    private final ResourceCache<Vm> vms = new ResourceCache<>();
    private final ResourceCache<NetworkInterface> nics = new ResourceCache<>();
    private final ResourceCache<PublicIp> publicIps = new ResourceCache<>();
    private final Set<Matched<ResourceId>> pending = new HashSet<>();
    private final Multiset<Stage> runningLists = EnumMultiset.create(Stage.class);
    private int expectedNodes;

    VmSearch(Arm arm, Search search, InstanceMapper mapper) {
        this.arm = arm;
        this.search = search;
        this.mapper = mapper;
    }

    /** Returns at once, as the next two do. */
    synchronized void add(List<Matched<ResourceId>> nodes) {
        pending.addAll(nodes);
        advance(nodes);
    }

    /** Takes Nodes whose VMs have been read already. */
    synchronized void addRead(List<Matched<Vm>> nodes) {
        nodes.forEach(each -> vms.put(each.instance()));
        add(nodes.stream()
                .map(each -> new Matched<>(each.node(), each.instance().ref(), each.match()))
                .toList());
    }

    /** Says how many Nodes may still be added. No get starts until that is none. */
    synchronized void expect(int nodes) {
        expectedNodes = nodes;
        advance(List.of());
    }

    private synchronized void advance(Collection<Matched<ResourceId>> changed) {
        changed.stream()
                .filter(each -> pending.contains(each) && awaitParts(each))
                .forEach(this::answer);
        startLists(Stage.VMS, vms, arm::vms);
        startLists(Stage.NICS, nics, arm::nics);
        startLists(Stage.PUBLIC_IPS, publicIps, arm::publicIps);
        if (expectedNodes == 0 && runningLists.isEmpty()) {
            List<Matched<ResourceId>> rest = new ArrayList<>(pending);
            // Shuffled, so that the same few failing VMs cannot stop the others at every try.
            Collections.shuffle(rest);
            rest.forEach(this::answer);
        }
    }

    /** Returns whether all of them are cached. */
    private boolean awaitParts(Matched<ResourceId> node) {
        return vms.await(List.of(node.instance()), node)
                .flatMap(vm -> nics.await(vm.get(0).nics(), node))
                .flatMap(interfaces -> publicIps.await(
                        interfaces.stream()
                                .flatMap(nic -> nic.configs().stream())
                                .flatMap(config -> config.publicIp().stream())
                                .toList(),
                        node))
                .isPresent();
    }

    private <T extends ArmResource> void startLists(
            Stage stage, ResourceCache<T> cache, BiConsumer<ListScope, Predicate<List<T>>> list) {
        for (ListScope scope : cache.takeScopesToList()) {
            runningLists.add(stage);
            AtomicInteger uselessPages = new AtomicInteger();
            search.fork(List.of(), () -> {
                try {
                    list.accept(scope, page -> addPage(stage, cache, scope, page, uselessPages));
                } catch (CloudException e) {
                    if (!ListOrGet.mayGetAfter(e)) {
                        fail(e);
                    }
                } finally {
                    endList(stage);
                }
            });
        }
    }

    /** Returns false once the useless pages have cost as many calls as getting the remaining resources would. */
    private synchronized <T extends ArmResource> boolean addPage(
            Stage stage, ResourceCache<T> cache, ListScope scope, List<T> page, AtomicInteger uselessPages) {
        // Until the earlier stages end, any resource may turn out to be needed.
        boolean mayNeedAny = expectedNodes > 0 || runningLists.stream().anyMatch(other -> other.compareTo(stage) < 0);
        List<Matched<ResourceId>> changed = new ArrayList<>();
        for (T resource : page) {
            if (mayNeedAny || cache.isAwaited(resource)) {
                changed.addAll(cache.put(resource));
            }
        }
        advance(changed);
        int unanswered = pending.size() + expectedNodes;
        return unanswered > 0
                && uselessPages.addAndGet(changed.isEmpty() ? 1 : 0)
                        < (mayNeedAny ? unanswered : cache.countAwaited(scope));
    }

    private synchronized void endList(Stage stage) {
        runningLists.remove(stage);
        advance(List.of());
    }

    private synchronized void fail(CloudException failure) {
        search.fail(pending.stream().map(Matched::node).toList(), failure);
        pending.clear();
    }

    private void answer(Matched<ResourceId> wanted) {
        pending.remove(wanted);
        search.fork(List.of(wanted.node()), () -> search.answer(wanted.node(), lookUp(wanted)));
    }

    private Lookup lookUp(Matched<ResourceId> wanted) {
        ResourceId ref = wanted.instance();
        Optional<Vm> found = vms.get(ref).or(() -> arm.vm(ref));
        if (found.isEmpty()) {
            return new Lookup.Missing("%s has no VM %s".formatted(ref.scope(), Text.quote(ref.name())));
        }
        Vm vm = found.get();
        List<NetworkInterface> interfaces =
                vm.nics().stream().map(nic -> part(nics, arm::nic, nic, vm)).toList();
        return new Lookup.Found(
                mapper.instance(
                        vm,
                        zoneOf(vm, wanted.node()),
                        interfaces,
                        ip -> part(publicIps, arm::publicIp, ip, vm).address()),
                wanted.match());
    }

    /** The fault domain costs a call for each VM, so it is asked for only while the Node has no zone. */
    private String zoneOf(Vm vm, NodeIdentity node) {
        return !vm.zone().isEmpty() || node.labels().containsKey(ZONE_LABEL)
                ? vm.zone()
                : mapper.faultDomain(vm, () -> arm.vm(vm.ref()).map(Vm::zone).orElse(""));
    }

    private static <T extends ArmResource> T part(
            ResourceCache<T> cache, Function<ResourceId, Optional<T>> get, ResourceId ref, Vm vm) {
        return cache.get(ref)
                .or(() -> get.apply(ref))
                .orElseThrow(() -> new CloudException(
                        Kind.NOT_FOUND,
                        "VM %s refers to %s, which does not exist. That is normal while a VM is being changed."
                                .formatted(vm.ref(), ref)));
    }

    /** Each stage's resources name those of the next. */
    private enum Stage {
        VMS,
        NICS,
        PUBLIC_IPS
    }
}
