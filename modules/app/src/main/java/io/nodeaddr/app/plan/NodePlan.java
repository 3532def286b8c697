package io.nodeaddr.app.plan;

import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.app.plan.Planner.Outcome;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.node.NodeWarning;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.ForeignProviderId;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.FailedCheck;
import io.nodeaddr.core.policy.move.LastMove;
import io.nodeaddr.core.policy.move.Move;
import io.nodeaddr.core.policy.move.MoveCheck;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code run} would do to one Node, in the shape of the JSON output.
 *
 * @param changes whether anything would be written. A held Node can still get its providerID and labels
 * @param providerID the one that would be set
 * @param kubeletAnswersOn empty also without a probe
 */
public record NodePlan(
        String name,
        Status status,
        boolean changes,
        List<NodeAddress> before,
        List<NodeAddress> after,
        @Nullable PlannedMove move,
        @Nullable String providerID,
        List<Label> labels,
        boolean removesTaint,
        boolean removesStartupTaint,
        boolean removesManagedLabel,
        @Nullable Hold hold,
        List<String> kubeletAnswersOn,
        List<String> warnings) {
    public static NodePlan of(Finding finding, KubeletProbe.Results probes) {
        NodeState node = finding.node().state();
        if (finding.served().isEmpty()) {
            return new NodePlan(
                    node.name(),
                    Status.IGNORED,
                    false,
                    node.addresses(),
                    node.addresses(),
                    null,
                    null,
                    List.of(),
                    false,
                    false,
                    false,
                    null,
                    List.of(),
                    ForeignProviderId.warning(node)
                            .filter(text -> finding.ignoredBy().isEmpty())
                            .stream()
                            .toList());
        }
        Outcome outcome = finding.served().get();
        NodeChange change = outcome.change();
        List<String> warnings =
                outcome.warnings().stream().map(NodeWarning::message).collect(Collectors.toCollection(ArrayList::new));
        PlannedMove move = change.moves().isEmpty() ? null : PlannedMove.of(finding.node(), outcome, probes);
        new NodeNetworks(node, outcome, probes)
                .after()
                .filter(first -> probes.isClosed(first)
                        && !probes.open().isEmpty()
                        && (move == null || !move.failsKubeletCheck()))
                .map(first -> "The kubelet answers on %s, and not on %s, which would be the first InternalIP."
                        .formatted(Text.list(probes.open()), first))
                .ifPresent(warnings::add);
        Hold hold = outcome.decision() instanceof Decision.Hold held ? new Hold(held.reason(), held.message()) : null;
        return new NodePlan(
                node.name(),
                hold != null
                        ? Status.HELD
                        : finding.node().kubeletSetsAddresses()
                                ? Status.IGNORED
                                : change.isEmpty() ? Status.UNCHANGED : Status.CHANGED,
                !change.isEmpty(),
                node.addresses(),
                change.finalAddresses().orElse(node.addresses()),
                move,
                change.providerId().orElse(null),
                change.labels().entrySet().stream()
                        .map(label -> new Label(label.getKey(), node.labels().get(label.getKey()), label.getValue()))
                        .toList(),
                change.removesTaint(),
                change.removesStartupTaint(),
                change.removesManagedLabel(),
                hold,
                probes.open().stream().map(String::valueOf).toList(),
                warnings);
    }

    public boolean cloudFailed() {
        return hold != null && hold.reason() == HoldReason.CLOUD_UNAVAILABLE;
    }

    enum Status {
        CHANGED,
        HELD,
        UNCHANGED,
        IGNORED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The first of a Node's moves, with the checks of all of them.
     *
     * @param summary the moves of every IP family, in words
     * @param blocked whether a check fails, so that the move waits
     * @param overrule how to make the move all the same, if it waits
     */
    record PlannedMove(
            String from,
            @Nullable String to,
            String summary,
            boolean paced,
            boolean blocked,
            List<FailedCheck> failedChecks,
            @Nullable String overrule) {
        static PlannedMove of(NodeView node, Outcome outcome, KubeletProbe.Results probes) {
            NodeChange change = outcome.change();
            MoveChecks checks = outcome.moveChecks();
            List<NodeAddress> after = change.addresses().orElseThrow();
            List<FailedCheck> failed = checks.failed(
                    change.moves(), node.kubelet(), probes.of(checks.probesFor(change.moves(), node.kubelet())));
            return new PlannedMove(
                    change.moves().get(0).from().toString(),
                    change.moves().get(0).to().map(String::valueOf).orElse(null),
                    Move.describe(change.moves()),
                    change.paced() && !LastMove.isUndo(node.state(), after, Instant.now()),
                    !failed.isEmpty(),
                    failed,
                    failed.isEmpty()
                            ? null
                            : MoveChecks.howToOverrule(
                                    failed, node.state().withAddresses(after).firstInternalIps()));
        }

        boolean failsKubeletCheck() {
            return failedChecks.stream().anyMatch(failed -> failed.check() == MoveCheck.KUBELET);
        }
    }

    record Label(String key, @Nullable String before, String after) {}

    record Hold(HoldReason reason, String message) {}
}
