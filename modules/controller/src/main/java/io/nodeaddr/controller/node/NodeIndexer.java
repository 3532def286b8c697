package io.nodeaddr.controller.node;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.loop.Timer;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Neighbours;
import io.nodeaddr.core.policy.NodeIndex;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Keeps the {@link NodeIndex} up to date, and requeues the Nodes whose last Decision read the part that changed. Every Node
 * of a cluster can be such a dependant, so requeueing all of them at each change would take quadratic time.
 */
final class NodeIndexer {
    private static final Duration BATCH_DELAY = Duration.ofMillis(250);

    private final WorkQueue work;
    private final NodeIndex index = new NodeIndex();
    private final Set<String> unanswered = new HashSet<>();

    // These are requeued at once, which also stops a queued patch from taking what is now another Node's.
    private final Map<String, TrackedNode> guessers = new HashMap<>();
    private final SetMultimap<IpAddress, TrackedNode> declarers = LinkedHashMultimap.create();

    /** They list or declare an address that is on none of their NICs, and that any other instance might have. */
    private final Set<TrackedNode> dependOnAll = new LinkedHashSet<>();

    private final Timer requeueTimer;

    NodeIndexer(Loop loop, WorkQueue work) {
        this.work = work;
        this.requeueTimer = new Timer(loop, () -> dependOnAll.forEach(node -> work.enqueue(node, Priority.ROUTINE)));
    }

    boolean mayClaim(TrackedNode node, Instance instance) {
        return index.mayClaim(node.state().identity(), instance);
    }

    Neighbours neighbours() {
        return index;
    }

    /** The index for one Decision. Reading it makes the Node a dependant. */
    Neighbours neighboursOf(TrackedNode node) {
        forgetDependant(node);
        return new Neighbours() {
            @Override
            public Holders holdersOf(IpAddress address, String exceptInstanceId) {
                dependOnAll.add(node);
                node.setAwaitsNeighbours(!unanswered.isEmpty());
                return index.holdersOf(address, exceptInstanceId);
            }

            @Override
            public List<String> contendersFor(IpAddress address, NodeState state) {
                declarers.put(address, node);
                return index.contendersFor(address, state);
            }

            @Override
            public Claimants claimantsOf(Instance instance, String guesser) {
                guessers.put(guesser, node);
                Claimants claimants = index.claimantsOf(instance, guesser);
                node.setAwaitsNeighbours(claimants.unknown().stream().anyMatch(unanswered::contains));
                return claimants;
            }
        };
    }

    void updateIdentity(TrackedNode node) {
        update(node, () -> index.identify(node.state().identity()));
    }

    void updateAddresses(TrackedNode node) {
        for (IpAddress address : node.isGone() ? index.release(node.name()) : index.observe(node.state())) {
            // A Node that still declares the address is added again by its next Decision.
            declarers.removeAll(address).forEach(declarer -> work.enqueue(declarer, Priority.URGENT));
        }
    }

    /** Returns false if an answer was already expected. */
    boolean expectAnswer(TrackedNode node) {
        return update(node, () -> {
            index.expect(node.name());
            return unanswered.add(node.name());
        });
    }

    void record(TrackedNode node, Lookup lookup) {
        boolean isFirst = unanswered.remove(node.name());
        if (update(node, () -> index.record(node.name(), lookup) || isFirst)) {
            requeueAllSoon();
        }
    }

    /** An ignored Node may still hold an instance, so its name and providerID stay in the index until it is deleted. */
    void ignore(TrackedNode node) {
        unanswered.remove(node.name());
        forgetDependant(node);
        update(node, () -> {
            index.remove(node.name());
            return node.isGone() || index.identify(node.state().identity());
        });
        requeueAllSoon();
    }

    /** If {@code change} returns true, requeues the guessers that resemble the Node before or after it. */
    private boolean update(TrackedNode node, BooleanSupplier change) {
        if (guessers.isEmpty()) {
            return change.getAsBoolean();
        }
        Set<String> before = index.lookAlikesOf(node.name());
        boolean changed = change.getAsBoolean();
        if (changed) {
            Sets.union(before, index.lookAlikesOf(node.name())).stream()
                    .map(guessers::get)
                    .filter(Objects::nonNull)
                    .forEach(guesser -> work.enqueue(guesser, Priority.URGENT));
        }
        return changed;
    }

    private void requeueAllSoon() {
        if (!dependOnAll.isEmpty() && unanswered.isEmpty()) {
            requeueTimer.setIn(BATCH_DELAY);
        }
    }

    private void forgetDependant(TrackedNode node) {
        guessers.remove(node.name());
        dependOnAll.remove(node);
        node.setAwaitsNeighbours(false);
    }
}
