package io.nodeaddr.app;

import io.nodeaddr.app.terminal.Program;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Prints a completion script for bash or zsh.",
        footer = "  source <(nodeaddr completion bash)")
final class CompletionCommand implements Runnable {
    @Spec
    CommandSpec spec;

    /** One script serves both. The word is taken because kubectl's users type it. */
    @Parameters(arity = "0..1", paramLabel = "SHELL", description = "Name the shell, bash or zsh.")
    @Nullable
    Shell shell;

    @Override
    public void run() {
        Program.of(spec)
                .terminal()
                .out()
                .print(AutoComplete.bash("nodeaddr", spec.root().commandLine()));
    }

    enum Shell {
        BASH,
        ZSH
    }
}
