package io.nodeaddr.controller;

import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.LookupQueue;
import io.nodeaddr.controller.node.Nodes;
import io.nodeaddr.controller.node.Priority;
import io.nodeaddr.controller.node.Prober;
import io.nodeaddr.controller.node.TrackedNode;
import io.nodeaddr.controller.node.WorkQueue;
import io.nodeaddr.controller.node.WriteQueue;
import io.nodeaddr.controller.node.WriteState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.move.MoveCheck;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.util.Optional;

/** Takes one Node one {@link Step} further. Only the {@link WorkQueue} calls it, and it keeps no state of its own. */
record Reconciler(
        Loop loop,
        Nodes nodes,
        LookupQueue lookups,
        MoveChecks moveChecks,
        Prober prober,
        WriteQueue writes,
        Reporter reporter,
        Optional<Approver> approver) {
    void pass(TrackedNode node, Priority priority) {
        WriteState writeState = writes.stateOf(node);
        // While a write is under way, the watch may already show it, and it would pass for another writer's.
        Optional<Decision> decision = node.answer()
                .filter(answer -> writeState.mode() != WriteState.Mode.WRITING)
                .map(answer -> nodes.decide(node, answer));
        Step step = Step.next(node, decision, writeState, moveChecks, loop);
        startLookup(step, node);
        startProbe(step, node, priority);
        startWrite(step, node, priority);
        reporter.report(node, step);
        approver.ifPresent(it -> it.consider(node, step));
    }

    private void startLookup(Step step, TrackedNode node) {
        if (step instanceof Step.Ask) {
            lookups.askFirst(node);
        } else if (step instanceof Step.Hold held && held.hold().reason() != HoldReason.INTERNAL_IP_FLAPPING) {
            boolean cloudFails = held.hold().reason() == HoldReason.CLOUD_UNAVAILABLE;
            lookups.askAgain(node, cloudFails || node.state().isTainted());
        } else if (step instanceof Step.Leave || step.decision().isPresent()) {
            lookups.release(node);
        }
    }

    /** A result outlasts a wait, so that a move is not tried again for each write that fails. */
    private void startProbe(Step step, TrackedNode node, Priority priority) {
        if (step.probes().isPresent()) {
            boolean isInService =
                    step.failedChecks().stream().anyMatch(failed -> failed.check() == MoveCheck.IN_SERVICE);
            prober.keepTrying(node, step.probes().get(), isInService, priority);
        } else if (!(step instanceof Step.Wait)) {
            prober.release(node);
        }
    }

    private void startWrite(Step step, TrackedNode node, Priority priority) {
        if (step instanceof Step.Write write) {
            writes.submit(node, write.patch(), priority);
        } else if (step instanceof Step.Hold held && held.patch().isPresent()) {
            writes.submit(node, held.patch().get(), priority);
        } else if (step instanceof Step.Leave || step instanceof Step.LeaveToKubelet || step instanceof Step.Settle) {
            writes.release(node);
        } else {
            writes.withdraw(node);
        }
    }
}
