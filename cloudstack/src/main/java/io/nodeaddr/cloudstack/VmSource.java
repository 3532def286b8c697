package io.nodeaddr.cloudstack;

import io.nodeaddr.cloud.lookup.Candidates;
import io.nodeaddr.cloud.lookup.InstanceSource;
import io.nodeaddr.cloud.lookup.Listing;
import io.nodeaddr.cloud.lookup.LookupKey;
import io.nodeaddr.cloud.lookup.ReplacedInstances;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds each Node's VM, for one search. */
record VmSource(Search search, Inventory inventory, InstanceMapper mapper) implements InstanceSource<Vm> {
    @Override
    public List<LookupKey> keysOf(NodeIdentity node) {
        List<LookupKey> keys = new ArrayList<>();
        ProviderIds.vmId(node.providerId()).map(LookupKey::id).ifPresent(keys::add);
        Uuids.parse(node.systemUuid()).map(LookupKey::id).ifPresent(keys::add);
        if (!node.namesInstance()) {
            keys.add(LookupKey.name(node.name()));
            keys.add(LookupKey.name(Text.firstLabel(node.name())));
        }
        return keys;
    }

    @Override
    public String idOf(Vm vm) {
        return vm.id();
    }

    @Override
    public void get(NodeIdentity node) {
        answer(List.of(node), inventory::vmsWith);
    }

    @Override
    public boolean list(Listing<Vm> listing) {
        return inventory.listVms(page ->
                listing.addPage(page, vm -> List.of(LookupKey.id(vm.id()), LookupKey.name(vm.name())), Optional::of));
    }

    @Override
    public boolean isCertain(NodeIdentity node, Vm vm) {
        return node.namesInstance()
                ? ProviderIds.vmId(node.providerId()).equals(Optional.of(vm.id()))
                        && possibleReplacement(node, vm).isEmpty()
                : vm.id().equalsIgnoreCase(node.systemUuid()) && vm.name().equalsIgnoreCase(node.name());
    }

    /** A VM can slip between two pages, so a Node that seems to have none needs a get. */
    @Override
    public boolean isDecided(NodeIdentity node, Instances<Vm> listed, boolean isComplete) {
        return isComplete && !(lookUp(node, listed) instanceof Lookup.Missing);
    }

    @Override
    public void answer(List<NodeIdentity> nodes, Instances<Vm> vms) {
        nodes.forEach(node -> search.answer(node, lookUp(node, vms)));
    }

    private Lookup lookUp(NodeIdentity node, Instances<Vm> vms) {
        if (!node.namesInstance()) {
            return byName(node, vms);
        }
        return ProviderIds.vmId(node.providerId())
                .map(id -> byId(node, id, vms))
                .orElseGet(() -> new Lookup.Missing("providerID %s is not of the form %s"
                        .formatted(Text.quote(node.providerId()), ProviderIds.FORMS)));
    }

    private Lookup byId(NodeIdentity node, String id, Instances<Vm> vms) {
        Optional<Vm> own = vms.withId(id);
        if (own.isEmpty()) {
            return new Lookup.Missing("no VM %s has the ID %s".formatted(inventory.where(), id));
        }
        Optional<Vm> replacement = possibleReplacement(node, own.get()).flatMap(vms::withId);
        return replacement.isPresent()
                ? new Lookup.Missing(
                        "VM %s, which its providerID names, is stopped".formatted(id), replacement.map(Vm::id))
                : mapper.found(own.get(), Match.PROVIDER_ID);
    }

    private Lookup byName(NodeIdentity node, Instances<Vm> vms) {
        String label = Text.firstLabel(node.name());
        boolean hasDomain = !label.equals(node.name());
        Candidates<Vm> best = Candidates.best(
                vms.with(LookupKey.name(node.name())),
                () -> Uuids.parse(node.systemUuid()).flatMap(vms::withId).stream()
                        .toList(),
                () -> hasDomain ? vms.with(LookupKey.name(label)) : List.of());
        Supplier<String> whyMissing = () -> "no VM %s is named %s%s"
                .formatted(inventory.where(), Text.quote(node.name()), hasDomain ? " or " + Text.quote(label) : "");
        return best.only()
                .map(vm -> mapper.found(vm, best.match()))
                .orElseGet(() -> best.missingOrAmbiguous(whyMissing, Vm::id));
    }

    private static Optional<String> possibleReplacement(NodeIdentity node, Vm vm) {
        return ReplacedInstances.possibleReplacement(node, vm.id(), vm.isStopped());
    }
}
