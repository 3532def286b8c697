package io.nodeaddr.metal.host;

import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A route.
 *
 * @param source the route's {@code src}, by which routing daemons name the host's own address
 * @param hops several for a multipath route
 */
public record Route(IpFamily family, long metric, @Nullable IpAddress source, List<Hop> hops) {
    public Route {
        hops = List.copyOf(hops);
    }

    /** The gateway of an IPv4 route may be an IPv6 address (RFC 5549). */
    record Hop(String device, @Nullable IpAddress gateway, boolean alive) {}

    boolean leavesBy(Device device) {
        return liveHops().stream().anyMatch(hop -> hop.device().equals(device.name()));
    }

    List<Hop> liveHops() {
        return hops.stream().filter(Hop::alive).toList();
    }
}
