package io.nodeaddr.app.doctor;

import io.nodeaddr.app.config.ClusterOptions;
import io.nodeaddr.app.config.NodeNames;
import io.nodeaddr.app.terminal.OutputOptions;
import io.nodeaddr.app.terminal.Program;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.controller.kube.KubeApi;
import io.nodeaddr.controller.kube.KubeReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "doctor",
        description = {
            "Finds what is wrong with the Nodes' addresses, and says how to fix it. It needs only a kubeconfig.",
            "It changes nothing, and exits 0 with no finding, 2 with some, and 1 on an error."
        },
        footer = {
            "  nodeaddr doctor",
            "  nodeaddr doctor worker-1 -o json",
            "  nodeaddr doctor -l node-role.kubernetes.io/control-plane"
        })
public final class DoctorCommand implements Callable<Integer> {
    private static final int FINDINGS = 2;

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "NODE", description = "Show only these Nodes.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "SELECTOR",
            description = "Show only the Nodes with these labels.")
    String selector = "";

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Mixin
    OutputOptions output = new OutputOptions();

    @Override
    public Integer call() {
        Program program = Program.of(spec);
        Terminal terminal = program.terminal();
        try (KubeApi api = cluster.connect(program.variables())) {
            SnapshotReader reader = new SnapshotReader(new KubeReader(api), terminal);
            SortedMap<String, ClusterNode> nodes = reader.nodes("");
            Set<String> selected = new HashSet<>((selector.isEmpty() ? nodes : reader.nodes(selector)).keySet());
            if (!names.isEmpty()) {
                selected.retainAll(names.stream()
                        .map(name -> NodeNames.find(name, nodes.keySet()))
                        .collect(Collectors.toSet()));
            }
            if (selected.isEmpty()) {
                terminal.note("No Node is selected. Check the context and the selector.");
            }
            Diagnosis diagnosis = Diagnosis.of(reader.read(nodes, selected, Instant.now()), selected::contains);
            output.print(terminal, diagnosis, () -> new DiagnosisText(terminal).print(diagnosis));
            return diagnosis.findings().isEmpty() ? 0 : FINDINGS;
        }
    }
}
