package io.nodeaddr.controller.simulation;

import static java.time.Duration.ofMillis;

import com.google.common.collect.Iterables;
import io.nodeaddr.controller.fake.FakeCluster;
import io.nodeaddr.controller.fake.FakeLoop;
import io.nodeaddr.controller.fake.Machines;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.NodeChange.Mode;
import io.nodeaddr.core.policy.NodeIndex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What must hold whatever happens, judged from outside the controller. The fakes themselves watch for two writers of
 * one Node, and for a Cloud that is used after it was closed.
 */
final class Invariants {
    private final Rig rig;

    Invariants(Rig rig) {
        this.rig = rig;
    }

    void checkEveryWrite() {
        Map<String, Integer> generations = new HashMap<>();
        List<Duration> moves = new ArrayList<>();
        Map<List<Object>, Duration> departures = new HashMap<>();
        for (FakeCluster.Write write : rig.cluster.writes) {
            NodeState before = write.before().state();
            NodeState after = write.after().state();
            require(before.isInScope(rig.ownsProviderId, Map.of()), "an ignored Node is never written", write);
            require(!setsOwnAddresses(write.before()), "a kubelet is not fought", write);
            if (isRemoval(write)) {
                continue;
            }
            // A held Node whose dead InternalIP was removed earlier still has its copied labels repaired.
            boolean onlyCopiesLabels = rig.mode == Mode.WHOLE_NODE
                    && !before.isTainted()
                    && after.addresses().equals(before.addresses());
            require(onlyCopiesLabels || !after.ips(AddressType.INTERNAL_IP).isEmpty(), "no Node is blanked", write);
            int generation = Machines.generationOf(after);
            if (rig.mode.isToUntaint(before) && !rig.mode.isToUntaint(after)) {
                require(Machines.generationOf(before) >= 0, "the taint goes after the addresses", write);
            }
            if (rig.mode == Mode.ADDRESSES_ONLY) {
                checkTheCcmKeepsItsPart(write);
            }
            if (!after.addresses().equals(before.addresses())) {
                require(
                        generation == generations.merge(write.after().uid(), generation, Math::max),
                        "no older fact overwrites a newer one",
                        write);
                Duration left = departures.remove(placeOf(write.after()));
                boolean isUndo = left != null && write.at().minus(left).toHours() == 0;
                departures.put(placeOf(write.before()), write.at());
                // After a rival's write the controller may be repairing, which is no move.
                if (Machines.generationOf(before) >= 0 && isUnrequestedMove(before, after) && !isUndo) {
                    moves.add(write.at());
                }
            }
        }
        checkPace(moves);
    }

    /** Another pass of the CCM changes no settled Node if the fence stands, and is repaired if it does not. */
    void checkTheCcmsLastPass(Duration timeToRepair) {
        List<NodeView> settled = rig.cluster.nodes.all().stream()
                .filter(node -> node.state().hasManagedLabel() && isRight(node.state()))
                .toList();
        int attempts = rig.cluster.attempts.size();
        settled.forEach(node -> rig.ccm.writeAddresses(node.name()));
        rig.run(timeToRepair);
        for (NodeView node : settled) {
            require(rig.node(node.name()).equals(node.state()), "nodeaddr's list stays", node);
        }
        require(!rig.ccm.fenced || rig.cluster.attempts.size() == attempts, "the fence ends the race", attempts);
    }

    /** Without a sweep to cover for it, a lost wake-up leaves a Node waiting for ever. */
    void checkNothingWaits() {
        require(rig.nodesThatAre("pending") + rig.nodesThatAre("overwritten") == 0, "no Node waits for ever", "");
    }

    void checkConverged() {
        List<NodeState> nodes =
                rig.cluster.nodes.all().stream().map(NodeView::state).toList();
        List<NodeState> managed = nodes.stream()
                .filter(node -> node.isInScope(rig.ownsProviderId, Map.of()))
                .toList();
        List<Object> expected = new ArrayList<>(Collections.nCopies(nodes.size() - managed.size(), "ignored"));
        for (NodeState node : managed) {
            expected.addAll(expectedState(rig.cluster.nodes.get(node.name())));
        }
        for (String state : List.of("settled", "pending", "held", "move_waiting", "overwritten", "ignored")) {
            checkGauge(Collections.frequency(expected, state), "nodeaddr.nodes", "state", state);
        }
        for (HoldReason reason : HoldReason.values()) {
            checkGauge(Collections.frequency(expected, reason), "nodeaddr.nodes.held", "reason", reason.toString());
        }
        checkGauge(managed.stream().filter(rig.mode::isToUntaint).count(), "nodeaddr.nodes.uninitialized");
        checkGauge(0, "nodeaddr.queue.depth", "queue", "write");
    }

    private List<Object> expectedState(NodeView view) {
        NodeState node = view.state();
        Decision decision = decide(node);
        if (setsOwnAddresses(view)) {
            return decision instanceof Decision.Hold hold && hold.reason() != HoldReason.INSTANCE_NOT_FOUND
                    ? List.of("held", hold.reason())
                    : List.of("ignored");
        }
        NodeChange change = NodeChange.between(node, decision, rig.mode);
        if (decision instanceof Decision.Hold hold) {
            require(change.isEmpty(), "everything converges", List.of(node, change));
            return List.of("held", hold.reason());
        }
        NodeState wanted = node.withAddresses(((Decision.Publish) decision).addresses());
        boolean mayWait = rig.movesPerMinute == 0 && !change.isEmpty() && isUnrequestedMove(node, wanted);
        require(change.isEmpty() || mayWait, "everything converges", List.of(node, change));
        return List.of(mayWait ? "move_waiting" : "settled");
    }

