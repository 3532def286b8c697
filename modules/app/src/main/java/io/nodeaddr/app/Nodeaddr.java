package io.nodeaddr.app;

import io.nodeaddr.app.config.ConfigCommand;
import io.nodeaddr.app.doctor.DoctorCommand;
import io.nodeaddr.app.explain.ExplainCommand;
import io.nodeaddr.app.host.HostCommand;
import io.nodeaddr.app.plan.PlanCommand;
import io.nodeaddr.app.run.Logging;
import io.nodeaddr.app.run.RunCommand;
import io.nodeaddr.app.terminal.Program;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, and what every command shares: the environment, the terminal and the handling of errors. */
@Command(
        name = "nodeaddr",
        description = "Keeps the addresses of Kubernetes Nodes right, on six clouds and on hosts with no cloud API.",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Nodeaddr.Version.class,
        usageHelpWidth = 110,
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        footer = {
            "  nodeaddr doctor",
            "  nodeaddr plan --cloud-config-secret kube-system/cloud-config",
            "  nodeaddr explain worker-1 --cloud-config cloud.conf"
        })
public final class Nodeaddr implements Program {

    private static final List<Class<?>> COMMANDS = List.of(
            DoctorCommand.class,
            PlanCommand.class,
            ExplainCommand.class,
            ConfigCommand.class,
            RunCommand.class,
            HostCommand.class);

    private final Map<String, String> variables;
    private final Terminal terminal;

    public Nodeaddr(Map<String, String> variables, Terminal terminal) {
        this.variables = Map.copyOf(variables);
        this.terminal = terminal;
    }

    public static void main(String[] arguments) {
        // The host commands use no library that logs, and this would be a quarter of their time.
        if (arguments.length == 0 || !arguments[0].equals("host")) {
            Logging.silence();
        }
        System.setProperty("picocli.disable.closures", "true"); // it would open every jar to look for Groovy
        System.exit(new Nodeaddr(System.getenv(), Terminal.ofProcess(System.getenv())).execute(arguments));
    }

    @Override
    public Map<String, String> variables() {
        return variables;
    }

    @Override
    public Terminal terminal() {
        return terminal;
    }

    /** Returns the exit code. */
    public int execute(String... arguments) {
        int exit = commandLine(arguments.length == 0 ? "" : arguments[0]).execute(arguments);
        terminal.flush();
        if (terminal.out().checkError()) {
            terminal.error("the output was cut short. The disk is full, or the pipe's reader has gone.");
            return FAILURE;
        }
        return exit;
    }

    /** Has every command, unless {@code word} names one: modelling the others would be much of a short command's time. */
    public CommandLine commandLine(String word) {
        CommandLine line = new CommandLine(this);
        COMMANDS.stream()
                .filter(command -> command.getAnnotation(Command.class).name().equals(word))
                .forEach(line::addSubcommand);
        if (line.getSubcommands().isEmpty()) {
            COMMANDS.forEach(line::addSubcommand);
            line.addSubcommand(CompletionCommand.class);
            ServiceLoader.load(ExtraCommand.class).forEach(line::addSubcommand);
        }
        return line.setOut(terminal.out())
                .setErr(terminal.err())
                .setColorScheme(CommandLine.Help.defaultColorScheme(terminal.hasColour() ? Ansi.ON : Ansi.OFF))
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((error, unused) -> misused(error))
                .setExecutionExceptionHandler((error, command, parsed) -> failed(error));
    }

    private int misused(ParameterException error) {
        CommandLine command = error.getCommandLine();
        String message = String.valueOf(error.getMessage());
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // Only the name, since a mistyped flag may carry a secret.
            String word = unmatched.getUnmatched().get(0).replaceFirst("(?s)=.*", "");
            boolean isFlag = word.startsWith("-");
            var known = isFlag
                    ? command.getCommandSpec().optionsMap().keySet()
                    : command.getSubcommands().keySet();
            message = "%s %s.%s"
                    .formatted(
                            isFlag ? "unknown flag" : "unexpected word",
                            Text.quote(word),
                            Spelling.suggestion(word, known));
        } else if (message.equals("Missing required subcommand")) {
            command.usage(terminal.err());
            return FAILURE;
        }
        terminal.error(message);
        terminal.note("See " + command.getCommandSpec().qualifiedName() + " --help.");
        return FAILURE;
    }

    private int failed(Exception error) {
        if (error instanceof UserFacingException) {
            terminal.error(String.valueOf(error.getMessage()));
        } else {
            // No message, since a library's may quote a secret.
            terminal.error("%s in %s. Please report this as a bug."
                    .formatted(error.getClass().getName(), Text.list(List.of(error.getStackTrace()))));
        }
        return FAILURE;
    }

    /** A command from another jar on the class path. */
    public interface ExtraCommand {}

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"nodeaddr " + Program.version()};
        }
    }
}
