package io.nodeaddr.azure;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.nodeaddr.azure.ArmResource.ScaleSet;
import io.nodeaddr.azure.ArmResource.Vm;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.lookup.Candidates;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the VMs of Nodes without a providerID, in one resource group. A name decides only once every VM that could
 * share it has been read. For a few Nodes that takes some gets, and otherwise the lists.
 */
final class NameSearch {
    static final String GROUP_LABEL = "kubernetes.azure.com/resource-group";

    /** A uniform scale set appends the VM's number to its prefix, as this many base-36 digits. */
    private static final int DIGITS = 6;

    private static final Pattern NUMBERED = Pattern.compile("(.*)([0-9a-z]{" + DIGITS + "})");

    private final Arm arm;
    private final ListScope group;
    private final Set<NodeIdentity> unmatched;
    private final NameCandidates candidates;
    private final Matching matching;
    private final Supplier<VmSearch> newVmSearch;
    private final Supplier<List<ScaleSet>> uniformSets;
    private boolean isGroupListed;

    NameSearch(
            Arm arm,
            ListScope group,
            boolean hasUniformSets,
            List<NodeIdentity> nodes,
            Matching matching,
            Supplier<VmSearch> newVmSearch) {
        this.arm = arm;
        this.group = group;
        this.unmatched = new LinkedHashSet<>(nodes);
        this.candidates = new NameCandidates(nodes);
        this.matching = matching;
        this.newVmSearch = newVmSearch;
        this.uniformSets = Suppliers.memoize(() -> hasUniformSets ? arm.uniformSets(group) : List.of());
    }

    /** A list that fails could hide a VM of the same name, so it leaves the unmatched Nodes unknown. */
    void run(Search search) {
        search.attempt(unmatched, () -> {
            if (unmatched.size() <= ListOrGet.FEW) {
                tryGets();
            }
            listGroup();
            for (ScaleSet set : setsOfUnmatched()) {
                list(set.scope());
            }
            passOn((node, best) -> true);
            for (NodeIdentity node : unmatched) {
                Candidates<Vm> best = matching.best(candidates, node);
                search.answer(
                        node,
                        best.missingOrAmbiguous(
                                () -> notFound(node), vm -> vm.ref().toString()));
            }
        });
    }

    private void tryGets() {
        try {
            get(name -> Stream.of(name)
                    .filter(ResourceId.NAME.asMatchPredicate())
                    .map(valid -> new ResourceId(group.subscription(), group.group(), List.of(valid))));
            get(this::inUniformSets);
            arm.computerNames().in(group).ifPresentOrElse(vms -> get(name -> vms.get(name).stream()), this::listGroup);
            // A systemUUID that fits none of these VMs may be that of a namesake which is newer than the last list.
            passOn((node, best) -> node.systemUuid().isEmpty() && best.match() == Match.NAME);
        } catch (CloudException e) {
            if (!ListOrGet.mayGetAfter(e)) {
                throw e;
            }
        }
    }

    /** Reads the VMs that the function gives for the name of each unmatched Node. */
    private void get(Function<String, Stream<ResourceId>> vmsNamed) {
        for (NodeIdentity node : List.copyOf(unmatched)) {
            vmsNamed.apply(Ascii.toLowerCase(node.name()))
                    .forEach(ref -> add(arm.vm(ref).stream().toList(), newVmSearch.get()));
        }
    }

    private Stream<ResourceId> inUniformSets(String name) {
        Matcher parts = NUMBERED.matcher(Candidates.labelOf(name));
        if (!parts.matches()) {
            return Stream.empty();
        }
        String number = String.valueOf(Long.parseLong(parts.group(2), Character.MAX_RADIX));
        return uniformSets.get().stream()
                .filter(set -> set.prefix().equals(parts.group(1)))
                .map(set -> new ResourceId(
                        group.subscription(), group.group(), List.of(set.ref().name(), number)));
    }

    private List<ScaleSet> setsOfUnmatched() {
        Set<String> prefixes = unmatched.stream()
                .map(node -> Candidates.labelOf(node.name()))
                .map(label -> label.substring(0, Math.max(0, label.length() - DIGITS)))
                .collect(Collectors.toSet());
        return prefixes.isEmpty()
                ? List.of()
                : uniformSets.get().stream()
                        .filter(set -> prefixes.contains(set.prefix()))
                        .toList();
    }

    private void listGroup() {
        if (!isGroupListed && !unmatched.isEmpty()) {
            list(group);
            isGroupListed = true;
        }
    }

    private void list(ListScope scope) {
        VmSearch parts = newVmSearch.get();
        parts.expect(unmatched.size());
        try {
            arm.vms(scope, page -> {
                add(page, parts);
                return !unmatched.isEmpty();
            });
        } finally {
            parts.expect(0);
        }
    }

    /** Passes on the Nodes that these VMs are certain to belong to. */
    private void add(List<Vm> vms, VmSearch parts) {
        List<Matched<Vm>> certain = new ArrayList<>();
        for (Vm vm : vms) {
            candidates.add(vm).stream()
                    .filter(unmatched::remove)
                    .forEach(node -> certain.add(new Matched<>(node, vm, Match.NAME)));
        }
        parts.addRead(certain);
    }

    /** Passes on the Nodes that exactly one VM fits. */
    private void passOn(BiPredicate<NodeIdentity, Candidates<Vm>> isEnough) {
        ListMultimap<ListScope, Matched<Vm>> byScope = ArrayListMultimap.create();
        for (NodeIdentity node : List.copyOf(unmatched)) {
            Candidates<Vm> best = matching.best(candidates, node);
            best.only().filter(vm -> isEnough.test(node, best)).ifPresent(vm -> {
                unmatched.remove(node);
                byScope.put(vm.ref().scope(), new Matched<>(node, vm, best.match()));
            });
        }
        Multimaps.asMap(byScope).values().forEach(nodes -> newVmSearch.get().addRead(nodes));
    }

    private String notFound(NodeIdentity node) {
        return "no VM in %s has the name or computer name %s. For another group, label the Node %s=GROUP"
                .formatted(group, Text.quote(node.name()), GROUP_LABEL);
    }

    interface Matching {
        Candidates<Vm> best(NameCandidates candidates, NodeIdentity node);
    }
}
