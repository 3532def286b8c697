package io.nodeaddr.app.host;

import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.metal.host.Ip;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import picocli.CommandLine;

/** What a user sees of one {@code host} command. */
record Outcome(int exitCode, String out, String err) {
    static Outcome of(Ip ip, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = new CommandLine(new HostCommand(ip, Path.of("/nonexistent")))
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof UserFacingException)) {
                        throw new AssertionError("a user would see a stack trace", failure);
                    }
                    command.getErr().println(failure.getMessage());
                    return 1;
                })
                .execute(arguments);
        return new Outcome(exitCode, out.toString(), err.toString());
    }
}
