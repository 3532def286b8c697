package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange.Mode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Remembers that one Node was seen tainted, for when someone else removes the taint. Beside a CCM that is the normal
 * course, and the Node stays new until it has its addresses. In the default mode it is a fault to report.
 */
final class Arrival {
    private final Mode mode;
    private @Nullable List<NodeAddress> kubeletsGuess;
    private boolean addressed;
    private News.@Nullable InitialisedByAnother untainted;
    private boolean sentUntaint;

    Arrival(Mode mode) {
        this.mode = mode;
    }

    /** Takes in the version that follows {@code before}. Both are the same for the first one. */
    void observe(NodeView before, NodeView seen) {
        NodeState state = seen.state();
        if (mode == Mode.WHOLE_NODE) {
            if (before.state().uninitialized() && !state.uninitialized()) {
                untainted = new News.InitialisedByAnother(initialiser(before, seen));
            }
        } else if (!addressed && (state.uninitialized() || (state.hasStartupTaint() && kubeletsGuess == null))) {
            kubeletsGuess = state.forPolicy().addresses();
        }
    }

    /** Whether the Node was seen tainted beside a CCM, and has yet to get its addresses. */
    boolean isUnderWay() {
        return kubeletsGuess != null;
    }

    NodeState forPolicy(NodeState present) {
        return kubeletsGuess == null ? present.forPolicy() : present.asNew(kubeletsGuess);
    }

    void addressed() {
        addressed = true;
        kubeletsGuess = null;
    }

    /** A patch of ours that removes the CCM's taint was applied, or got no answer. */
    void mayHaveUntainted() {
        sentUntaint = true;
    }

    /** Has news once. It is asked while no write is under way, since the watch can be faster than a reply. */
    Optional<News> notice() {
        Optional<News> news = sentUntaint ? Optional.empty() : Optional.ofNullable(untainted);
        untainted = null;
        return news;
    }

    /** What happens while a Node is left alone is not nodeaddr's concern, and pods may start on it. */
    void forget() {
        kubeletsGuess = null;
        untainted = null;
    }

    /** Whoever removed the last taint leaves no trace, unless the same request set the providerID. */
    private static Optional<String> initialiser(NodeView before, NodeView seen) {
        return Optional.ofNullable(seen.specWriters().get(NodeView.TAINTS))
                .or(() -> Optional.ofNullable(seen.specWriters().get(NodeView.PROVIDER_ID))
                        .filter(manager -> !before.state().identity().hasProviderId()));
    }
}
