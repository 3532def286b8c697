package io.nodeaddr.metal.host;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.metal.host.Address.State;
import io.nodeaddr.metal.host.Device.Kind;
import io.nodeaddr.metal.host.Route.Hop;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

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
        for (Route route : host.liveRoutes(family)) {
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
        return Stream.concat(places().stream().map(Place::addresses), Stream.of(soleAddress()))
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElseThrow(() -> new UserFacingException(
                        "Neither a default route nor lo leads to a usable global %s address. %s Name the address itself."
                                .formatted(family, whatWasSeen())));
    }

    /** Where the default routes lead, best first. */
    List<Place> places() {
        Place onLoopback = new Place("is on lo", usable(Resolver::isOnLoopback));
        List<Place> places = new ArrayList<>();
        for (Route route : host.liveRoutes(family)) {
            String which = places.isEmpty() ? "the default route" : "a later default route";
            places.add(new Place("is the source of " + which, usable(address -> isSourceOf(route, address))));
            places.add(new Place("is on the device of " + which, onDevicesOf(route)));
            // Before the next route: behind an unnumbered uplink, that is often a management port.
            places.add(onLoopback);
        }
        places.add(onLoopback);
        for (Route route : host.liveRoutes(family.other())) {
            places.add(new Place("is on the device of the " + family.other() + " default route", onDevicesOf(route)));
        }
        return places;
    }

    record Place(String description, List<Address> addresses) {}

    private List<Address> onDevicesOf(Route route) {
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

    private static boolean isSourceOf(Route route, Address address) {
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
