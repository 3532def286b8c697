package io.nodeaddr.azure;

import com.google.common.collect.Sets;
import io.nodeaddr.azure.ArmResource.Vm;
import io.nodeaddr.cloud.lookup.Candidates;
import io.nodeaddr.cloud.lookup.ListOrGet;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.cloud.lookup.ReplacedInstances;
import io.nodeaddr.cloud.lookup.Search;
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
import java.util.stream.Collectors;

/** Gets each Node's VM ID from its providerID or from {@link NameSearch}, and passes it to {@link VmSearch}. */
final class InstanceFinder {
    private static final String GROUP_LABEL = "kubernetes.azure.com/resource-group";
    private static final int PARALLELISM = 4;

    private final Arm arm;
    private final ClusterScope cluster;
    private final InstanceMapper mapper = new InstanceMapper();

    InstanceFinder(Arm arm, ClusterScope cluster) {
        this.arm = arm;
        this.cluster = cluster;
    }

    void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        // A providerID that is malformed, or of another subscription, is not looked up. Its VM may exist, so only the
        // systemUUID can show a replacement.
        Set<NodeIdentity> foreign = nodes.stream()
                .filter(node -> node.hasProviderId() && vmOf(node.providerId()).isEmpty())
                .collect(Collectors.toSet());
        ReplacedInstances.find(Sets.difference(nodes, foreign), answer, id -> true, searchBy(NameSearch::match));
        ReplacedInstances.find(foreign, answer, id -> true, searchBy(NameSearch::matchSystemUuid));
    }

    private ReplacedInstances.Finder searchBy(Matching matching) {
        return (nodes, answer) -> search(nodes, answer, matching);
    }

    private void search(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer, Matching matching) {
        Search.run(nodes, answer, PARALLELISM, search -> {
            VmSearch vms = new VmSearch(arm, search, mapper);
            List<Matched<ResourceId>> wanted = new ArrayList<>();
            Map<ListScope, List<NodeIdentity>> named = new HashMap<>();
            for (NodeIdentity node : nodes) {
                Optional<ResourceId> vm = vmOf(node.providerId());
                if (vm.isPresent()) {
                    wanted.add(new Matched<>(node, vm.get(), Match.PROVIDER_ID));
                } else if (!node.hasProviderId()
                        && ResourceId.NAME.matcher(groupOf(node)).matches()) {
                    named.computeIfAbsent(
                                    new ListScope(cluster.subscription(), groupOf(node), ""),
                                    unused -> new ArrayList<>())
                            .add(node);
                } else {
                    search.answer(node, new Lookup.Missing(whyNoneFits(node)));
                }
            }
            vms.start(wanted);
            named.forEach((group, some) -> startByName(group, some, matching, search, vms));
        });
    }

    private void startByName(
            ListScope group, List<NodeIdentity> nodes, Matching matching, Search search, VmSearch vms) {
        search.fork(List.of(), () -> {
            List<NodeIdentity> rest = new ArrayList<>();
            for (NodeIdentity node : nodes) {
                Optional<Vm> own =
                        nodes.size() <= ListOrGet.FEW ? NameSearch.getByName(arm, group, node) : Optional.empty();
                own.ifPresentOrElse(vm -> vms.start(List.of(vms.found(node, vm, Match.NAME))), () -> rest.add(node));
            }
            if (!rest.isEmpty()) {
                search.attempt(rest, () -> findInLists(group, rest, matching, search, vms));
            }
        });
    }

    private void findInLists(
            ListScope group, List<NodeIdentity> nodes, Matching matching, Search search, VmSearch vms) {
        NameSearch names = new NameSearch(arm, group, cluster.hasUniformSets(), nodes);
        List<Matched<ResourceId>> wanted = new ArrayList<>();
        for (NodeIdentity node : nodes) {
            Candidates<Vm> best = matching.best(names, node);
            best.only()
                    .ifPresentOrElse(
                            vm -> wanted.add(vms.found(node, vm, best.match())),
                            () -> search.answer(
                                    node,
                                    best.missingOrAmbiguous(
                                            () -> notFound(group, node),
                                            vm -> vm.ref().toString())));
        }
        vms.start(wanted);
    }

    private static String notFound(ListScope group, NodeIdentity node) {
        return "no VM in %s has the name or computer name %s. For another group, label the Node %s=GROUP"
                .formatted(group, Text.quote(node.name()), GROUP_LABEL);
    }

    private Optional<ResourceId> vmOf(String providerId) {
        return ResourceId.ofProviderId(providerId)
                .filter(vm -> vm.subscription().equalsIgnoreCase(cluster.subscription()));
    }

    private String groupOf(NodeIdentity node) {
        String labelled = node.labels().getOrDefault(GROUP_LABEL, "");
        return labelled.isEmpty() ? cluster.group() : labelled;
    }

    private String whyNoneFits(NodeIdentity node) {
        if (!node.hasProviderId()) {
            return "no resource group can be named " + Text.quote(groupOf(node));
        }
        return ResourceId.ofProviderId(node.providerId())
                .map(vm -> "its providerID names a VM in subscription %s, and subscriptionId is %s"
                        .formatted(Text.quote(vm.subscription()), Text.quote(cluster.subscription())))
                .orElse("providerID %s is not of the form %s"
                        .formatted(Text.quote(node.providerId()), ResourceId.PROVIDER_ID_FORMS));
    }

    private interface Matching {
        Candidates<Vm> best(NameSearch names, NodeIdentity node);
    }
}
