package io.nodeaddr.metal.host;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Gives addresses host scope. The kernel cannot change a scope in place ({@code ip address replace} ignores it), and
 * deleting an address also deletes the routes that depend on it. So a stand-in, the same address with another prefix
 * length, holds each one meanwhile: it is never absent, even if this process is killed.
 */
public final class ScopeRepair {
    private static final String HOST_SCOPE = "host";
    private static final int SINGLE_HOST = 32;

    private record Step(List<String> command, List<String> undo) {
        static Step add(Address address) {
            return new Step(address.addCommand(), address.deleteCommand());
        }

        static Step delete(Address address) {
            return new Step(address.deleteCommand(), address.addCommand());
        }
    }

    private final Ip ip;

    public ScopeRepair(Ip ip) {
        this.ip = ip;
    }

    /** Does all of it, or undoes what it did and throws. */
    public void repair(Host host, ScopeFault fault) {
        fault.requireNoBystander();
        Deque<List<String>> undo = new ArrayDeque<>();
        for (Step step : steps(host, fault.subnet())) {
            try {
                ip.run(step.command());
            } catch (UserFacingException e) {
                throw new UserFacingException(
                        "Cannot fix %s: %s %s".formatted(Text.list(fault.subnet()), e.getMessage(), rollBack(undo)), e);
            }
            undo.push(step.undo());
        }
    }

    private static List<Step> steps(Host host, List<Address> subnet) {
        List<Address> standIns = subnet.stream()
                .filter(address -> !hasTwin(host, address))
                .map(ScopeRepair::standIn)
                .toList();
        List<Step> steps = new ArrayList<>();
        standIns.forEach(address -> steps.add(Step.add(address)));
        steps.addAll(deleteLastFirst(subnet));
        subnet.forEach(address -> steps.add(Step.add(address.withScope(HOST_SCOPE))));
        steps.addAll(deleteLastFirst(standIns));
        return steps;
    }

    /** Deleting a subnet's first address would take the others along, and leave nothing to undo them by. */
    private static List<Step> deleteLastFirst(List<Address> addresses) {
        List<Step> steps = new ArrayList<>();
        addresses.forEach(address -> steps.add(0, Step.delete(address)));
        return steps;
    }

    /** A twin, such as the stand-in of a run that was killed, already holds the address. */
    private static boolean hasTwin(Host host, Address address) {
        return host.addresses().stream()
                .anyMatch(other -> other.device().equals(address.device())
                        && other.local().equals(address.local())
                        && !other.subnet().equals(address.subnet()));
    }

    private static Address standIn(Address address) {
        int prefixLength = address.prefixLength() == SINGLE_HOST ? SINGLE_HOST - 1 : SINGLE_HOST;
        return new Address(
                address.device(),
                address.local(),
                address.local(),
                prefixLength,
                HOST_SCOPE,
                address.state(),
                false,
                List.of("noprefixroute"));
    }

    /** Stops at a failure, because the steps after it would take the stand-in away. */
    private String rollBack(Deque<List<String>> undo) {
        if (undo.isEmpty()) {
            return "It is unchanged.";
        }
        try {
            while (!undo.isEmpty()) {
                ip.run(undo.element());
                undo.pop();
            }
            return "It was put back as it was.";
        } catch (UserFacingException e) {
            String remaining = undo.stream().map(Ip::commandLine).collect(Collectors.joining(", then "));
            return "Putting it back failed too. Run " + Text.printable(remaining) + ".";
        }
    }
}
