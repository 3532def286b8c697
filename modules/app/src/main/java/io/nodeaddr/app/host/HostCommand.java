package io.nodeaddr.app.host;

import io.nodeaddr.metal.host.Ip;
import io.nodeaddr.metal.host.IpProcess;
import java.nio.file.Path;
import picocli.CommandLine.Command;

/** {@code nodeaddr host}. Its parent supplies {@code --help}, and prints a {@code UserFacingException}. */
@Command(
        name = "host",
        description = "Finds this host's node IP, and faults in its network set-up. It needs iproute2.",
        subcommands = {NodeIpCommand.class, HostExplainCommand.class, ResolveCommand.class, CheckCommand.class},
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%nExamples:%n",
        footer = {"  sudo nodeaddr host explain", "  sudo nodeaddr host check --fix"})
public final class HostCommand {
    private final Ip ip;
    private final Path root;

    public HostCommand() {
        this(new IpProcess("ip"), Path.of("/"));
    }

    HostCommand(Ip ip, Path root) {
        this.ip = ip;
        this.root = root;
    }

    Path root() {
        return root;
    }

    Ip ip() {
        return ip;
    }
}
