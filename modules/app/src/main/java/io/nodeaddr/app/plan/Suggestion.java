package io.nodeaddr.app.plan;

import io.nodeaddr.app.plan.KubeletProbe.Results;
import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Values of {@code internal-network-name} that do better than the present settings, in the shape of the JSON output.
 * Its counts come from deciding every Node again with them.
 *
 * @param kubelets how many answer on what would be their first InternalIP. Set only after a probe
 */
record Suggestion(
        List<String> internalNetworkNames,
        long moves,
        long held,
        @Nullable Long kubelets) {
    /** Present if more kubelets would be reached, or else if the first InternalIPs would be on fewer networks. */
    static Optional<Suggestion> find(Planner planner, List<Finding> findings, Optional<Map<String, Results>> probes) {
        Map<String, Results> results = probes.orElse(Map.of());
        List<NodeNetworks> nodes = NodeNetworks.of(findings, results);
        Score present = Score.of(List.of(), nodes);
        return candidates(nodes)
                .map(names -> Score.of(names, NodeNetworks.of(planner.examineWith(section(names), findings), results)))
                .filter(score -> score.improves(present))
                .min(Score.BEST_FIRST)
                .map(best -> new Suggestion(
                        best.names(), best.moves(), best.held(), probes.isEmpty() ? null : best.kubelets()));
    }

    /** As it is written in a file. */
    static String section(List<String> names) {
        return names.stream()
                .map(name -> name.matches("[\\w./:-]+") ? name : '"' + name.replaceAll("[\"\\\\]", "\\\\$0") + '"')
                .map(value -> "internal-network-name = " + value + "\n")
                .collect(Collectors.joining("", "[" + Networking.SECTION + "]\n", ""));
    }

    /** Each network that most Nodes are on. And since a subnet often ends at its zone, those of all first NICs, and so on. */
    private static Stream<List<String>> candidates(List<NodeNetworks> nodes) {
        Map<String, Integer> nodesOn = new TreeMap<>();
        Map<Integer, SortedSet<String>> byPlace = new HashMap<>();
        for (NodeNetworks node : nodes) {
            List<String> names = node.nics().stream()
                    .map(Nic::network)
                    .flatMap(network -> selectorOf(network).stream())
                    .distinct()
                    .toList();
            for (int place = 0; place < names.size(); place++) {
                nodesOn.merge(names.get(place), 1, Integer::sum);
                byPlace.computeIfAbsent(place, key -> new TreeSet<>()).add(names.get(place));
            }
        }
        nodesOn.values().removeIf(count -> 2 * count <= nodes.size());
        return Stream.concat(
                        nodesOn.keySet().stream().map(List::of),
                        byPlace.values().stream().map(List::copyOf))
                .distinct();
    }

    /** A name that can be copied from a terminal. */
    private static Optional<String> selectorOf(Network network) {
        return Stream.concat(Stream.of(network.title()), network.names().stream())
                .filter(name ->
                        network.isCalled(name) && Text.printable(name).strip().equals(name))
                .findFirst();
    }

    /** Where the Nodes would stand with these names. {@code networks} leaves out the Nodes that are held or pinned. */
    private record Score(List<String> names, long kubelets, long held, Set<String> networks, long moves) {
        static final Comparator<Score> BEST_FIRST = Comparator.comparing((Score score) -> score.held - score.kubelets)
                .thenComparing(score -> score.networks.size())
                .thenComparing(Score::moves);

        static Score of(List<String> names, List<NodeNetworks> all) {
            return new Score(
                    names,
                    count(
                            all,
                            each -> each.after().filter(each.probes()::isOpen).isPresent()),
                    count(all, NodeNetworks::isHeld),
                    all.stream()
                            .filter(each -> !each.isHeld() && !each.isPinned())
                            .flatMap(each -> each.networkOf(each.after()).stream())
                            .collect(Collectors.toSet()),
                    count(all, each -> !each.outcome().change().moves().isEmpty()));
        }

        /**
         * A kubelet that is reached makes up for one more Node that is held. Nothing but kubelets speaks for a network
         * that has no first InternalIP yet, since it may be one for storage.
         */
        boolean improves(Score present) {
            long gain = kubelets - present.kubelets - Math.max(0, held - present.held);
            boolean unifies = !networks.isEmpty()
                    && networks.size() < present.networks.size()
                    && present.networks.containsAll(networks);
            return gain > 0 || (gain == 0 && unifies);
        }

        private static long count(List<NodeNetworks> all, Predicate<NodeNetworks> test) {
            return all.stream().filter(test).count();
        }
    }
}
