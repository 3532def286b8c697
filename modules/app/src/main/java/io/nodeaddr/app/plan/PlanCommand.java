package io.nodeaddr.app.plan;

import io.nodeaddr.app.config.InputOptions;
import io.nodeaddr.app.config.InputOptions.Inputs;
import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.app.terminal.OutputOptions;
import io.nodeaddr.app.terminal.Program;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "plan",
        description = {
            "Shows what run would change, and changes nothing.",
            "It exits 0 if nothing would change, 2 if something would, and 1 on an error."
        },
        footer = {
            "  nodeaddr plan --cloud-config-secret kube-system/cloud-config",
            "  nodeaddr plan --cloud-config cloud.conf -l node-role.kubernetes.io/control-plane",
            "  nodeaddr plan worker-1 worker-2 --cloud-config cloud.conf -o json"
        })
public final class PlanCommand implements Callable<Integer> {
    private static final int CHANGES = 2;

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "NODE", description = "Show only these Nodes.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Show only the Nodes with these labels.")
    String selector = "";

    @Option(
            names = "--full",
            description = "Show the whole diff even for more than " + PlanText.MOST_IN_FULL + " Nodes.")
    boolean full;

    @Option(names = "--strict", description = "Exit 1 if any Node is held.")
    boolean strict;

    @Mixin
    PlannerOptions options = new PlannerOptions();

    @Mixin
    InputOptions input = new InputOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Override
    public Integer call() {
        Program program = Program.of(spec);
        Terminal terminal = program.terminal();
        Plan plan = input.open(program, inputs -> plan(inputs, terminal));
        output.print(terminal, plan, () -> new PlanText(terminal).print(plan, full));
        long failed = plan.nodes().stream().filter(NodePlan::cloudFailed).count();
        if (failed > 0) {
            throw new UserFacingException(
                    "the plan is incomplete: the cloud gave no answer for %s.".formatted(Text.count(failed, "Node")));
        }
        if (strict && plan.summary().held() > 0) {
            throw new UserFacingException(
                    "%s would be held, which --strict does not allow. The plan names the cause and the fix."
                            .formatted(Text.count(plan.summary().held(), "Node")));
        }
        return plan.summary().changes() > 0 ? CHANGES : 0;
    }

    private Plan plan(Inputs inputs, Terminal terminal) {
        Planner planner = options.planner(inputs, terminal);
        Set<String> selected = (selector.isEmpty()
                        ? planner.nodes()
                        : inputs.cluster().listNodes(selector))
                .stream().map(NodeView::name).collect(Collectors.toSet());
        List<NodeView> wanted = (names.isEmpty()
                        ? planner.nodes().stream()
                        : names.stream().map(planner::node))
                .filter(node -> selected.contains(node.name()))
                .distinct()
                .sorted(Comparator.comparing(NodeView::name))
                .toList();
        List<Finding> findings = planner.examine(wanted);
        Plan plan =
                Plan.of(planner, findings, options.kubeletProbe(terminal).map(probe -> probe.probeInternal(findings)));
        if (plan.summary().ignored() == findings.size()) {
            inputs.cloud().logIn(); // an outage must not pass for "nothing to do"
            terminal.note(
                    findings.isEmpty()
                            ? "No Node is selected. Check the context and the selector."
                            : "Every selected Node is ignored or belongs to another cloud provider.");
        }
        return plan;
    }
}
