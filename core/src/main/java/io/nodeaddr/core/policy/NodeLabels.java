package io.nodeaddr.core.policy;

import com.google.common.base.CharMatcher;
import io.nodeaddr.core.model.Instance.Placement;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** The labels that the CCM's node controller would set. */
final class NodeLabels {
    private static final int LONGEST_VALUE = 63;
    private static final CharMatcher PUNCTUATION = CharMatcher.anyOf("-_.");
    private static final CharMatcher INVALID = CharMatcher.inRange('a', 'z')
            .or(CharMatcher.inRange('A', 'Z'))
            .or(CharMatcher.inRange('0', '9'))
            .or(PUNCTUATION)
            .negate();
    private static final List<Pair> PAIRS = List.of(
            new Pair("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type", Placement::instanceType),
            new Pair("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone", Placement::zone),
            new Pair("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region", Placement::region));

    private NodeLabels() {}

    /** Those that the Node lacks or has wrong. The placement is given only while the Node is being initialised. */
    static SortedMap<String, String> toSet(NodeState node, Optional<Placement> placement) {
        SortedMap<String, String> wanted = new TreeMap<>();
        for (Pair pair : PAIRS) {
            String value = placement.map(pair.value()).map(NodeLabels::valid).orElse("");
            String beta = node.labels().get(pair.beta());
            if (!value.isEmpty()) {
                wanted.putAll(Map.of(pair.beta(), value, pair.stable(), value));
            } else if (beta != null) {
                wanted.put(pair.stable(), beta);
            }
        }
        placement.ifPresent(known -> known.extraLabels().forEach((key, value) -> {
            if (!node.labels().containsKey(key)) {
                wanted.putIfAbsent(key, valid(value));
            }
        }));
        wanted.entrySet()
                .removeIf(label -> label.getValue().equals(node.labels().get(label.getKey())));
        return wanted;
    }

    /** One invalid value would make the API server refuse the write that removes the taint. */
    private static String valid(String text) {
        String value = PUNCTUATION.trimFrom(INVALID.collapseFrom(text, '-'));
        return PUNCTUATION.trimTrailingFrom(value.substring(0, Math.min(value.length(), LONGEST_VALUE)));
    }

    private record Pair(String beta, String stable, Function<Placement, String> value) {}
}
