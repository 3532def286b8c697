package io.nodeaddr.metal;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.metal.Address.Kind;
import io.nodeaddr.metal.Address.State;
import io.nodeaddr.metal.DefaultRoute.Hop;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Finds the host's own address of one family. Each answer lists the candidates, best first, and is never empty. */
public final class Resolver {
    private final Host host;
    private final IpFamily family;

    public Resolver(Host host, IpFamily family) {
        this.host = host;
        this.family = family;
    }

    public List<Address> routedAddresses() {
        // With a service address beside the host's own, the route's src tells which is which.
        for (DefaultRoute route : host.liveRoutes(family)) {
            List<Address> named = usable(address -> isOnLoopback(address) && isSourceOf(route, address));
            if (!named.isEmpty()) {
                return named;
            }
        }
        List<Address> found = usable(Resolver::isOnLoopback);
        if (found.isEmpty()) {
            throw new UserFacingException(
                    "There is no usable global %s address on lo. %s Add the routed address to lo, or resolve %s instead."
                            .formatted(family, whatWasSeen(), family == IpFamily.IPV4 ? "0.0.0.0" : "::"));
        }
        return found;
    }

    public List<Address> bestGuesses() {
        List<Address> onLoopback = usable(Resolver::isOnLoopback);
        List<List<Address>> places = new ArrayList<>();
        for (DefaultRoute route : host.liveRoutes(family)) {
            places.add(usable(address -> isSourceOf(route, address)));
            places.add(onDevicesOf(route));
            // Before the next route: behind an unnumbered uplink, that is often a management port.
            places.add(onLoopback);
        }
        places.add(onLoopback);
        host.liveRoutes(family.other()).forEach(route -> places.add(onDevicesOf(route)));
        places.add(soleAddress());
        return places.stream()
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElseThrow(() -> new UserFacingException(
                        "Neither a default route nor lo leads to a usable global %s address. %s Name the address itself."
                                .formatted(family, whatWasSeen())));
    }

    private List<Address> onDevicesOf(DefaultRoute route) {
        List<Hop> hops = route.liveHops();
        List<Address> besideGateway =
                usable(address -> hops.stream().anyMatch(hop -> isOn(hop, address) && reachesGateway(hop, address)));
        boolean anyStable = besideGateway.stream().anyMatch(address -> address.state() == State.STABLE);
        return anyStable ? besideGateway : usable(address -> hops.stream().anyMatch(hop -> isOn(hop, address)));
    }

    /** A bridge that no default route uses is a container runtime's or a CNI's. */
    private List<Address> soleAddress() {
        List<Address> found = usable(address -> address.device().kind() != Kind.BRIDGE);
        return found.size() == 1 ? found : List.of();
    }

    private List<Address> usable(Predicate<Address> wanted) {
        return host.addresses().stream()
                .filter(address -> address.local().family() == family && address.isUsable())
                .filter(wanted)
                .sorted(Comparator.comparing(Address::state))
                .toList();
    }

    private static boolean isOnLoopback(Address address) {
        return address.device().kind() == Kind.LOOPBACK;
    }

    private static boolean isSourceOf(DefaultRoute route, Address address) {
        return address.local().equals(route.source());
    }

    private static boolean isOn(Hop hop, Address address) {
        return address.device().name().equals(hop.device());
    }

    private static boolean reachesGateway(Hop hop, Address address) {
        IpAddress gateway = hop.gateway();
        return gateway != null && address.subnet().contains(gateway);
    }

    private String whatWasSeen() {
        List<String> addresses = host.addresses().stream()
                .filter(address -> address.local().family() == family)
                .filter(address -> address.local().scope() != IpAddress.Scope.LOOPBACK)
                // Every pod's veth has a link-local address, and the list is cut short.
                .sorted(Comparator.comparing(address -> address.local().scope()))
                .map(address -> address + drawback(address))
                .toList();
        List<String> uplinks = host.liveRoutes(family).stream()
                .flatMap(route -> route.liveHops().stream())
                .map(hop -> Text.printable(hop.device()))
                .distinct()
                .toList();
        return "%s addresses: %s. Devices with a default route: %s."
                .formatted(family, Text.list(addresses), Text.list(uplinks));
    }

    private static String drawback(Address address) {
        if (address.isUsable()) {
            return "";
        } else if (address.local().scope() != IpAddress.Scope.GLOBAL) {
            return " (" + address.local().scope() + ")";
        } else if (!address.hasWideScope()) {
            return " (scope " + address.scope() + ")";
        }
        return address.device().up() ? " (" + address.state().name().toLowerCase(Locale.ROOT) + ")" : " (down)";
    }
}
