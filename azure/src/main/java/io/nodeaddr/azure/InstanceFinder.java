package io.nodeaddr.azure;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.nodeaddr.cloud.lookup.Matched;
import io.nodeaddr.cloud.lookup.ReplacedInstances;
import io.nodeaddr.cloud.lookup.Search;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Gets each Node's VM ID from its providerID or from {@link NameSearch}, and passes it to {@link VmSearch}. */
final class InstanceFinder {
    private static final int PARALLELISM = 8;

    private final Supplier<Arm> newArm;
    private final ClusterScope cluster;
    private final InstanceMapper mapper = new InstanceMapper();

    InstanceFinder(Supplier<Arm> newArm, ClusterScope cluster) {
        this.newArm = newArm;
        this.cluster = cluster;
    }

    void find(Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer) {
        // A providerID that is malformed, or of another subscription, is not looked up. Its VM may exist, so only the
        // systemUUID can show a replacement.
        Set<NodeIdentity> foreign = nodes.stream()
                .filter(node -> node.hasProviderId() && vmOf(node.providerId()).isEmpty())
                .collect(Collectors.toSet());
        ReplacedInstances.find(Sets.difference(nodes, foreign), answer, id -> true, searchBy(NameCandidates::match));
        ReplacedInstances.find(foreign, answer, id -> true, searchBy(NameCandidates::matchSystemUuid));
    }

    private ReplacedInstances.Finder searchBy(NameSearch.Matching matching) {
        return (nodes, answer) -> search(nodes, answer, matching);
    }

    private void search(
            Set<NodeIdentity> nodes, BiConsumer<NodeIdentity, Lookup> answer, NameSearch.Matching matching) {
        Search.run(nodes, answer, PARALLELISM, search -> {
            Arm arm = newArm.get();
            Supplier<VmSearch> newVmSearch = () -> new VmSearch(arm, search, mapper);
            ListMultimap<ListScope, Matched<ResourceId>> known = ArrayListMultimap.create();
            ListMultimap<ListScope, NodeIdentity> named = ArrayListMultimap.create();
            for (NodeIdentity node : nodes) {
                Optional<ResourceId> vm = vmOf(node.providerId());
                if (vm.isPresent()) {
                    known.put(vm.get().scope(), new Matched<>(node, vm.get(), Match.PROVIDER_ID));
                } else if (!node.hasProviderId()
                        && ResourceId.NAME.matcher(groupOf(node)).matches()) {
                    named.put(new ListScope(cluster.subscription(), groupOf(node), ""), node);
                } else {
                    search.answer(node, new Lookup.Missing(whyNoneFits(node)));
                }
            }
            // Each scope is searched by itself, so that none waits for another's lists.
            Multimaps.asMap(known).values().forEach(some -> newVmSearch.get().add(some));
            Multimaps.asMap(named)
                    .forEach((group, some) -> search.fork(
                            List.of(),
                            () -> new NameSearch(arm, group, cluster.hasUniformSets(), some, matching, newVmSearch)
                                    .run(search)));
        });
    }

    private Optional<ResourceId> vmOf(String providerId) {
        return ResourceId.ofProviderId(providerId)
                .filter(vm -> vm.subscription().equalsIgnoreCase(cluster.subscription()));
    }

    private String groupOf(NodeIdentity node) {
        String labelled = node.labels().getOrDefault(NameSearch.GROUP_LABEL, "");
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
}
