package io.nodeaddr.controller;

import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.ClusterException.Kind;
import io.nodeaddr.controller.kube.Event.Subject;
import io.nodeaddr.controller.loop.Loop;
import io.nodeaddr.controller.node.News;
import io.nodeaddr.controller.node.Patch;
import io.nodeaddr.controller.node.TrackedNode;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.Move;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what has happened to a Node into log lines, Events and counts. */
final class NewsReporter {
    private static final Logger log = LoggerFactory.getLogger(NewsReporter.class);

    /** These are the only labels that a running Node is given. */
    private static final String BETA_LABELS =
            " As upstream does, nodeaddr copies the beta zone, region and instance-type labels to their stable names; to keep another value, change or remove the beta label.";

    private static final String RESTART_AGENTS =
            " Restart this Node's kube-proxy and CNI agent, which may keep the address that they started with.";

    private final Loop loop;
    private final Options options;
    private final EventRecorder events;
    private final Metrics metrics;
    private final FaultLog cloudFaults;
    private final FaultLog writeFaults;

    NewsReporter(Loop loop, Options options, EventRecorder events, Metrics metrics) {
        this.loop = loop;
        this.options = options;
        this.events = events;
        this.metrics = metrics;
        this.cloudFaults = new FaultLog(loop, "Asking the cloud");
        this.writeFaults = new FaultLog(loop, "Writing Nodes");
    }

    void report(TrackedNode node, News news) {
        if (news instanceof News.Answered answered) {
            answered(answered.lookup());
        } else if (news instanceof News.Patched patched) {
            metrics.wrote(patched.part(), patched.failure());
            patched.failure().ifPresentOrElse(failure -> failed(node, failure), writeFaults::succeeded);
        } else if (news instanceof News.Initialised initialised) {
            initialised(node, Text.list(initialised.addresses()));
        } else if (news instanceof News.Labelled) {
            log.info("Node {} has its providerID or labels set.", node.name());
        } else if (news instanceof News.Unlabelled) {
            log.info(
                    "Node {} has lost the label {}, so that the CCM can mend it.",
                    node.name(),
                    NodeState.MANAGED_LABEL);
        } else if (news instanceof News.Readdressed it) {
            log.info("Node {} now has {}. It had {}.", node.name(), Text.list(it.after()), Text.list(it.before()));
        } else if (news instanceof News.NewInternalIp newInternalIp) {
            newInternalIp(node, newInternalIp);
        } else if (news instanceof News.Overwritten overwritten && !options.dryRun()) {
            metrics.overwrites.increment();
            warn(node, EventReason.OVERWRITTEN, RivalWriters.overwritten(overwritten.managers(), options.mode()));
        } else if (news instanceof News.InitialisedByAnother byAnother && !options.dryRun()) {
            warn(node, EventReason.INITIALISED_BY_ANOTHER, RivalWriters.initialisedByAnother(byAnother.manager()));
        } else if (news instanceof News.Undone undone) {
            undone(node, undone);
        }
    }

    private void answered(Lookup lookup) {
        if (lookup instanceof Lookup.Unknown unknown) {
            cloudFaults.failed(unknown.cause());
        } else {
            cloudFaults.succeeded();
        }
    }

    private void failed(TrackedNode node, ClusterException failure) {
        if (failure.kind() == Kind.REFUSED || failure.kind() == Kind.UNAVAILABLE) {
            writeFaults.failed(failure.getMessage());
        }
        if (failure.kind() == Kind.REFUSED) {
            record(node, EventReason.WRITE_REFUSED, failure.getMessage());
        }
    }

    private void initialised(TrackedNode node, String addresses) {
        metrics.initialization.record(loop.now().minus(node.firstSeen()));
        if (options.mode() == NodeChange.Mode.ADDRESSES_ONLY) {
            log.info("The new Node {} has {}.", node.name(), addresses);
            record(node, EventReason.SYNCED, "The new Node has " + addresses + ".");
        } else {
            log.info("Node {} is initialised, with {}.", node.name(), addresses);
            record(node, EventReason.SYNCED, "Initialised, with " + addresses + ".");
        }
    }

    private void newInternalIp(TrackedNode node, News.NewInternalIp news) {
        if (!news.moves().isEmpty()) {
            metrics.moves.increment();
            record(
                    node,
                    EventReason.MOVED,
                    "The first InternalIP moved " + Move.describe(news.moves()) + "." + RESTART_AGENTS);
            return;
        }
        metrics.internalIpChanges.increment();
        String why = news.to().containsAll(news.from()) ? "" : " The cloud does not confirm the old address.";
        record(
                node,
                EventReason.CHANGED,
                "The first InternalIP changed from %s to %s.%s"
                        .formatted(Text.list(news.from()), Text.list(news.to()), why));
    }

    private void undone(TrackedNode node, News.Undone news) {
        boolean isCopiedLabel =
                news.part() == Patch.Part.METADATA && !node.state().isTainted();
        warn(
                node,
                EventReason.WRITE_UNDONE,
                "An admission rule or another controller undid what nodeaddr wrote: %s. The write is repeated, more slowly each time. Look for a mutating webhook or policy on Nodes, and for other writers with kubectl get node %s -o yaml --show-managed-fields.%s"
                        .formatted(Text.list(news.what()), node.name(), isCopiedLabel ? BETA_LABELS : ""));
    }

    private void warn(TrackedNode node, EventReason reason, String message) {
        record(node, reason, message);
        log.warn("Node {}: {}", node.name(), message);
    }

    private void record(TrackedNode node, EventReason reason, String message) {
        events.record(Subject.of(node.view()), reason, message);
    }
}
