package io.nodeaddr.core.model;

import io.nodeaddr.core.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the labels and annotations under {@code nodeaddr.io/} that have no effect, which are always slips. */
public final class StrayKeys {
    private static final Set<String> ANNOTATIONS =
            Set.of(NodeState.INTERNAL_NETWORK, NodeState.INTERNAL_IP, NodeState.EXTERNAL_IP, NodeState.LAST_MOVE);
    private static final Set<String> LABELS = Set.of(NodeState.IGNORE_LABEL, NodeState.MANAGED_LABEL);
    private static final String KNOWN = "nodeaddr reads the label %s=true, and the annotations %s, %s and %s."
            .formatted(
                    NodeState.IGNORE_LABEL, NodeState.INTERNAL_NETWORK, NodeState.INTERNAL_IP, NodeState.EXTERNAL_IP);

    private StrayKeys() {}

    /** One warning for them all, or none. */
    public static List<String> warnings(NodeState node) {
        List<String> stray = new ArrayList<>();
        for (String key : node.annotations().keySet()) {
            if (key.startsWith(NodeState.PREFIX) && !ANNOTATIONS.contains(key)) {
                stray.add("annotation " + key);
            }
        }
        for (String key : node.labels().keySet()) {
            if (key.startsWith(NodeState.PREFIX) && !LABELS.contains(key)) {
                stray.add("label " + key);
            }
        }
        stray.sort(null);
        return stray.isEmpty() ? List.of() : List.of("Without effect: " + Text.list(stray) + ". " + KNOWN);
    }
}
