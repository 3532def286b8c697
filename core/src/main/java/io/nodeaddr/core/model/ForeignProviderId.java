package io.nodeaddr.core.model;

import io.nodeaddr.core.Text;
import java.util.Optional;

/** A Node with another provider's providerID is left alone. While it is tainted, it may be waiting for nobody. */
public final class ForeignProviderId {
    private ForeignProviderId() {}

    /** For a Node that is not {@linkplain NodeState#isInScope in scope}. There is none if its label asks for that. */
    public static Optional<String> warning(NodeState leftAlone) {
        if (!leftAlone.uninitialized() || leftAlone.isIgnored()) {
            return Optional.empty();
        }
        return Optional.of(
                "Its providerID %s is another provider's, so nodeaddr does not remove its uninitialized taint. If another controller is to do that, label the Node %s=true. If not, stop what sets that providerID, run kubectl delete node %s, and restart the kubelet."
                        .formatted(
                                Text.quote(leftAlone.identity().providerId()),
                                NodeState.IGNORE_LABEL,
                                leftAlone.name()));
    }
}
