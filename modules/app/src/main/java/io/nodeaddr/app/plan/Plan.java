package io.nodeaddr.app.plan;

import com.google.common.base.Splitter;
import io.nodeaddr.app.plan.KubeletProbe.Results;
import io.nodeaddr.app.plan.NodePlan.Status;
import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.app.terminal.OutputOptions;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that {@code plan} says, in the shape of the JSON output. */
record Plan(
        String apiVersion,
        String kind,
        Summary summary,
        List<NodePlan> nodes,
        List<NetworkUse> networks,
        @Nullable Suggestion suggestion,
        List<String> notes) {
    /** {@code probes} is present if the kubelets were tried, and has the results by the Node's name. */
    static Plan of(Planner planner, List<Finding> findings, Optional<Map<String, Results>> probes) {
        List<NodePlan> nodes = findings.stream()
                .map(finding -> NodePlan.of(
                        finding,
                        probes.map(all -> all.get(finding.node().name())).orElse(Results.NONE)))
                .toList();
        // A setting holds for every Node, so none is suggested from what is known of some.
        boolean isWhole =
                findings.size() == planner.nodes().size() && nodes.stream().noneMatch(NodePlan::cloudFailed);
        return new Plan(
                OutputOptions.API_VERSION,
                "Plan",
                Summary.of(nodes),
                nodes,
                NetworkUse.of(findings, probes),
                isWhole ? Suggestion.find(planner, findings, probes).orElse(null) : null,
                notesOn(findings));
    }

    /** Some installers pass --node-ip unasked, and their users would look for the network in the wrong file. */
    private static List<String> notesOn(List<Finding> findings) {
        long declared = findings.stream()
                .filter(finding -> finding.served().isPresent())
                .map(finding -> finding.node().state())
                .filter(node -> node.annotation(NodeState.INTERNAL_IP).isEmpty())
                .flatMap(node -> node.annotation(NodeState.PROVIDED_NODE_IP).stream())
                .filter(nodeIp -> Splitter.on(',')
                        .trimResults()
                        .splitToStream(nodeIp)
                        .flatMap(text -> IpAddress.parse(text).stream())
                        .anyMatch(ip -> ip.scope() == IpAddress.Scope.GLOBAL))
                .count();
        return declared == 0
                ? List.of()
                : List.of(
                        "On %s, the kubelet's --node-ip chooses the InternalIP, whatever [Networking] selects. Kubespray takes it from ip in its inventory, and k3s and RKE2 from node-ip in config.yaml, so choose the network there."
                                .formatted(Text.count(declared, "Node")));
    }

    record Summary(long nodes, long changes, long moves, long movesWaiting, long held, long unchanged, long ignored) {
        static Summary of(List<NodePlan> all) {
            return new Summary(
                    all.size(),
                    count(all, NodePlan::changes),
                    count(all, node -> node.move() != null),
                    count(all, node -> node.move() != null && node.move().blocked()),
                    count(all, node -> node.status() == Status.HELD),
                    count(all, node -> node.status() == Status.UNCHANGED),
                    count(all, node -> node.status() == Status.IGNORED));
        }

        private static long count(List<NodePlan> all, Predicate<NodePlan> test) {
            return all.stream().filter(test).count();
        }
    }
}
