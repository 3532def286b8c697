package io.nodeaddr.app.host;

import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.metal.host.Address;
import io.nodeaddr.metal.host.Host;
import io.nodeaddr.metal.host.HostReader;
import io.nodeaddr.metal.host.ScopeFault;
import io.nodeaddr.metal.host.ScopeRepair;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = {
            "Finds link-local addresses that break the kubelet's probes.",
            "They have global scope, and are on lo or a dummy device. It exits 1 if any remains."
        },
        footerHeading = "%nExamples:%n",
        footer = {"  nodeaddr host check", "  sudo nodeaddr host check --fix"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class CheckCommand implements Callable<Integer> {
    @Option(names = "--fix", description = "Give them host scope. This is safe to repeat, and never touches an uplink.")
    private boolean fix;

    @ParentCommand
    private HostCommand parent;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        Host host = HostReader.read(parent.ip());
        List<ScopeFault> faults = ScopeFault.findAll(host);
        if (faults.isEmpty()) {
            out.println("No link-local address on lo or a dummy device needs fixing.");
            return 0;
        }
        if (fix) {
            return repair(host, faults, out) ? 0 : 1;
        }
        for (ScopeFault fault : faults) {
            for (Address address : fault.culprits()) {
                out.printf(
                        "%s has scope %s: it can become the source of the kubelet's probes, which pods cannot answer.%n",
                        address, address.scope());
            }
        }
        spec.commandLine().getErr().printf("To give host scope, run as root: %s --fix%n", spec.qualifiedName());
        return 1;
    }

    /** One that cannot be fixed does not keep the others broken. */
    private boolean repair(Host host, List<ScopeFault> faults, PrintWriter out) {
        boolean allFixed = true;
        for (ScopeFault fault : faults) {
            try {
                new ScopeRepair(parent.ip()).repair(host, fault);
                fault.culprits().forEach(address -> out.println(address + " now has scope host."));
            } catch (UserFacingException e) {
                spec.commandLine().getErr().println(e.getMessage());
                allFixed = false;
            }
        }
        return allFixed;
    }
}
