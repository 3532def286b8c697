package io.nodeaddr.metal;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.metal.Address.Device;
import io.nodeaddr.metal.Address.Kind;
import io.nodeaddr.metal.Address.State;
import io.nodeaddr.metal.DefaultRoute.Hop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads a {@link Host} from {@code ip -json}. */
public final class HostReader {
    private static final long FOREVER = 0xFFFF_FFFFL;

    private HostReader() {}

    public static Host read(Ip ip) {
        List<Address> addresses = new ArrayList<>();
        for (JsonNode link : query(ip, List.of("-json", "-details", "address", "show"))) {
            Device device = new Device(text(link, "ifname"), kind(link), hasFlag(link, "UP"));
            for (JsonNode info : link.path("addr_info")) {
                IpAddress local = address(info, "local");
                if (local != null) {
                    addresses.add(address(device, local, info));
                }
            }
        }
        List<DefaultRoute> routes = new ArrayList<>(routes(ip, IpFamily.IPV4));
        routes.addAll(routes(ip, IpFamily.IPV6));
        return new Host(addresses, routes);
    }

    private static Kind kind(JsonNode link) {
        return switch (text(link.path("linkinfo"), "info_kind")) {
            case "dummy" -> Kind.DUMMY;
            case "bridge" -> Kind.BRIDGE;
            default -> hasFlag(link, "LOOPBACK") ? Kind.LOOPBACK : Kind.OTHER;
        };
    }

    private static Address address(Device device, IpAddress local, JsonNode info) {
        IpAddress peer = address(info, "address");
        int prefixLength = info.path("prefixlen").asInt(local.family().bits());
        return new Address(
                device,
                local,
                peer == null ? local : peer,
                prefixLength,
                text(info, "scope"),
                state(info),
                options(device, info));
    }

    private static State state(JsonNode info) {
        if (info.has("dadfailed")) {
            return State.DUPLICATE;
        } else if (info.has("tentative") && !info.has("optimistic")) {
            return State.TENTATIVE;
        } else if (info.has("deprecated")) {
            return State.DEPRECATED;
        }
        return info.has("temporary") ? State.TEMPORARY : State.STABLE;
    }

    private static List<String> options(Device device, JsonNode info) {
        List<String> options = new ArrayList<>();
        if (info.has("label") && !text(info, "label").equals(device.name())) {
            options.addAll(List.of("label", text(info, "label")));
        }
        for (String key : List.of("broadcast", "metric")) {
            if (info.has(key)) {
                options.addAll(List.of(key, text(info, key)));
            }
        }
        if (info.has("protocol")) {
            options.addAll(List.of("proto", text(info, "protocol")));
        }
        long valid = info.path("valid_life_time").asLong(FOREVER);
        long preferred = info.path("preferred_life_time").asLong(FOREVER);
        if (valid != FOREVER) {
            // The kernel reports 0 in an address's last moments, but does not accept it.
            options.addAll(List.of("valid_lft", Long.toString(Math.max(valid, 1))));
        }
        if (preferred != FOREVER) {
            options.addAll(List.of("preferred_lft", Long.toString(preferred)));
        }
        if (info.has("noprefixroute")) {
            options.add("noprefixroute");
        }
        return options;
    }

    private static List<DefaultRoute> routes(Ip ip, IpFamily family) {
        // Asking for the main table alone is an error while the kernel has not yet made it.
        String only = family == IpFamily.IPV4 ? "-4" : "-6";
        return query(ip, List.of("-json", only, "route", "show", "default", "table", "all"))
                .valueStream()
                .filter(route -> route.path("table").asString("main").equals("main"))
                .filter(route -> route.path("type").asString("unicast").equals("unicast"))
                .map(route -> new DefaultRoute(
                        family, route.path("metric").asLong(0), address(route, "prefsrc"), hops(route)))
                .toList();
    }

    private static List<Hop> hops(JsonNode route) {
        return route.has("nexthops")
                ? route.path("nexthops").valueStream().map(HostReader::hop).toList()
                : List.of(hop(route));
    }

    private static Hop hop(JsonNode hop) {
        IpAddress gateway = hop.has("via") ? address(hop.path("via"), "host") : address(hop, "gateway");
        return new Hop(text(hop, "dev"), gateway, !hasFlag(hop, "dead") && !hasFlag(hop, "linkdown"));
    }

    private static JsonNode query(Ip ip, List<String> arguments) {
        String output = ip.run(arguments);
        try {
            JsonNode list = JsonMapper.shared().readTree(output.isBlank() ? "[]" : output);
            if (list.isArray()) {
                return list;
            }
        } catch (JacksonException e) {
            throw notJson(arguments, output, e);
        }
        throw notJson(arguments, output, null);
    }

    private static UserFacingException notJson(List<String> arguments, String output, @Nullable Exception cause) {
        return new UserFacingException(
                "%s printed %s, not a JSON list. Install a newer iproute2."
                        .formatted(Ip.commandLine(arguments), Text.quote(output.strip())),
                cause);
    }

    private static boolean hasFlag(JsonNode node, String flag) {
        return node.path("flags")
                .valueStream()
                .anyMatch(each -> each.asString("").equals(flag));
    }

    private static @Nullable IpAddress address(JsonNode node, String key) {
        return IpAddress.parse(text(node, key)).orElse(null);
    }

    private static String text(JsonNode node, String key) {
        return node.path(key).asString("");
    }
}
