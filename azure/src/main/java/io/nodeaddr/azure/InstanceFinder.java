package io.nodeaddr.azure;

import com.google.common.collect.Lists;
import io.nodeaddr.azure.Facts.Vm;
import io.nodeaddr.azure.VmSearch.Wanted;
import io.nodeaddr.cloud.lookup.NameMatch;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.cloud.lookup.Successors;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Sends each Node to the search that fits what it says of its VM. */
final class InstanceFinder {
    private static final String GROUP_LABEL = "kubernetes.azure.com/resource-group";
    private static final int CALLS_AT_ONCE = 4;

    /** Up to so many joining Nodes are first tried with a request each. */
    private static final int FEW = 12;

    private final Arm arm;
    private final Site site;
    private final InstanceMapper mapper = new InstanceMapper();

    InstanceFinder(Arm arm, Site site) {
        this.arm = arm;
        this.site = site;
    }

    /** A providerID that was not asked about may name a VM that exists, so only the systemUUID shows it to be outdated. */
    void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        Predicate<String> isLocal = providerId -> vmOf(providerId).isPresent();
        Successors.find(
                nodes,
                answer,
                isLocal.negate(),
                (all, first) -> Successors.find(all, first, isLocal, searchBy(NameSearch::match)),
                searchBy(NameSearch::matchSystemUuid));
    }

    private Successors.Finder searchBy(Matching matching) {
        return (nodes, answer) -> search(nodes, answer, matching);
    }

    private void search(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer, Matching matching) {
        Search.run(nodes, answer, CALLS_AT_ONCE, search -> {
            VmSearch vms = new VmSearch(arm, search, mapper);
            List<Wanted> wanted = new ArrayList<>();
            Map<Home, List<NodeIdentity>> named = new HashMap<>();
            for (NodeIdentity node : nodes) {
                Optional<Ref> vm = vmOf(node.providerId());
                if (vm.isPresent()) {
                    wanted.add(new Wanted(node, vm.get(), Match.PROVIDER_ID));
                } else if (!node.hasProviderId()
                        && Ref.NAME.matcher(groupOf(node)).matches()) {
                    named.computeIfAbsent(new Home(site.subscription(), groupOf(node), ""), unused -> new ArrayList<>())
                            .add(node);
                } else {
                    search.answer(node, new Lookup.Missing(whyNoneFits(node)));
                }
            }
            vms.start(wanted);
            named.forEach((group, some) -> startByName(group, some, matching, search, vms));
        });
    }

    private void startByName(Home group, List<NodeIdentity> nodes, Matching matching, Search search, VmSearch vms) {
        search.fork(List.of(), () -> {
            List<NodeIdentity> rest = new ArrayList<>();
            for (NodeIdentity node : nodes) {
                Optional<Vm> own = nodes.size() <= FEW ? NameSearch.direct(arm, group, node) : Optional.empty();
                own.ifPresentOrElse(vm -> vms.start(List.of(vms.found(node, vm, Match.NAME))), () -> rest.add(node));
            }
            if (!rest.isEmpty()) {
                search.attempt(rest, () -> findInLists(group, rest, matching, search, vms));
            }
        });
    }

    private void findInLists(Home group, List<NodeIdentity> nodes, Matching matching, Search search, VmSearch vms) {
        NameSearch names = new NameSearch(arm, group, site.hasUniformSets(), nodes);
        List<Wanted> wanted = new ArrayList<>();
        for (NodeIdentity node : nodes) {
            NameMatch<Vm> best = matching.best(names, node);
            List<Vm> fitting = best.instances();
            if (fitting.size() == 1) {
                wanted.add(vms.found(node, fitting.get(0), best.match()));
            } else if (fitting.isEmpty()) {
                search.answer(
                        node,
                        new Lookup.Missing(
                                "no VM in %s has the name or computer name %s. For another group, label the Node %s=GROUP"
                                        .formatted(group, Text.quote(node.name()), GROUP_LABEL)));
            } else {
                search.answer(
                        node,
                        new Lookup.Ambiguous(
                                Lists.transform(fitting, vm -> vm.ref().toString())));
            }
        }
        vms.start(wanted);
    }

    private Optional<Ref> vmOf(String providerId) {
        return Ref.ofProviderId(providerId).filter(vm -> vm.subscription().equalsIgnoreCase(site.subscription()));
    }

    private String groupOf(NodeIdentity node) {
        String labelled = node.labels().getOrDefault(GROUP_LABEL, "");
        return labelled.isEmpty() ? site.group() : labelled;
    }

    private String whyNoneFits(NodeIdentity node) {
        if (!node.hasProviderId()) {
            return "no resource group can be named " + Text.quote(groupOf(node));
        }
        return Ref.ofProviderId(node.providerId())
                .map(vm -> "its providerID names a VM in subscription %s, and subscriptionId is %s"
                        .formatted(Text.quote(vm.subscription()), Text.quote(site.subscription())))
                .orElse("providerID %s is not of the form %s"
                        .formatted(Text.quote(node.providerId()), Ref.PROVIDER_ID_FORMS));
    }

    private interface Matching {
        NameMatch<Vm> best(NameSearch names, NodeIdentity node);
    }
}
