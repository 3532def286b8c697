package io.nodeaddr.metal.host;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.metal.host.Address.State;
import io.nodeaddr.metal.host.Device.Kind;
import io.nodeaddr.metal.host.Route.Hop;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads a {@link Host} from {@code ip -json}. */
public final class HostReader {
    private static final long FOREVER = 0xFFFF_FFFFL;

    private HostReader() {}

    public static Host read(Ip ip) {
        List<Device> devices = new ArrayList<>();
        List<Address> addresses = new ArrayList<>();
        for (JsonNode link : query(ip, List.of("-json", "-details", "address", "show"))) {
            Device device = device(link);
            devices.add(device);
            for (JsonNode info : link.path("addr_info")) {
                IpAddress local = address(info, "local");
                if (local != null) {
                    addresses.add(address(device, local, info));
                }
            }
        }
        List<Route> defaults = Stream.of(IpFamily.values())
                .flatMap(family -> routes(ip, family, "default")
                        .filter(HostReader::isInMainTable)
                        .map(route -> route(family, route)))
                .toList();
        return new Host(devices, addresses, defaults);
    }

    /**
     * The most specific route to an address, unless that is a default route. Every table counts, since a VPN often has its
     * own. The kernel's own look-up would not do: it ends at lo on the host that holds a virtual IP.
     */
    static Optional<Route> routeTo(IpAddress target, Ip ip) {
        return routes(ip, target.family(), "match", target.toString())
                .filter(route -> prefixLength(route) > 1) // a VPN replaces the default route with its two halves
                .sorted(Comparator.comparing((JsonNode route) -> -prefixLength(route))
                        .thenComparing(route -> !isInMainTable(route))
                        .thenComparing(route -> route.path("metric").asLong(0)))
                .map(route -> route(target.family(), route))
                .filter(route -> !route.liveHops().isEmpty())
                .findFirst();
    }

    private static Device device(JsonNode link) {
        return new Device(
                text(link, "ifname"),
                link.path("altnames")
                        .valueStream()
                        .map(name -> name.asString(""))
                        .toList(),
                kind(link),
                hasFlag(link, "UP"),
                !hasFlag(link, "NO-CARRIER"),
                text(link, "master"),
                text(link, "link"));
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
                info.has("secondary"),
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

    /** Of all tables, since asking for the main one alone is an error while the kernel has not yet made it. */
    private static Stream<JsonNode> routes(Ip ip, IpFamily family, String... selector) {
        List<String> arguments =
                new ArrayList<>(List.of("-json", family == IpFamily.IPV4 ? "-4" : "-6", "route", "show"));
        arguments.addAll(List.of(selector));
        arguments.addAll(List.of("table", "all"));
        return query(ip, arguments)
                .valueStream()
                .filter(route -> route.path("type").asString("unicast").equals("unicast"));
    }

    private static Route route(IpFamily family, JsonNode route) {
        return new Route(family, route.path("metric").asLong(0), address(route, "prefsrc"), hops(route));
    }

    private static boolean isInMainTable(JsonNode route) {
        return route.path("table").asString("main").equals("main");
    }

    private static int prefixLength(JsonNode route) {
        return Cidr.parseRangeOrHost(text(route, "dst")).map(Cidr::prefixLength).orElse(0);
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
