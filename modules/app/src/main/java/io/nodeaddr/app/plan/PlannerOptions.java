package io.nodeaddr.app.plan;

import io.nodeaddr.app.config.InputOptions.Inputs;
import io.nodeaddr.app.config.MoveCheckOptions;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.controller.kube.NodeSelector;
import io.nodeaddr.controller.node.TlsDialler;
import io.nodeaddr.core.policy.NodeChange.Mode;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code run} that say which Nodes it serves, how much of each, and when it moves one. */
public final class PlannerOptions {
    @Option(
            names = "--addresses-only",
            description = "Assume that run has this flag, and so writes only the addresses.")
    boolean addressesOnly;

    @Option(
            names = "--node-selector",
            paramLabel = "SELECTOR",
            description = "Assume that run manages only the Nodes with these labels.")
    String nodeSelector = "";

    @Option(
            names = "--probe",
            fallbackValue = "true",
            description =
                    "Try the kubelets from this host, as run does before a move. With false, assume that run has --probe=false.")
    @Nullable
    Boolean probe;

    @Option(
            names = "--approve-serving-certs",
            description = "Assume that run has this flag, and so renews a moved Node's certificate.")
    boolean approve;

    @Mixin
    MoveCheckOptions moveChecks = new MoveCheckOptions();

    /** Without {@code --probe}, nothing connects to a kubelet. */
    public Optional<KubeletProbe> kubeletProbe(Terminal terminal) {
        return Optional.ofNullable(probe)
                .filter(wanted -> wanted)
                .map(wanted -> new KubeletProbe(new TlsDialler(), terminal));
    }

    public Planner planner(Inputs inputs, Terminal terminal) {
        NodeSelector selector = new NodeSelector(nodeSelector);
        MoveChecks checks = moveChecks.checks(probe == null || probe, approve);
        terminal.progress("Listing Nodes");
        return new Planner(
                inputs.configuration(),
                inputs.cloud(),
                inputs.cluster().listNodes(selector.text()),
                terminal,
                addressesOnly ? Mode.ADDRESSES_ONLY : Mode.WHOLE_NODE,
                checks,
                selector);
    }
}
