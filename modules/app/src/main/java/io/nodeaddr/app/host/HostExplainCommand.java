package io.nodeaddr.app.host;

import io.nodeaddr.app.terminal.OutputOptions;
import io.nodeaddr.app.terminal.Program;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "explain",
        description = "Shows every address of this host, whether node-ip would choose it, and why. It writes nothing.",
        footerHeading = "%nExamples:%n",
        footer = {"  sudo nodeaddr host explain", "  nodeaddr host explain --near 192.168.56.10 -o json"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class HostExplainCommand implements Runnable {
    @Mixin
    private NodeIpOptions options;

    @Mixin
    private OutputOptions output;

    @ParentCommand
    private HostCommand parent;

    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        Program program = Program.of(spec);
        NodeIpOptions.Inputs inputs = options.read(parent, program);
        NodeIpOptions.Look look = inputs.look();
        HostExplanation explanation = HostExplanation.of(
                look.answer(), inputs.apiServer(), look.facts().apiServer());
        output.print(program.terminal(), explanation, () -> explanation.print(program.terminal()));
    }
}
