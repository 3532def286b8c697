package io.nodeaddr.controller.node;

import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.move.MoveCheck;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Takes one Node one {@link Step} further. Only the {@link WorkQueue} calls it, and it keeps no state of its own.
 *
 * @param listener is told of each step once it has been started
 */
public record Reconciler(
        Loop loop,
        WorkQueue work,
        NodeStore nodes,
        LookupQueue lookups,
        MoveChecks moveChecks,
        Prober prober,
        WriteQueue writes,
        BiConsumer<TrackedNode, Step> listener) {
    public void reconcile(TrackedNode node, Priority priority) {
        WriteState writeState = writes.stateOf(node);
        // The watch can show our write before its reply arrives, and it would then look like another writer's.
        Optional<Decision> decision = node.answer()
                .filter(answer -> writeState != WriteState.WRITING)
                .map(answer -> nodes.decide(node, answer));
        // Before the step is chosen, so that a back-off that ends in between cannot lose its requeue.
        node.nextDeadline(loop.now()).ifPresent(time -> work.enqueueAt(node, time));

        Step step = Step.next(node, decision, writeState, moveChecks, loop);
        startLookup(step, node);
        startProbe(step, node, priority);
        startWrite(step, node, priority);
        listener.accept(node, step);
    }

    private void startLookup(Step step, TrackedNode node) {
        if (step instanceof Step.Lookup) {
            if (nodes.takeNeedsLookup(node)) {
                lookups.enqueue(node);
            }
        } else if (step instanceof Step.Hold held && held.hold().reason() != HoldReason.INTERNAL_IP_FLAPPING) {
            boolean cloudFails = held.hold().reason() == HoldReason.CLOUD_UNAVAILABLE;
            lookups.retry(node, cloudFails || node.state().isTainted());
        } else if (step instanceof Step.Ignore || step.decision().isPresent()) {
            lookups.forget(node);
        }
    }

    /** A waiting Node keeps its results, so that a failed write of a move is retried without new probes. */
    private void startProbe(Step step, TrackedNode node, Priority priority) {
        if (step.probes().isPresent()) {
            boolean isInService =
                    step.failedChecks().stream().anyMatch(failed -> failed.check() == MoveCheck.IN_SERVICE);
            prober.keepProbing(node, step.probes().get(), isInService, priority);
        } else if (!(step instanceof Step.Wait)) {
            prober.forget(node);
        }
    }

    private void startWrite(Step step, TrackedNode node, Priority priority) {
        if (step instanceof Step.Write write) {
            writes.submit(node, write.patch(), priority);
        } else if (step instanceof Step.Hold held && held.patch().isPresent()) {
            writes.submit(node, held.patch().get(), priority);
        } else {
            writes.remove(node);
        }
        if (step instanceof Step.Ignore || step instanceof Step.LeaveAlone || step instanceof Step.InSync) {
            node.backoff().forgetFailures();
        }
    }
}
