package io.nodeaddr.metal.host;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * An address as the kernel holds it.
 *
 * @param peer the other end of a point-to-point address; otherwise the same as {@code local}
 * @param scope the kernel's scope, which for IPv4 is whatever it was given, and need not suit the address
 * @param secondary whether an earlier address of its device has the same subnet
 * @param options the further arguments with which {@code ip address add} makes it as it is: label, lifetimes and so on
 */
public record Address(
        Device device,
        IpAddress local,
        IpAddress peer,
        int prefixLength,
        String scope,
        State state,
        boolean secondary,
        List<String> options) {
    private static final Set<String> NARROW_SCOPES = Set.of("link", "host", "nowhere");

    /** Best first. */
    enum State {
        STABLE,
        TEMPORARY,
        DEPRECATED,
        TENTATIVE,
        DUPLICATE
    }

    public Address {
        options = List.copyOf(options);
    }

    /** Whether the kernel may choose it as the source of packets that leave by another device. */
    boolean hasWideScope() {
        return !NARROW_SCOPES.contains(scope);
    }

    /** Whether other hosts can reach a program that binds it now. */
    boolean isUsable() {
        return local.scope() == IpAddress.Scope.GLOBAL
                && hasWideScope()
                && device.up()
                && state != State.TENTATIVE
                && state != State.DUPLICATE;
    }

    /** Why a kubelet cannot count on it, as a clause. That is stricter than {@link #isUsable}. */
    Optional<String> drawback() {
        if (!device.up() || !device.hasCarrier()) {
            return Optional.of(device.up() ? "its device has no carrier" : "its device is down");
        }
        if (!hasWideScope()) {
            return Optional.of("it has scope " + scope);
        }
        return state == State.STABLE
                ? Optional.empty()
                : Optional.of("it is " + state.name().toLowerCase(Locale.ROOT));
    }

    /** Whether the address lies in its subnet. A single host says nothing of the network around it. */
    boolean isBeside(IpAddress other) {
        return !subnet().isSingleHost() && subnet().contains(other);
    }

    Cidr subnet() {
        return new Cidr(peer, prefixLength);
    }

    Address withScope(String newScope) {
        return new Address(device, local, peer, prefixLength, newScope, state, secondary, options);
    }

    List<String> addCommand() {
        List<String> command = command("add");
        command.addAll(List.of("scope", scope));
        command.addAll(options);
        return command;
    }

    List<String> deleteCommand() {
        return command("del");
    }

    private List<String> command(String verb) {
        List<String> command = new ArrayList<>(List.of("address", verb));
        if (!peer.equals(local)) {
            command.addAll(List.of(local.toString(), "peer"));
        }
        command.addAll(List.of(peer + "/" + prefixLength, "dev", device.name()));
        return command;
    }

    @Override
    public String toString() {
        return local + "/" + prefixLength + " on " + Text.printable(device.name());
    }
}
