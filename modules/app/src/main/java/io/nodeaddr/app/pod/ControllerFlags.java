package io.nodeaddr.app.pod;

import static java.util.stream.Collectors.joining;

import io.nodeaddr.app.Nodeaddr;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Gives a command each flag of the running controller that the command has too. */
final class ControllerFlags {
    private static final String RUN = "run";

    private final Nodeaddr program;
    private final List<String> process;

    /** Takes a process's whole command line. One that is not {@code nodeaddr run} has no flags to give. */
    ControllerFlags(Nodeaddr program, List<String> process) {
        this.program = program;
        this.process = process;
    }

    /** The controller's flags come first, so that the user's replace them or, if they are repeatable, add to them. */
    List<String> addTo(List<String> arguments) {
        if (arguments.isEmpty() || arguments.get(0).equals(RUN)) {
            return arguments;
        }
        CommandLine command = program.commandLine(arguments.get(0));
        int words = 0;
        for (; words < arguments.size(); words++) {
            CommandLine subcommand = command.getSubcommands().get(arguments.get(words));
            if (subcommand == null) {
                break;
            }
            command = subcommand;
        }
        List<OptionSpec> shared = sharedWith(command);
        if (!shared.isEmpty()) {
            // Only the names, since a URL may carry a password.
            program.terminal()
                    .note(shared.stream()
                            .map(OptionSpec::longestName)
                            .collect(joining(", ", "Using the running controller's ", ".")));
        }
        List<String> all = new ArrayList<>(arguments);
        all.addAll(
                words,
                shared.stream()
                        .flatMap(flag ->
                                flag.originalStringValues().stream().map(value -> flag.longestName() + "=" + value))
                        .toList());
        return all;
    }

    /** Parsed by {@code run} itself, which knows a cloud-controller-manager's flags and syntax. */
    private List<OptionSpec> sharedWith(CommandLine command) {
        int start = process.indexOf(RUN);
        if (start < 1 || !process.get(start - 1).matches(".*[./][Nn]odeaddr")) {
            return List.of();
        }
        String[] arguments = process.subList(start, process.size()).toArray(String[]::new);
        return program.commandLine(RUN).parseArgs(arguments).subcommand().matchedOptionsSet().stream()
                .filter(flag -> command.getCommandSpec().optionsMap().containsKey(flag.longestName()))
                .toList();
    }
}
