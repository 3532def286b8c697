package io.nodeaddr.app.host;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.metal.host.Address;
import io.nodeaddr.metal.host.HostReader;
import io.nodeaddr.metal.host.Resolver;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "resolve",
        description = "Prints the address on lo, or that of the default route. For a kubelet, prefer node-ip.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  nodeaddr host resolve 127.0.0.1",
            "  address=$(nodeaddr host resolve ::) &&",
            "    kubeadm init --apiserver-advertise-address=\"$address\""
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class ResolveCommand implements Runnable {
    private static final List<IpAddress> LOOPBACKS = List.of(IpAddress.of("127.0.0.1"), IpAddress.of("::1"));

    @Parameters(
            paramLabel = "ADDRESS",
            description = {
                "127.0.0.1 or ::1 gives the global address of that family on lo.",
                "0.0.0.0 or :: gives the best guess, by the default routes.",
                "Any other address is printed as it is."
            })
    private String given;

    @ParentCommand
    private HostCommand parent;

    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        IpAddress asked = IpAddress.parse(given)
                .orElseThrow(() -> new ParameterException(
                        spec.commandLine(),
                        Text.quote(given) + " is not an IP address. Give one address, such as 127.0.0.1 or ::1."));
        if (LOOPBACKS.contains(asked)) {
            printFirst(resolver(asked).routedAddresses());
        } else if (asked.scope() == IpAddress.Scope.UNSPECIFIED) {
            printFirst(resolver(asked).bestGuesses());
        } else {
            spec.commandLine().getOut().println(given);
        }
    }

    private Resolver resolver(IpAddress asked) {
        return new Resolver(HostReader.read(parent.ip()), asked.family());
    }

    private void printFirst(List<Address> candidates) {
        Address chosen = candidates.get(0);
        List<Address> asGood = candidates.stream()
                .filter(other ->
                        other.state() == chosen.state() && !other.local().equals(chosen.local()))
                .toList();
        if (!asGood.isEmpty()) {
            spec.commandLine()
                    .getErr()
                    .printf(
                            "warning: chose %s over %s only because it is listed first. Set src on the default route to decide.%n",
                            chosen, Text.list(asGood));
        }
        spec.commandLine().getOut().println(chosen.local());
    }
}
