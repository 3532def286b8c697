package io.nodeaddr.app.terminal;

import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Model.CommandSpec;

/** What every command shares. Commands see the entry point only through this, since it imports all of them. */
public interface Program {
    /** The exit code of an error. */
    int FAILURE = 1;

    Map<String, String> variables();

    Terminal terminal();

    /** The program that a command belongs to. */
    static Program of(CommandSpec command) {
        return (Program) command.root().userObject();
    }

    static String version() {
        return Objects.requireNonNullElse(Program.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
