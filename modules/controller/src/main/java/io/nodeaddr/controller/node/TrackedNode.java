package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.node.Answer.Fate;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.Probe;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The newest version of one Node and the newest facts about it. A Node re-created under its name gets a new one. Facts
 * come in through {@link Nodes}.
 */
public final class TrackedNode {
    private final Duration firstSeen;
    private final NodeChange.Mode mode;
    private final Arrival arrival;
    private final Drift drift = new Drift();
    private final MetadataDrift metadataDrift = new MetadataDrift();
    private final Repairs removals = new Repairs();
    private final Flapping flapping = new Flapping();
    private final List<Receipt> receipts = new ArrayList<>();
    private final List<News> news = new ArrayList<>();
    private NodeView view;
    private Set<String> overtakenVersions = Set.of();
    private @Nullable String conflictedVersion;
    private @Nullable Answer answer;
    private Probes.@Nullable Results probed;
    private long newestTicket;
    private @Nullable Lookup facts;
    private long lastTicketBeforeFacts;
    private boolean awaitsNeighbours;
    private boolean inScope;
    private boolean gone;

    TrackedNode(NodeView view, Duration now, NodeChange.Mode mode) {
        this.view = view;
        this.firstSeen = now;
        this.mode = mode;
        this.arrival = new Arrival(mode);
        arrival.observe(view, view);
    }

    public NodeView view() {
        return view;
    }

    public NodeState state() {
        return view.state();
    }

    public String name() {
        return view.name();
    }

    public Duration firstSeen() {
        return firstSeen;
    }

    /** Whether it is tainted, or a CCM has initialised it ahead of nodeaddr's first write. Nothing moves a new Node. */
    public boolean isNew() {
        return state().isTainted() || arrival.isUnderWay();
    }

    public NodeChange changeTo(Decision decision) {
        if (view.kubeletSetsAddresses()) {
            return NodeChange.NONE;
        }
        NodeState present = arrival.isUnderWay() ? state().asNew(state().addresses()) : state();
        return NodeChange.between(present, decision, mode);
    }

    /** When this part may be written again, after someone else has undone it. */
    public Duration nextRepair(Patch.Part part) {
        return switch (part) {
            case ADDRESSES -> drift.nextRepair();
            case REMOVAL -> removals.notBefore();
            case METADATA -> metadataDrift.nextRepair();
        };
    }

    /** Whether another controller has changed the first InternalIP back too often for one more repair. */
    public boolean isFlapping(Duration now) {
        return flapping.pausedUntil().compareTo(now) > 0;
    }

    /** Empty until the cloud has answered for what the Node now says of itself. */
    public Optional<Answer> answer() {
        return Optional.ofNullable(answer).filter(last -> last.fits(state().identity()));
    }

    /** Empty until these very probes have been tried. */
    public Optional<Map<Probe, Probe.Result>> resultsOf(Probes probes) {
        return Optional.ofNullable(probed)
                .filter(last -> last.probes().equals(probes))
                .map(Probes.Results::byProbe);
    }

    /** Whether its last Decision asked about the other Nodes while some of their first answers were on their way. */
    public boolean awaitsNeighbours() {
        return awaitsNeighbours;
    }

    /** Whether it is still nodeaddr's to write. */
    public boolean isManaged() {
        return !gone && inScope;
    }

    public boolean isGone() {
        return gone;
    }

    /** Hands over what has happened since the last call. */
    public List<News> takeNews() {
        List<News> taken = List.copyOf(news);
        news.clear();
        return taken;
    }

    Arrival arrival() {
        return arrival;
    }

    Drift drift() {
        return drift;
    }

    Repairs removals() {
        return removals;
    }

    Flapping flapping() {
        return flapping;
    }

    MetadataDrift metadataDrift() {
        return metadataDrift;
    }

    void add(News item) {
        news.add(item);
    }

    /**
     * Takes in what the watch says, unless that is the late echo of a version that our own write has replaced.
     *
     * @return whether the Node needs a pass. A mere heartbeat calls for none, unless a write lost to it
     */
    boolean observe(NodeView seen) {
        boolean isEcho = overtakenVersions.contains(seen.version());
        int newsBefore = news.size();
        checkReceipts(seen, receipt -> !isEcho || receipt.expected().version().equals(seen.version()));
        boolean hasNews = news.size() > newsBefore;
        if (isEcho) {
            return hasNews;
        }
        boolean endsConflict = view.version().equals(conflictedVersion);
        boolean differs =
                !seen.kubelet().equals(view.kubelet()) || seen.kubeletSetsAddresses() != view.kubeletSetsAddresses();
        overtakenVersions = Set.of();
        arrival.observe(view, seen);
        view = seen;
        return differs || endsConflict || hasNews;
    }

    /** Takes in a write that succeeded, so that the next one need not wait for the watch. */
    void wrote(Patch patch, NodeView before, NodeView after) {
        Receipt receipt = new Receipt(patch, before.state(), after);
        if (after.version().equals(before.version())) {
            receipt.check(before, this); // admission left nothing of it, so the watch will show nothing
        } else if (view.version().equals(before.version())) {
            overtakenVersions = new HashSet<>(overtakenVersions);
            overtakenVersions.add(before.version());
            view = after;
            receipts.add(receipt);
        } else {
            receipt.check(view, this); // the watch was faster than the reply
        }
    }

    private void checkReceipts(NodeView seen, Predicate<Receipt> isShown) {
        receipts.stream().filter(isShown).forEach(receipt -> receipt.check(seen, this));
        receipts.removeIf(isShown);
    }

    void conflicted(NodeView sent) {
        conflictedVersion = sent.version();
    }

    /**
     * Keeps an answer only if its facts cannot be older than any that were acted on. Of two questions that were out at
     * the same time either may have reached the cloud first, so if they disagree it takes a third.
     *
     * @param lastTicket that of the last question asked so far
     */
    Fate offer(Answer offered, long lastTicket) {
        if (offered.ticket() < newestTicket) {
            return Fate.OUTDATED;
        }
        boolean hasFacts = !(offered.lookup() instanceof Lookup.Unknown);
        if (!offered.fits(state().identity())
                || (hasFacts && offered.ticket() <= lastTicketBeforeFacts && !offered.agreesWith(facts))) {
            return Fate.DOUBTFUL;
        }
        answer = offered;
        newestTicket = offered.ticket();
        if (hasFacts) {
            facts = offered.lookup();
            lastTicketBeforeFacts = lastTicket;
        }
        return Fate.KEPT;
    }

    void forgetAnswer() {
        answer = null;
    }

    void setProbed(Probes.@Nullable Results results) {
        probed = results;
    }

    void setAwaitsNeighbours(boolean awaits) {
        awaitsNeighbours = awaits;
    }

    void setInScope(boolean isInScope) {
        inScope = isInScope;
    }

    void setGone() {
        gone = true;
    }
}
