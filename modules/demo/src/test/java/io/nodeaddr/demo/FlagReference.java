package io.nodeaddr.demo;

import static java.util.stream.Collectors.joining;

import io.nodeaddr.core.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The commands' own help as Markdown. A flag that several commands share is listed once. */
final class FlagReference {
    private FlagReference() {}

    static String of(CommandLine program) {
        List<CommandSpec> commands = leaves(program).toList();
        Map<String, List<CommandSpec>> commandsByItem = new LinkedHashMap<>();
        commands.forEach(command -> command.args().stream()
                .filter(argument ->
                        !(argument instanceof OptionSpec option && (option.usageHelp() || option.versionHelp())))
                .forEach(argument -> commandsByItem
                        .computeIfAbsent(item(argument), key -> new ArrayList<>())
                        .add(command)));

        Map<List<CommandSpec>, String> sections = new LinkedHashMap<>();
        commands.forEach(command -> sections.put(List.of(command), ""));
        commandsByItem.forEach((item, users) -> sections.merge(users, item, String::concat));
        return sections.entrySet().stream()
                .map(section -> heading(section.getKey()) + section.getValue())
                .collect(joining());
    }

    private static Stream<CommandSpec> leaves(CommandLine command) {
        return command.getSubcommands().isEmpty()
                ? Stream.of(command.getCommandSpec())
                : command.getSubcommands().values().stream().flatMap(FlagReference::leaves);
    }

    private static String heading(List<CommandSpec> users) {
        if (users.size() > 1) {
            return "\n### Shared by %s\n\n"
                    .formatted(Text.list(users.stream()
                            .map(user -> user.qualifiedName().replace("nodeaddr ", ""))
                            .toList()));
        }
        CommandSpec command = users.get(0);
        return "\n### %s\n\n%s\n\n"
                .formatted(
                        command.qualifiedName(),
                        String.join("\n", command.usageMessage().description()));
    }

    private static String item(ArgSpec argument) {
        String name = argument.paramLabel();
        if (argument instanceof OptionSpec option) {
            name = String.join(", ", option.names()) + (option.typeInfo().isBoolean() ? "" : " " + name);
        }
        return "- `%s`: %s\n".formatted(name, String.join(" ", argument.description()));
    }
}
