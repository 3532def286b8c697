package io.nodeaddr.controller.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.node.Patch.Part;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each row puts facts into the {@link NodeStore} by hand. No controller runs, and the clock stands still. The second
 * column is the state of the write queue, or the part of the Node whose write has just failed.
 */
class StepTest {
    private final Rig rig = new Rig();
    private final NodeStore nodes = new NodeStore(
            rig.loop,
            new WorkQueue(rig.loop),
            node -> node.isInScope(rig.ownsProviderId, Map.of()),
            rig.policy(),
            rig.mode,
            new NodeEvents(
                    rig.loop,
                    new EventRecorder(rig.loop, rig.cluster, true),
                    new NodeMetrics(rig.registry),
                    rig.mode,
                    false));
    private long generation;

    @ParameterizedTest(name = "{0}, {1}")
    @CsvSource(delimiter = '|', textBlock = """
            ignored                  | READY        | Ignore                 | IGNORED
            deleted                  | WRITING      | Ignore                 | IGNORED
            unanswered               | READY        | Lookup                 | PENDING
            unanswered               | WRITING      | Lookup                 | PENDING
            new                      | READY        | Write addresses        | PENDING
            new                      | OUT_OF_MOVES | Write addresses        | PENDING
            new                      | WRITING      | Wait                   | PENDING
            new                      | FAILED       | Wait, decided          | PENDING
            new                      | DRY_RUN      | DryRun                 | PENDING
            new with its addresses   | READY        | Write metadata         | PENDING
            right                    | READY        | InSync                 | SETTLED
            right                    | FAILED       | InSync                 | SETTLED
            right                    | DRY_RUN      | InSync                 | SETTLED
            to be moved              | READY        | Write addresses        | MOVE_WAITING
            to be moved              | OUT_OF_MOVES | Write addresses, later | MOVE_WAITING
            to be moved              | FAILED       | Wait, decided          | PENDING
            new                      | ADDRESSES    | Wait, decided          | PENDING
            unlabelled, overwritten  | READY        | Write addresses        | PENDING
            unlabelled, overwritten  | ADDRESSES    | Write metadata         | PENDING
            unlabelled, to be moved  | OUT_OF_MOVES | Write metadata         | PENDING
            unlabelled, to be moved  | METADATA     | Write addresses        | MOVE_WAITING
            asking to be moved       | OUT_OF_MOVES | Write addresses        | PENDING
            overwritten once         | OUT_OF_MOVES | Write addresses        | PENDING
            overwritten twice        | READY        | BackOff                | OVERWRITTEN
            overwritten twice        | DRY_RUN      | DryRun                 | PENDING
            without an instance      | READY        | Hold                   | HELD
            in an outage             | READY        | Hold                   | HELD
            on no matching network   | READY        | Hold metadata          | HELD
            on no matching network   | FAILED       | Hold                   | HELD
            on no matching network   | DRY_RUN      | Hold                   | HELD
            ahead of its neighbour   | READY        | Wait                   | PENDING
            """)
    void next(String situation, String queue, String expected, SyncState syncState) {
        List<Part> failed = switch (queue) {
            case "FAILED" -> List.of(Part.values());
            case "ADDRESSES", "METADATA" -> List.of(Part.valueOf(queue));
            default -> List.of();
        };
        WriteState writes = failed.isEmpty() ? WriteState.valueOf(queue) : WriteState.READY;
        rig.join(1);
        TrackedNode node = see("n1");
        arrange(situation, node);
        ClusterException refusal = new ClusterException(ClusterException.Kind.REFUSED, "no.");
        failed.forEach(part -> node.backoff().failed(part, node.view().version(), refusal, rig.loop));
        Optional<Decision> decision = writes == WriteState.WRITING ? Optional.empty() : decide(node);

        Step step = Step.next(node, decision, writes, rig.moveChecks, rig.loop);

        assertThat(describe(step)).isEqualTo(expected);
        assertThat(step.syncState()).isEqualTo(syncState);
    }

    private void arrange(String situation, TrackedNode node) {
        switch (situation) {
            case "unanswered" -> {}
            case "ignored" -> rig.cluster.ignore("n1", true);
            case "deleted" -> nodes.deleted("n1");
            case "new" -> answer(node);
            case "new with its addresses" -> giveAddresses(node, true);
            case "right" -> giveAddresses(node, false);
            case "to be moved" -> {
                rig.cluster.annotate("n1", NodeState.INTERNAL_NETWORK, "b");
                giveAddresses(see("n1"), false);
                rig.cluster.annotate("n1", NodeState.INTERNAL_NETWORK, null);
            }
            case "asking to be moved" -> {
                giveAddresses(node, false);
                rig.cluster.annotate("n1", NodeState.INTERNAL_NETWORK, "b");
            }
            case "overwritten once" -> overwrite(node);
            case "overwritten twice" -> List.of(node, node).forEach(this::overwrite);
            case "unlabelled, overwritten", "unlabelled, to be moved" -> {
                arrange(situation.endsWith("moved") ? "to be moved" : "overwritten once", node);
                rig.cluster.label("n1", "failure-domain.beta.kubernetes.io/zone", "a");
            }
            case "without an instance" -> answer(node, new Lookup.Missing("there is none"));
            case "in an outage" -> answer(node, new Lookup.Unknown("the cloud is down"));
            case "on no matching network" -> {
                rig.cluster.annotate("n1", NodeState.INTERNAL_NETWORK, "typo");
                answer(node);
            }
            case "ahead of its neighbour" -> {
                rig.cloud.put("n1", 1, "10.9.0.1");
                rig.cluster.annotate("n1", NodeState.INTERNAL_IP, "10.9.0.1");
                rig.join(2);
                see("n2");
                answer(node);
            }
            default -> throw new IllegalArgumentException(situation);
        }
        see("n1");
    }

    private void giveAddresses(TrackedNode node, boolean tainted) {
        answer(node);
        Decision.Publish publish = (Decision.Publish) decide(node).orElseThrow();
        rig.cluster.edit(
                "n1",
                old -> new NodeState(
                        new NodeIdentity("n1", "fake://n1", ""),
                        publish.addresses(),
                        old.labels(),
                        old.annotations(),
                        tainted,
                        false));
        decide(see("n1"));
    }

    private void overwrite(TrackedNode node) {
        giveAddresses(node, false);
        rig.cluster.overwrite("n1", "other", "10.2.0.1");
        decide(see("n1"));
    }

    private TrackedNode see(String name) {
        nodes.changed(rig.cluster.nodes.get(name));
        return nodes.named(name).orElseThrow();
    }

    private void answer(TrackedNode node) {
        answer(node, rig.cloud.lookUp(node.state().identity()));
    }

    private void answer(TrackedNode node, Lookup lookup) {
        nodes.answered(node, new Answer(++generation, node.state().identity(), lookup), generation, Priority.URGENT);
    }

    private Optional<Decision> decide(TrackedNode node) {
        return node.answer().map(answer -> nodes.decide(node, answer));
    }

    private static String describe(Step step) {
        String name = step.getClass().getSimpleName();
        if (step instanceof Step.Write write) {
            return name + describe(write.patch()) + (write.waitsForToken() ? ", later" : "");
        }
        if (step instanceof Step.Hold hold) {
            return name + hold.patch().map(StepTest::describe).orElse("");
        }
        return step instanceof Step.Wait && step.decision().isPresent() ? name + ", decided" : name;
    }

    private static String describe(Patch patch) {
        return patch.addresses().isPresent() ? " addresses" : " metadata";
    }
}
