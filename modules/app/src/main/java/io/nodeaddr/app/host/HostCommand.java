package io.nodeaddr.app.host;

import io.nodeaddr.metal.Ip;
import io.nodeaddr.metal.IpProcess;
import picocli.CommandLine.Command;

/** {@code nodeaddr host}. Its parent supplies {@code --help}, and prints a {@code UserFacingException}. */
@Command(
        name = "host",
        description = "Finds this host's address, and faults in its network set-up. It needs iproute2.",
        subcommands = {ResolveCommand.class, CheckCommand.class},
        synopsisSubcommandLabel = "COMMAND",
        footerHeading = "%nExamples:%n",
        footer = {"  nodeaddr host resolve 127.0.0.1", "  sudo nodeaddr host check --fix"})
public final class HostCommand {
    private final Ip ip;

    public HostCommand() {
        this(new IpProcess("ip"));
    }

    HostCommand(Ip ip) {
        this.ip = ip;
    }

    Ip ip() {
        return ip;
    }
}
