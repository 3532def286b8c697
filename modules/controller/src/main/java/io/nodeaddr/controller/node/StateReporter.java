package io.nodeaddr.controller.node;

import io.nodeaddr.controller.kube.Event.Subject;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.ForeignProviderId;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.FailedCheck;
import io.nodeaddr.core.policy.move.Move;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports the state of a Node after each reconcile, and what blocks it: in gauges, in Events, and once in the log. */
public final class StateReporter {
    private static final Logger log = LoggerFactory.getLogger(StateReporter.class);

    private final EventRecorder events;
    private final NodeMetrics metrics;
    private final NodeChange.Mode mode;
    private final Map<String, String> ignoreLabels;
    private final int movesPerMinute;
    private final boolean dryRun;
    private final Map<TrackedNode, NodeMetrics.Tally> counted = new HashMap<>();
    private final Map<TrackedNode, String> logged = new HashMap<>();

    public StateReporter(
            EventRecorder events,
            NodeMetrics metrics,
            NodeChange.Mode mode,
            Map<String, String> ignoreLabels,
            int movesPerMinute,
            boolean dryRun) {
        this.events = events;
        this.metrics = metrics;
        this.mode = mode;
        this.ignoreLabels = ignoreLabels;
        this.movesPerMinute = movesPerMinute;
        this.dryRun = dryRun;
    }

    public void report(TrackedNode node, Step step) {
        Optional.ofNullable(counted.remove(node)).ifPresent(tally -> metrics.count(tally, -1));
        if (node.isGone()) {
            logged.remove(node);
            return;
        }
        Optional<HoldReason> hold =
                step instanceof Step.Hold held ? Optional.of(held.hold().reason()) : Optional.empty();
        boolean tainted = mode.isToUntaint(node.state())
                && node.state().ignoredBy(ignoreLabels).isEmpty();
        NodeMetrics.Tally tally = new NodeMetrics.Tally(
                step.syncState(),
                hold,
                step.failedChecks().stream().map(FailedCheck::check).toList(),
                tainted);
        counted.put(node, tally);
        metrics.count(tally, 1);
        if (step instanceof Step.Ignore) {
            logOnce(
                    node,
                    tainted
                            ? ForeignProviderId.warning(node.state().forPolicy())
                                    .orElse("")
                            : "");
        }
        step.decision()
                .filter(decision -> !node.view().isOutsideCloud(decision))
                .ifPresent(decision -> explain(node, step, decision));
    }

    private void explain(TrackedNode node, Step step, Decision decision) {
        List<String> report = new ArrayList<>();
        for (NodeWarning warning : NodeWarning.of(node.view(), decision, mode)) {
            // For an initialised Node this matters only if it registers again, so it is left to plan.
            if (warning.reason() != EventReason.NODE_IP_UNKNOWN_TO_CCM
                    || node.state().uninitialized()) {
                report.add(warn(node, warning.reason(), warning.message()));
            }
        }
        if (dryRun && (step instanceof Step.DryRun || step instanceof Step.Hold)) {
            NodeChange change = node.changeTo(decision);
            if (!change.isEmpty()) {
                report.add("Dry run: would " + describe(change) + ".");
            }
        }
        if (step instanceof Step.Write write && write.waitsForToken()) {
            report.add(warn(node, EventReason.MOVE_WAITING, waitingMove(node, write.patch())));
        }
        if (step instanceof Step.Probe check) {
            if (!check.isComplete()) {
                return; // the results of the probes will requeue the Node
            }
            report.add(warn(node, EventReason.MOVE_BLOCKED, blockedMove(node, check)));
        }
        if (decision instanceof Decision.Hold hold) {
            events.record(Subject.of(node.view()), hold);
            if (hold.reason() == HoldReason.CLOUD_UNAVAILABLE) {
                return; // an outage is logged once, and not for each Node
            }
            report.add("Held: " + hold.message());
        }
        logOnce(node, String.join(" ", report));
    }

    private String warn(TrackedNode node, EventReason reason, String message) {
        events.record(Subject.of(node.view()), reason, message);
        return message;
    }

    private void logOnce(TrackedNode node, String report) {
        if (report.isEmpty()) {
            logged.remove(node);
        } else if (!report.equals(logged.put(node, report))) {
            log.warn("Node {}: {}", node.name(), report);
        }
    }

    private String waitingMove(TrackedNode node, Patch patch) {
        List<IpAddress> wanted = patch.newInternalIp().orElseThrow().to();
        String now =
                wanted.isEmpty() ? "raise that limit" : "annotate the Node with " + MoveChecks.annotationFor(wanted);
        String cause = node.state().annotation(NodeState.PROVIDED_NODE_IP).isPresent()
                ? "the kubelet's --node-ip"
                : "the [Networking] settings";
        String what = patch.moves().isEmpty()
                ? "The Node is to gain an IP family, with the InternalIPs " + Text.list(wanted)
                : "The first InternalIP is to move " + Move.describe(patch.moves());
        return "%s, and waits because of --moves-per-minute=%d. To move it now, %s; if it should stay, correct %s."
                .formatted(what, movesPerMinute, now, cause);
    }

    private static String blockedMove(TrackedNode node, Step.Probe check) {
        List<FailedCheck> failed = check.failedChecks();
        return "The first InternalIP is to move %s, and waits. %s %s"
                .formatted(
                        Move.describe(check.publish().moves()),
                        failed.stream().map(FailedCheck::toString).collect(Collectors.joining(" ")),
                        MoveChecks.howToOverrule(
                                failed,
                                node.state()
                                        .withAddresses(check.publish().addresses())
                                        .firstInternalIps()));
    }

    private static String describe(NodeChange change) {
        List<String> steps = new ArrayList<>();
        change.finalAddresses().ifPresent(addresses -> steps.add("set the addresses to " + Text.list(addresses)));
        if (!change.moves().isEmpty()) {
            steps.add("move it " + Move.describe(change.moves()));
        }
        if (change.removesManagedLabel()) {
            steps.add("remove the label " + NodeState.MANAGED_LABEL);
        }
        change.providerId().ifPresent(id -> steps.add("set the providerID to " + id));
        if (!change.labels().isEmpty()) {
            steps.add("set the labels " + Text.list(change.labels().entrySet()));
        }
        if (change.removesTaint()) {
            steps.add("remove the uninitialized taint");
        }
        if (change.removesStartupTaint()) {
            steps.add("remove the taint " + NodeState.STARTUP_TAINT);
        }
        return String.join("; ", steps);
    }
}
