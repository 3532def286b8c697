package io.nodeaddr.app.host;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.nodeaddr.app.config.PositiveDuration;
import io.nodeaddr.app.terminal.Program;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.core.GoDuration;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.metal.host.LateAddresses;
import io.nodeaddr.metal.host.NodeIp;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "node-ip",
        description = {"Prints the value for the kubelet's --node-ip.", "With no answer, it prints nothing and exits 1."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  nodeaddr host node-ip --near https://192.168.56.10:6443",
            "  sudo nodeaddr host node-ip --wait 60s --write /var/lib/nodeaddr/node-ip.env"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class NodeIpCommand implements Callable<Integer> {
    private static final Duration POLL = Duration.ofMillis(500);

    @Mixin
    private NodeIpOptions options;

    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            converter = PositiveDuration.class,
            description = "Wait this long for an address that is late, such as a DHCP lease.")
    private Duration wait = Duration.ZERO;

    @ParentCommand
    private HostCommand parent;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        Program program = Program.of(spec);
        Terminal terminal = program.terminal();
        NodeIpOptions.Inputs inputs = options.read(parent, program);
        NodeIp answer = wait.isZero() ? inputs.look().answer() : await(inputs, terminal);
        if (answer.problem().isPresent()) {
            terminal.error(answer.problem().get());
            HostExplanation.Address.allOf(answer).stream()
                    .filter(HostExplanation.Address::couldMatter)
                    .forEach(address -> terminal.note(
                            "    %s on %s: %s".formatted(address.address(), address.device(), address.why())));
            return Program.FAILURE;
        }
        options.file().ifPresent(file -> file.write(answer));
        List<IpAddress> earlier = inputs.earlier().addresses();
        if (!earlier.isEmpty() && !earlier.equals(answer.addresses())) {
            terminal.note(
                    "The node IP changes from %s to %s. If the Node was running, restart its kube-proxy and CNI agent."
                            .formatted(Text.list(earlier), Text.list(answer.addresses())));
        }
        terminal.line(answer.value());
        return 0;
    }

    private NodeIp await(NodeIpOptions.Inputs inputs, Terminal terminal) {
        Stopwatch waited = Stopwatch.createStarted();
        for (boolean first = true; ; first = false) {
            NodeIpOptions.Look look = inputs.look();
            LateAddresses late = new LateAddresses(look.facts(), look.answer(), inputs.earlier());
            if (!late.areExpected() || waited.elapsed().compareTo(wait) >= 0) {
                return late.finalAnswer();
            }
            if (first) {
                terminal.note("Waiting up to %s for an address that may be late.".formatted(GoDuration.format(wait)));
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }
}
