package io.nodeaddr.controller.node;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.nodeaddr.controller.loop.Alarm;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Fleet;
import io.nodeaddr.core.policy.Neighbours;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Keeps the {@link Fleet}, and marks a Node whose Decision rests on other Nodes when those change. */
final class Neighbourhood {
    private static final Duration DELAY = Duration.ofMillis(250);

    private final WorkQueue work;
    private final Fleet fleet = new Fleet();
    private final Set<String> unanswered = new HashSet<>();

    /** They declare an address that is on none of their NICs, and that any other Node's instance might have. */
    private final Set<TrackedNode> dependOnAll = new LinkedHashSet<>();

    /** Their instance is a guess, to which only a look-alike can have a claim. */
    private final Map<String, TrackedNode> guessers = new HashMap<>();

    /** They declare an address that the cloud does not know, and that another Node might have or declare. */
    private final SetMultimap<IpAddress, TrackedNode> declarers = LinkedHashMultimap.create();

    private final SetMultimap<TrackedNode, IpAddress> declared = HashMultimap.create();
    private final Alarm anyChanged;

    Neighbourhood(Loop loop, WorkQueue work) {
        this.work = work;
        this.anyChanged = new Alarm(loop, () -> dependOnAll.forEach(node -> work.mark(node, Priority.ROUTINE)));
    }

    boolean mayClaim(TrackedNode node, Instance instance) {
        return fleet.mayClaim(node.state().identity(), instance);
    }

    /** For a question that no Decision rests on. */
    Neighbours known() {
        return fleet;
    }

    void identify(TrackedNode node) {
        change(node, () -> fleet.identify(node.state().identity()));
    }

    /** Declarers are marked at once, which also stops a patch that waits with a contested address. */
    void observe(TrackedNode node) {
        for (IpAddress address : node.isGone() ? fleet.release(node.name()) : fleet.observe(node.state())) {
            declarers.get(address).forEach(declarer -> work.mark(declarer, Priority.URGENT));
        }
    }

    /** Returns whether the Node had an answer until now, or is new. */
    boolean expect(TrackedNode node) {
        boolean isNew = unanswered.add(node.name());
        change(node, () -> {
            fleet.expect(node.name());
            return isNew;
        });
        return isNew;
    }

    void record(TrackedNode node, Lookup lookup) {
        boolean isFirst = unanswered.remove(node.name());
        if (change(node, () -> fleet.record(node.name(), lookup) || isFirst)) {
            markDependantsSoon();
        }
    }

    /** A Node that is left alone keeps its name and providerID here, unless it is gone. */
    void leave(TrackedNode node) {
        unanswered.remove(node.name());
        forgetDependence(node);
        change(node, () -> {
            fleet.remove(node.name());
            return node.isGone() || fleet.identify(node.state().identity());
        });
        markDependantsSoon();
    }

    /** For one Decision. It notes what the policy asks, in place of what the last one did. */
    Neighbours of(TrackedNode node) {
        forgetDependence(node);
        return new Neighbours() {
            @Override
            public Holders holdersOf(IpAddress address, String exceptInstanceId) {
                dependOnAll.add(node);
                node.setAwaitsNeighbours(!unanswered.isEmpty());
                return fleet.holdersOf(address, exceptInstanceId);
            }

            @Override
            public List<String> contendersFor(IpAddress address, NodeState state) {
                declarers.put(address, node);
                declared.put(node, address);
                return fleet.contendersFor(address, state);
            }

            @Override
            public Claimants claimantsOf(Instance instance, String guesser) {
                guessers.put(guesser, node);
                Claimants claimants = fleet.claimantsOf(instance, guesser);
                node.setAwaitsNeighbours(claimants.unknown().stream().anyMatch(unanswered::contains));
                return claimants;
            }
        };
    }

    private void forgetDependence(TrackedNode node) {
        dependOnAll.remove(node);
        guessers.remove(node.name());
        declared.removeAll(node).forEach(address -> declarers.remove(address, node));
        node.setAwaitsNeighbours(false);
    }

    /** Guessers are marked at once, which also stops a patch that waits with the guessed providerID. */
    private boolean change(TrackedNode node, BooleanSupplier changesFleet) {
        if (guessers.isEmpty()) {
            return changesFleet.getAsBoolean();
        }
        Set<String> lookAlikes = new LinkedHashSet<>(fleet.lookAlikesOf(node.name()));
        boolean changed = changesFleet.getAsBoolean();
        if (changed) {
            lookAlikes.addAll(fleet.lookAlikesOf(node.name()));
            lookAlikes.stream()
                    .map(guessers::get)
                    .filter(Objects::nonNull)
                    .forEach(guesser -> work.mark(guesser, Priority.URGENT));
        }
        return changed;
    }

    private void markDependantsSoon() {
        if (!dependOnAll.isEmpty() && unanswered.isEmpty()) {
            anyChanged.setIn(DELAY);
        }
    }
}
