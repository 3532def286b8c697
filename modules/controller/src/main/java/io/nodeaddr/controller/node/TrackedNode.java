package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.node.Answer.Freshness;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.Probe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that is known of one Node. A Node that is re-created under the same name gets a new object. */
public final class TrackedNode {
    private final Duration firstSeen;
    private final NodeChange.Mode mode;
    private NodeView view;
    private boolean inScope;
    private boolean gone;

    private final Initialization initialization;
    private final WriteHistory history = new WriteHistory();
    private final WriteBackoff backoff = new WriteBackoff();
    private final List<PendingWrite> pendingWrites = new ArrayList<>(0);
    private final List<Patch> unansweredWrites = new ArrayList<>(0);

    private @Nullable Answer answer;
    private long answerGeneration;
    private @Nullable Lookup lastFacts;
    private long generationWhenFactsArrived;
    private boolean awaitsNeighbours;
    private Probes.@Nullable Results probeResults;

    TrackedNode(NodeView view, Duration now, NodeChange.Mode mode) {
        this.view = view;
        this.firstSeen = now;
        this.mode = mode;
        this.initialization = new Initialization(mode);
        initialization.observe(view, view);
    }

    public String name() {
        return view.name();
    }

    public NodeState state() {
        return view.state();
    }

    /** Whether it exists and is nodeaddr's to write. */
    public boolean isManaged() {
        return !gone && inScope;
    }

    public boolean isGone() {
        return gone;
    }

    /** Empty until the cloud has answered for the Node's present identity. */
    public Optional<Answer> answer() {
        return Optional.ofNullable(answer).filter(last -> last.fits(state().identity()));
    }

    NodeView view() {
        return view;
    }

    void setView(NodeView newer) {
        view = newer;
    }

    Duration firstSeen() {
        return firstSeen;
    }

    void setInScope(boolean isInScope) {
        inScope = isInScope;
    }

    void setGone() {
        gone = true;
    }

    /** Whether it is tainted, or a CCM initialised it before nodeaddr's first write. Changing a new Node is no move. */
    boolean isNew() {
        return state().isTainted() || initialization.isUnderWay();
    }

    NodeChange changeTo(Decision decision) {
        if (view.kubeletSetsAddresses()) {
            return NodeChange.NONE;
        }
        NodeState present = initialization.isUnderWay() ? state().asNew(state().addresses()) : state();
        return NodeChange.between(present, decision, mode);
    }

    Initialization initialization() {
        return initialization;
    }

    WriteHistory history() {
        return history;
    }

    WriteBackoff backoff() {
        return backoff;
    }

    /** The accepted patches that the watch has yet to show. {@link WriteTracker} keeps this list. */
    List<PendingWrite> pendingWrites() {
        return pendingWrites;
    }

    /** The patches of the addresses that got no reply. {@link WriteTracker} keeps this list. */
    List<Patch> unansweredWrites() {
        return unansweredWrites;
    }

    void hasRightAddresses(List<NodeAddress> addresses, Duration now) {
        history.setAddresses(addresses);
        backoff.repaired(Patch.Part.ADDRESSES, now);
        initialization.finish();
    }

    void forgetRightAddresses() {
        history.forgetAddresses();
        backoff.cancelRepair(Patch.Part.ADDRESSES);
    }

    /** When the next back-off or hold for flapping ends. */
    Optional<Duration> nextDeadline(Duration now) {
        return Stream.concat(backoff.deadlines(), Stream.of(history.flappingUntil()))
                .filter(time -> time.compareTo(now) > 0)
                .min(Comparator.naturalOrder());
    }

    /**
     * Stores an answer, unless its facts may be older than those already known. Two look-ups that overlap can reach the
     * cloud in either order, so if they disagree a third has to decide.
     *
     * @param latestGeneration that of the latest look-up started so far
     */
    Freshness offer(Answer offered, long latestGeneration) {
        if (offered.generation() < answerGeneration) {
            return Freshness.STALE;
        }
        boolean hasFacts = !(offered.lookup() instanceof Lookup.Unknown);
        boolean overlaps = offered.generation() <= generationWhenFactsArrived;
        if (!offered.fits(state().identity()) || (hasFacts && overlaps && !offered.agreesWith(lastFacts))) {
            return Freshness.UNCERTAIN;
        }
        answer = offered;
        answerGeneration = offered.generation();
        if (hasFacts) {
            lastFacts = offered.lookup();
            generationWhenFactsArrived = latestGeneration;
        }
        return Freshness.FRESH;
    }

    void forgetAnswer() {
        answer = null;
    }

    /** Whether its last Decision needed other Nodes' instances, for which the cloud had not answered yet. */
    boolean awaitsNeighbours() {
        return awaitsNeighbours;
    }

    void setAwaitsNeighbours(boolean awaits) {
        awaitsNeighbours = awaits;
    }

    /** Empty until exactly these probes have run. */
    Optional<Map<Probe, Probe.Result>> resultsOf(Probes probes) {
        return Optional.ofNullable(probeResults)
                .filter(last -> last.probes().equals(probes))
                .map(Probes.Results::byProbe);
    }

    void setProbeResults(Probes.@Nullable Results results) {
        probeResults = results;
    }
}
