package io.nodeaddr.controller;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.node.Answer;
import io.nodeaddr.controller.node.Nodes;
import io.nodeaddr.controller.node.Patch;
import io.nodeaddr.controller.node.Patch.Part;
import io.nodeaddr.controller.node.Priority;
import io.nodeaddr.controller.node.TrackedNode;
import io.nodeaddr.controller.node.WorkQueue;
import io.nodeaddr.controller.node.WriteState;
import io.nodeaddr.controller.node.WriteState.Mode;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row puts facts into {@link Nodes} by hand. No controller runs, and the clock stands still. The second column is the state of the write queue, or the part of the Node that is paused there. */
class StepTest {
    private final Rig rig = new Rig();
    private final Nodes nodes = new Nodes(
            rig.loop, new WorkQueue(rig.loop), node -> node.isInScope(rig.ownsProviderId), rig.policy(), rig.mode);
    private long ticket;

    @ParameterizedTest(name = "{0}, {1}")
    @CsvSource(delimiter = '|', textBlock = """
            ignored                  | READY        | Leave                  | IGNORED
            deleted                  | WRITING      | Leave                  | IGNORED
            unanswered               | READY        | Ask                    | PENDING
            unanswered               | WRITING      | Ask                    | PENDING
            new                      | READY        | Write addresses        | PENDING
            new                      | OUT_OF_MOVES | Write addresses        | PENDING
            new                      | WRITING      | Wait                   | PENDING
            new                      | PAUSED       | Wait, decided          | PENDING
            new                      | DRY_RUN      | DryRun                 | PENDING
            new with its addresses   | READY        | Write metadata         | PENDING
            right                    | READY        | Settle                 | SETTLED
            right                    | PAUSED       | Settle                 | SETTLED
            right                    | DRY_RUN      | Settle                 | SETTLED
            to be moved              | READY        | Write addresses        | MOVE_WAITING
            to be moved              | OUT_OF_MOVES | Write addresses, later | MOVE_WAITING
            to be moved              | PAUSED       | Wait, decided          | PENDING
            new                      | ADDRESSES    | Wait, decided          | PENDING
            unlabelled, overwritten  | READY        | Write addresses        | PENDING
            unlabelled, overwritten  | ADDRESSES    | Write metadata         | PENDING
            unlabelled, to be moved  | OUT_OF_MOVES | Write metadata         | PENDING
            unlabelled, to be moved  | METADATA     | Write addresses        | MOVE_WAITING
            asking to be moved       | OUT_OF_MOVES | Write addresses        | PENDING
            overwritten once         | OUT_OF_MOVES | Write addresses        | PENDING
            overwritten twice        | READY        | Yield                  | OVERWRITTEN
            overwritten twice        | DRY_RUN      | DryRun                 | PENDING
            without an instance      | READY        | Hold                   | HELD
            in an outage             | READY        | Hold                   | HELD
            on no matching network   | READY        | Hold metadata          | HELD
            on no matching network   | PAUSED       | Hold                   | HELD
            on no matching network   | DRY_RUN      | Hold                   | HELD
            ahead of its neighbour   | READY        | Wait                   | PENDING
            """)
    void next(String situation, String queue, String expected, Standing standing) {
        WriteState writes = switch (queue) {
            case "PAUSED" -> new WriteState(Mode.READY, Set.of(Part.values()));
            case "ADDRESSES", "METADATA" -> new WriteState(Mode.READY, Set.of(Part.valueOf(queue)));
            default -> new WriteState(Mode.valueOf(queue), Set.of());
        };
        rig.join(1);
        TrackedNode node = see("n1");
        arrange(situation, node);
        Optional<Decision> decision = writes.mode() == Mode.WRITING ? Optional.empty() : decide(node);

        Step step = Step.next(node, decision, writes, rig.moveChecks, rig.loop);

        assertThat(describe(step)).isEqualTo(expected);
        assertThat(step.standing()).isEqualTo(standing);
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
                        tainted));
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
        nodes.answered(node, new Answer(++ticket, node.state().identity(), lookup), ticket, Priority.URGENT);
    }

    private Optional<Decision> decide(TrackedNode node) {
        return node.answer().map(answer -> nodes.decide(node, answer));
    }

    private static String describe(Step step) {
        String name = step.getClass().getSimpleName();
        if (step instanceof Step.Write write) {
            return name + describe(write.patch()) + (write.waitsForPace() ? ", later" : "");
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
