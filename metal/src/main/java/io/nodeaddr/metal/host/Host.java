package io.nodeaddr.metal.host;

import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import java.util.Comparator;
import java.util.List;

/**
 * The network of this host at one moment, in the kernel's order.
 *
 * @param routes the default routes of the main table
 */
public record Host(List<Device> devices, List<Address> addresses, List<Route> routes) {
    public Host {
        devices = List.copyOf(devices);
        addresses = List.copyOf(addresses);
        routes = List.copyOf(routes);
    }

    /** Those that can carry traffic, the preferred one first. */
    List<Route> liveRoutes(IpFamily family) {
        return routes.stream()
                .filter(route -> route.family() == family && !route.liveHops().isEmpty())
                .sorted(Comparator.comparingLong(Route::metric))
                .toList();
    }

    boolean isForContainers(Device device) {
        return device.isNamedForContainers() && !hasDefaultRouteOn(device);
    }

    /** Those that could be a Node's with no setting. */
    List<Address> ownAddresses() {
        return addresses.stream()
                .filter(address -> address.local().scope() == IpAddress.Scope.GLOBAL
                        && address.drawback().isEmpty()
                        && !isForContainers(address.device()))
                .toList();
    }

    boolean hasDefaultRouteOn(Device device) {
        return routes.stream()
                .flatMap(route -> route.hops().stream())
                .anyMatch(hop -> hop.device().equals(device.name()));
    }
}
