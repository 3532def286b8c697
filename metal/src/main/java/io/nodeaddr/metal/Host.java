package io.nodeaddr.metal;

import io.nodeaddr.core.model.IpFamily;
import java.util.Comparator;
import java.util.List;

/** The network of this host at one moment. Addresses are in the kernel's order. */
public record Host(List<Address> addresses, List<DefaultRoute> routes) {
    public Host {
        addresses = List.copyOf(addresses);
        routes = List.copyOf(routes);
    }

    /** Those that can carry traffic, the preferred one first. */
    List<DefaultRoute> liveRoutes(IpFamily family) {
        return routes.stream()
                .filter(route -> route.family() == family && !route.liveHops().isEmpty())
                .sorted(Comparator.comparingLong(DefaultRoute::metric))
                .toList();
    }

    boolean hasDefaultRouteOn(Address.Device device) {
        return routes.stream()
                .flatMap(route -> route.hops().stream())
                .anyMatch(hop -> hop.device().equals(device.name()));
    }
}
