package io.nodeaddr.app.plan;

import io.nodeaddr.app.plan.KubeletProbe.Results;
import io.nodeaddr.app.plan.Planner.Finding;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the Nodes use one network, in the shape of the JSON output.
 *
 * @param nodes how many have an address on it
 * @param before how many have their first InternalIP on it now
 * @param kubelets how many answer on it. Set only after a probe
 */
record NetworkUse(
        String name,
        long nodes,
        long before,
        long after,
        @Nullable Long kubelets) {
    /** The most used comes first. */
    static List<NetworkUse> of(List<Finding> findings, Optional<Map<String, Results>> probes) {
        List<NodeNetworks> all = NodeNetworks.of(findings, probes.orElse(Map.of()));
        Map<String, Long> before = count(all, each -> each.networkOf(each.before()).stream());
        Map<String, Long> after = count(all, each -> each.networkOf(each.after()).stream());
        Map<String, Long> kubelets = count(all, NodeNetworks::answeringNetworks);
        return count(all, NodeNetworks::networks).entrySet().stream()
                .map(network -> new NetworkUse(
                        network.getKey(),
                        network.getValue(),
                        before.getOrDefault(network.getKey(), 0L),
                        after.getOrDefault(network.getKey(), 0L),
                        probes.isEmpty() ? null : kubelets.getOrDefault(network.getKey(), 0L)))
                .sorted(Comparator.comparing((NetworkUse use) -> -use.after())
                        .thenComparing(use -> -use.before())
                        .thenComparing(NetworkUse::name))
                .toList();
    }

    private static Map<String, Long> count(List<NodeNetworks> all, Function<NodeNetworks, Stream<String>> networks) {
        return all.stream()
                .flatMap(each -> networks.apply(each).distinct())
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }
}
