package io.nodeaddr.cloudstack;

import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Ties each Node to a VM, by the same rules whether the VMs are asked for singly or were listed. */
record VmFinder(Search search, Inventory inventory, InstanceMapper mapper) implements ListOrGet.Source {
    @Override
    public void get(NodeIdentity node) {
        search.answer(node, lookUp(node, inventory));
    }

    @Override
    public void list(ListOrGet.Listing progress) {
        ListedVms listed = new ListedVms(progress.leftovers());
        boolean sawAll = inventory.listVms(page -> {
            for (Vm vm : page) {
                Set<NodeIdentity> nodes = listed.add(vm);
                progress.saw(!nodes.isEmpty());
                nodes.stream().filter(node -> isCertain(node, vm)).forEach(node -> settle(node, listed, progress));
            }
            return progress.isWorthGoingOn();
        });
        if (sawAll) {
            progress.leftovers().forEach(node -> settle(node, listed, progress));
        }
    }

    /** Whether no VM on a later page can change the outcome. */
    private static boolean isCertain(NodeIdentity node, Vm vm) {
        boolean runsOnIt = vm.id().equalsIgnoreCase(node.systemUuid());
        return node.namesInstance()
                ? ProviderIds.vmId(node.providerId()).equals(Optional.of(vm.id())) && (runsOnIt || !vm.isStopped())
                : runsOnIt && vm.name().equalsIgnoreCase(node.name());
    }

    /** A VM can slip between two pages, so a Node that seems to have none is left to a single request. */
    private void settle(NodeIdentity node, ListedVms listed, ListOrGet.Listing progress) {
        Lookup lookup = lookUp(node, listed);
        if (!(lookup instanceof Lookup.Missing) && progress.settle(node)) {
            search.answer(node, lookup);
        }
    }

    private Lookup lookUp(NodeIdentity node, VmSource vms) {
        if (!node.namesInstance()) {
            return byName(node, vms);
        }
        return ProviderIds.vmId(node.providerId())
                .map(id -> byId(node, id, vms))
                .orElseGet(() -> new Lookup.Missing("providerID %s is not of the form %s"
                        .formatted(Text.quote(node.providerId()), ProviderIds.FORMS)));
    }

    private Lookup byId(NodeIdentity node, String id, VmSource vms) {
        Optional<Vm> own = vms.withId(id);
        if (own.isEmpty()) {
            return new Lookup.Missing("no VM %s has the ID %s".formatted(inventory.where(), id));
        }
        Optional<Vm> successor = Uuids.parse(node.systemUuid())
                .filter(other -> own.get().isStopped() && !other.equals(id))
                .flatMap(vms::withId);
        return successor.isPresent()
                ? new Lookup.Missing(
                        "VM %s, which its providerID names, is stopped".formatted(id), successor.map(Vm::id))
                : mapper.found(own.get(), Match.PROVIDER_ID);
    }

    /** The whole name decides, then the systemUUID, then the first label. */
    private Lookup byName(NodeIdentity node, VmSource vms) {
        List<Vm> named = vms.named(node.name());
        if (named.size() == 1) {
            return mapper.found(named.get(0), Match.NAME);
        }
        Optional<Vm> byUuid = Uuids.parse(node.systemUuid()).flatMap(vms::withId);
        if (byUuid.isPresent()) {
            return mapper.found(byUuid.get(), Match.SYSTEM_UUID);
        }
        String label = Text.firstLabel(node.name());
        boolean hasDomain = !label.equals(node.name());
        List<Vm> fitting = named.isEmpty() && hasDomain ? vms.named(label) : named;
        return switch (fitting.size()) {
            case 0 ->
                new Lookup.Missing("no VM %s is named %s%s"
                        .formatted(
                                inventory.where(),
                                Text.quote(node.name()),
                                hasDomain ? " or " + Text.quote(label) : ""));
            case 1 -> mapper.found(fitting.get(0), Match.FIRST_LABEL);
            default -> new Lookup.Ambiguous(fitting.stream().map(Vm::id).toList());
        };
    }
}