    void checkRetiredCloudsAreClosed() {
        for (Machines.Client client : rig.clients) {
            boolean isRetired = !client.equals(Iterables.getLast(rig.clients));
            require(client.isClosed() == isRetired, "retired clouds are closed", rig.clients.indexOf(client));
        }
    }

    /** Held Nodes are asked about all the time, so the depth is 0 only between calls. */
    void checkLookupsDrain() {
        for (int i = 0; i < 100 && rig.gauge("nodeaddr.queue.depth", "queue", "lookup") != 0; i++) {
            rig.run(ofMillis(500));
        }
        checkGauge(0, "nodeaddr.queue.depth", "queue", "lookup");
    }

    private Decision decide(NodeState node) {
        NodeIndex index = new NodeIndex();
        rig.cluster.nodes.all().stream()
                .map(NodeView::state)
                .filter(each -> each.isInScope(rig.ownsProviderId, Map.of()))
                .forEach(each -> index.record(each.name(), rig.cloud.lookUp(each.identity())));
        rig.cluster.nodes.all().forEach(each -> index.observe(each.state()));
        return rig.policy().decide(node.forPolicy(), rig.cloud.lookUp(node.identity()), index);
    }

    private boolean isRight(NodeState node) {
        return node.isInScope(rig.ownsProviderId, Map.of())
                && decide(node) instanceof Decision.Publish publish
                && NodeChange.between(node, publish, rig.mode).isEmpty();
    }

    /** The zone label is left out, since admission sets it. */
    private static void checkTheCcmKeepsItsPart(FakeCluster.Write write) {
        NodeState before = write.before().state();
        NodeState after = write.after().state();
        Set<String> labels = new HashSet<>(after.labels().keySet());
        labels.removeAll(before.labels().keySet());
        labels.removeAll(Set.of(NodeState.MANAGED_LABEL, Mischief.ZONE));
        require(
                labels.isEmpty()
                        && before.identity()
                                .providerId()
                                .equals(after.identity().providerId())
                        && before.uninitialized() == after.uninitialized(),
                "the CCM keeps the providerID, its labels and its taint",
                write);
        require(
                before.equals(after) || (after.hasManagedLabel() && Machines.generationOf(after) >= 0),
                "the label and the addresses go together",
                write);
    }

    private static List<Object> placeOf(NodeView node) {
        return List.of(node.uid(), node.state().firstInternalIps());
    }

    /** Told from the fake machines' own facts, and not by the policy. */
    private boolean isUnrequestedMove(NodeState before, NodeState after) {
        if (before.isTainted()
                || before.firstInternalIps().isEmpty()
                || before.firstInternalIps().equals(after.firstInternalIps())) {
            return false;
        }
        String from = before.firstInternalIps().get(0).toString();
        String to = after.firstInternalIps().get(0).toString();
        Map<String, String> networks = new HashMap<>();
        for (Nic nic : rig.cloud.generation(Machines.generationOf(after)).nics()) {
            nic.addresses()
                    .forEach(address ->
                            networks.put(address.ip().toString(), nic.network().title()));
            nic.routed()
                    .forEach(range -> networks.put(
                            range.network().toString(), nic.network().title()));
        }
        String network = before.annotations().getOrDefault(NodeState.INTERNAL_NETWORK, "");
        boolean isRequested = to.equals(before.annotations().get(NodeState.INTERNAL_IP))
                || (network.equals(networks.get(to)) && !network.equals(networks.get(from)));
        return networks.containsKey(from) && !isRequested;
    }

    private static boolean setsOwnAddresses(NodeView node) {
        NodeState state = node.state();
        return state.identity().providerId().isEmpty()
                && !state.isTainted()
                && !state.firstInternalIps().isEmpty()
                && !state.annotations().containsKey(NodeState.PROVIDED_NODE_IP)
                && Set.of("kubelet").containsAll(node.writers().getOrDefault("InternalIP", List.of()));
    }

    /** Takes the label or addresses away and adds nothing. An address may go only if some other machine has had it. */
    private boolean isRemoval(FakeCluster.Write write) {
        NodeState before = write.before().state();
        NodeState after = write.after().state();
        boolean isUnlabelled = before.hasManagedLabel() && !after.hasManagedLabel();
        return before.addresses().containsAll(after.addresses())
                && (isUnlabelled || after.ips().size() < before.ips().size())
                && before.ips().stream()
                        .filter(ip -> !after.ips().contains(ip))
                        .allMatch(ip -> rig.cloud.hasBeenOnAnother(before.name(), ip));
    }

    /** A write lands a little after it took its token, and one that failed returns its token a little after that. */
    private void checkPace(List<Duration> moves) {
        Duration slack = FakeLoop.LONGEST_DELAY.multipliedBy(2);
        for (int first = 0; first < moves.size(); first++) {
            for (int last = first; last < moves.size(); last++) {
                double minutes =
                        moves.get(last).minus(moves.get(first)).plus(slack).toMillis() / 60_000.0;
                require(last - first + 1 <= rig.movesPerMinute * (1 + minutes), "moves keep their pace", moves);
            }
        }
    }

    private void checkGauge(long expected, String name, String... tags) {
        int actual = rig.gauge(name, tags);
        require(actual == expected, "the gauges add up", List.of(name, List.of(tags), actual, "expected", expected));
    }

    static void require(boolean holds, String invariant, Object evidence) {
        if (!holds) {
            throw new AssertionError(invariant + ": " + evidence);
        }
    }
}
