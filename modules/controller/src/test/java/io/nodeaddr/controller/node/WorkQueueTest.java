package io.nodeaddr.controller.node;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeLoop;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    private final FakeLoop loop = new FakeLoop(1);
    private final WorkQueue work = new WorkQueue(loop);
    private final List<String> reconciled = new ArrayList<>();

    @BeforeEach
    void recordReconciles() {
        work.setReconciler((node, priority) -> reconciled.add(node.name() + " " + priority));
    }

    @Test
    void aNodeIsQueuedOnceAtItsHighestPriority() {
        TrackedNode node = node("n1");

        List.of(Priority.ROUTINE, Priority.URGENT, Priority.ROUTINE).forEach(priority -> work.enqueue(node, priority));
        loop.run(Duration.ZERO);

        assertThat(reconciled).containsExactly("n1 URGENT");
    }

    @Test
    void aJoiningNodeGoesBeforeTheQueuedNodesOfASweep() {
        IntStream.range(0, 5000).forEach(number -> work.enqueue(node("n" + number), Priority.ROUTINE));

        loop.post(() -> work.enqueue(node("late"), Priority.URGENT));
        loop.run(Duration.ZERO);

        assertThat(reconciled).hasSize(5001).startsWith("n0 ROUTINE", "late URGENT", "n1 ROUTINE");
    }

    @Test
    void aDelayedNodeIsEnqueuedOnce() {
        TrackedNode node = node("n1");
        work.enqueueAt(node, ofSeconds(2));
        loop.run(ofSeconds(1));
        work.enqueueAt(node, ofSeconds(2));
        assertThat(reconciled).isEmpty();

        loop.run(ofSeconds(9));

        assertThat(reconciled).containsExactly("n1 URGENT");
    }

    private static TrackedNode node(String name) {
        NodeState state = new NodeState(new NodeIdentity(name, "", ""), List.of(), Map.of(), Map.of(), true, false);
        return new TrackedNode(
                new NodeView(name, "1", state, List.of(), Map.of(), 0, List.of(), Map.of(), false),
                Duration.ZERO,
                NodeChange.Mode.WHOLE_NODE);
    }
}
