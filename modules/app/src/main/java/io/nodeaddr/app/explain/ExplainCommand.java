package io.nodeaddr.app.explain;

import io.nodeaddr.app.config.InputOptions;
import io.nodeaddr.app.config.InputOptions.Inputs;
import io.nodeaddr.app.config.ServingCertOptions;
import io.nodeaddr.app.plan.KubeletProbe;
import io.nodeaddr.app.plan.Planner;
import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.app.plan.PlannerOptions;
import io.nodeaddr.app.terminal.OutputOptions;
import io.nodeaddr.app.terminal.Program;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.controller.kube.ClusterException;
import io.nodeaddr.controller.kube.KubeReader;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.cert.ServingCertPolicy;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "explain",
        description = "Shows every address of a Node's instance, what becomes of it, and why.",
        footer = {
            "  nodeaddr explain worker-1 --cloud-config-secret kube-system/cloud-config",
            "  nodeaddr explain worker-1 --cloud-config cloud.conf --probe"
        })
public final class ExplainCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "NODE", description = "Explain this Node.")
    String name = "";

    @Mixin
    PlannerOptions options = new PlannerOptions();

    @Mixin
    InputOptions input = new InputOptions();

    @Mixin
    ServingCertOptions servingCerts = new ServingCertOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Override
    public void run() {
        Program program = Program.of(spec);
        Terminal terminal = program.terminal();
        input.cloud.useNameTag(servingCerts.nameTag());
        Explanation explanation = input.open(program, inputs -> explain(inputs, terminal));
        output.print(terminal, explanation, () -> new ExplainText(terminal).print(explanation));
        if (explanation.plan().cloudFailed()) {
            throw new UserFacingException("the explanation is incomplete, because a cloud call failed.");
        }
    }

    private Explanation explain(Inputs inputs, Terminal terminal) {
        ServingCertPolicy certPolicy = servingCerts.policy();
        Planner planner = options.planner(inputs, terminal);
        NodeView node = planner.node(name);
        List<RequestView> requests = pendingRequests(inputs.cluster(), node, terminal);
        Finding finding = planner.examine(List.of(node)).get(0);
        return Explanation.of(
                finding,
                options.kubeletProbe(terminal)
                        .map(probe -> probe.probe(finding))
                        .orElse(KubeletProbe.Results.NONE),
                finding.outcome().stream()
                        .flatMap(outcome -> requests.stream()
                                .map(request -> new Explanation.Request(
                                        request.name(),
                                        request.sound()
                                                .map(sound -> certPolicy.objections(
                                                        sound.request(),
                                                        outcome.decision(),
                                                        outcome.change().moves().isEmpty()
                                                                ? List.of()
                                                                : node.state().ips(),
                                                        planner::claims,
                                                        planner.neighbours()))
                                                .orElse(request.flaws()))))
                        .toList());
    }

    /** The addresses can be explained without this right. */
    private static List<RequestView> pendingRequests(KubeReader cluster, NodeView node, Terminal terminal) {
        try {
            return cluster.listPendingRequests(node.name());
        } catch (ClusterException e) {
            terminal.note("Serving certificate requests, which are optional here, are not shown: " + e.getMessage());
            return List.of();
        }
    }
}
