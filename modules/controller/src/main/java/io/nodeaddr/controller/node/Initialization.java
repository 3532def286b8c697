package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange.Mode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Remembers that one Node was seen tainted, in case someone else removes the taint. Beside a CCM that is normal, and the
 * Node stays new until it has its addresses. In the default mode it is a fault to report.
 */
final class Initialization {
    private final Mode mode;
    private @Nullable List<NodeAddress> kubeletsGuess;
    private boolean hasAddresses;
    private @Nullable TaintRemoval taintRemoval;
    private boolean sentTaintRemoval;

    Initialization(Mode mode) {
        this.mode = mode;
    }

    /** For a Node's first version, both arguments are the same. */
    void observe(NodeView before, NodeView seen) {
        NodeState state = seen.state();
        if (mode == Mode.WHOLE_NODE) {
            if (before.state().uninitialized() && !state.uninitialized()) {
                taintRemoval = TaintRemoval.between(before, seen);
            }
        } else if (!hasAddresses && (state.uninitialized() || (state.hasStartupTaint() && kubeletsGuess == null))) {
            kubeletsGuess = state.forPolicy().addresses();
        }
    }

    /** Whether the Node was seen tainted beside a CCM, and has yet to get its addresses. */
    boolean isUnderWay() {
        return kubeletsGuess != null;
    }

    /** Hides what the CCM has written to a new Node, so that the policy does not preserve it. */
    NodeState forPolicy(NodeState present) {
        return kubeletsGuess == null ? present.forPolicy() : present.asNew(kubeletsGuess);
    }

    void finish() {
        hasAddresses = true;
        kubeletsGuess = null;
    }

    void sentTaintRemoval() {
        sentTaintRemoval = true;
    }

    /**
     * Returns another writer's removal of the taint, once. Call it only while no write is in flight, since the watch can
     * show our own removal before its reply arrives.
     */
    Optional<TaintRemoval> takeTaintRemoval() {
        Optional<TaintRemoval> removal = sentTaintRemoval ? Optional.empty() : Optional.ofNullable(taintRemoval);
        taintRemoval = null;
        return removal;
    }

    /** Pods may start on a Node while it is ignored, so it is not new afterwards. */
    void cancel() {
        kubeletsGuess = null;
        taintRemoval = null;
    }

    /** A removal of the CCM's taint, with its field manager if that is known. */
    record TaintRemoval(Optional<String> manager) {
        /** Removing the last taint leaves no trace in managedFields, unless the same request set the providerID. */
        static TaintRemoval between(NodeView before, NodeView seen) {
            return new TaintRemoval(Optional.ofNullable(seen.specWriters().get(NodeView.TAINTS))
                    .or(() -> Optional.ofNullable(seen.specWriters().get(NodeView.PROVIDER_ID))
                            .filter(manager -> !before.state().identity().hasProviderId())));
        }
    }
}
