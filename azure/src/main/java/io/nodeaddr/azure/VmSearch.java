package io.nodeaddr.azure;

import com.google.common.collect.Lists;
import io.nodeaddr.azure.Facts.Card;
import io.nodeaddr.azure.Facts.PublicIp;
import io.nodeaddr.azure.Facts.Vm;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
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
    private final Shelf<Vm> vms;
    private final Shelf<Card> nics;
    private final Shelf<PublicIp> publicIps;

    VmSearch(Arm arm, Search search, InstanceMapper mapper) {
        Allowance allowance = new Allowance();
        this.search = search;
        this.mapper = mapper;
        this.vms = new Shelf<>(allowance, arm::vm, arm::vms);
        this.nics = new Shelf<>(allowance, arm::nic, arm::nics);
        this.publicIps = new Shelf<>(allowance, arm::publicIp, arm::publicIps);
    }

    /** Takes a VM that this search has listed already. */
    Wanted found(NodeIdentity node, Vm vm, Match match) {
        vms.put(vm);
        return new Wanted(node, vm.ref(), match);
    }

    /** Returns at once. Each home is searched by itself, so that none waits for another's lists. */
    void start(List<Wanted> wanted) {
        for (List<Wanted> neighbours : wanted.stream()
                .collect(Collectors.groupingBy(each -> each.vm().home()))
                .values()) {
            search.fork(Lists.transform(neighbours, Wanted::node), () -> searchHome(new ArrayList<>(neighbours)));
        }
    }

    private void searchHome(List<Wanted> wanted) {
        List<Vm> listed = vms.stock(wanted.stream().map(Wanted::vm));
        List<Card> cards = nics.stock(listed.stream().flatMap(vm -> vm.nics().stream()));
        publicIps.stock(
                cards.stream().flatMap(card -> card.configs().stream()).flatMap(config -> config.publicIp().stream()));
        // Shuffled, so that the same few failing VMs cannot stop the others at every try.
        Collections.shuffle(wanted);
        wanted.forEach(each -> search.fork(List.of(each.node()), () -> search.answer(each.node(), lookUp(each))));
    }

    private Lookup lookUp(Wanted wanted) {
        Ref ref = wanted.vm();
        Optional<Vm> found = vms.get(ref);
        if (found.isEmpty()) {
            return new Lookup.Missing("%s has no VM %s".formatted(ref.home(), Text.quote(ref.name())));
        }
        Vm vm = found.get();
        List<Card> cards = vm.nics().stream().map(nic -> part(nics, nic, vm)).toList();
        return new Lookup.Found(
                mapper.instance(
                        vm,
                        zoneOf(vm, wanted.node()),
                        cards,
                        ip -> part(publicIps, ip, vm).address()),
                wanted.match());
    }

    /** The fault domain costs a call for each VM, so it is asked for only while the Node has no zone. */
    private String zoneOf(Vm vm, NodeIdentity node) {
        return !vm.zone().isEmpty() || node.labels().containsKey(ZONE_LABEL)
                ? vm.zone()
                : mapper.faultDomain(vm, () -> vms.fetch(vm.ref()).map(Vm::zone).orElse(""));
    }

    private static <T extends Facts> T part(Shelf<T> shelf, Ref ref, Vm vm) {
        return shelf.get(ref)
                .orElseThrow(() -> new CloudException(
                        Kind.NOT_FOUND,
                        "VM %s refers to %s, which does not exist. That is normal while a VM is being changed."
                                .formatted(vm.ref(), ref)));
    }

    record Wanted(NodeIdentity node, Ref vm, Match match) {}
}
