package io.nodeaddr.testkit.openstack;

import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The servers and flavors of a fake OpenStack. */
final class FakeNova {
    static final String ROOT = "/compute/v2.1";
    private static final String FLAVOR_ID = "42";
    private static final String FLAVOR_NAME = "m1.large";
    private static final int EMBEDS_FLAVOR = 47;

    private final Collection<Machine> machines;
    private final Function<UUID, Optional<Machine>> byId;
    private final Map<UUID, Change> lastChanges = new ConcurrentSkipListMap<>();
    private final AtomicReference<Clock> clock = new AtomicReference<>(Clock.systemUTC());

    FakeNova(Collection<Machine> machines, Function<UUID, Optional<Machine>> byId) {
        this.machines = machines;
        this.byId = byId;
    }

    void shiftClock(Duration by) {
        clock.updateAndGet(former -> Clock.offset(former, by));
    }

    /** As in the real one, a change of ports or addresses is no change of the server. */
    void replaced(Machine former, Optional<Machine> present) {
        if (!present.map(Machine::withPorts).equals(Optional.of(former.withPorts()))) {
            lastChanges.put(former.uuid(), new Change(former, now().toInstant()));
        }
    }

    Reply answer(Request request, int pageSize) {
        return route(request, pageSize).withHeader("Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(now()));
    }

    private ZonedDateTime now() {
        return ZonedDateTime.now(clock.get());
    }

    private Reply route(Request request, int pageSize) {
        String path = request.path().substring(ROOT.length());
        if (path.equals("/servers/detail")) {
            return list(request, pageSize);
        }
        if (path.equals("/flavors/" + FLAVOR_ID)) {
            return Reply.json(200, Map.of("flavor", Map.of("id", FLAVOR_ID, "name", FLAVOR_NAME)))
                    .listing(1);
        }
        return Ids.parse(path.replaceFirst("^/servers/", ""))
                .flatMap(byId)
                .map(machine -> Reply.json(200, Map.of("server", server(machine, request)))
                        .listing(1))
                .orElseGet(() -> fault(404, "itemNotFound", path + " could not be found."));
    }

    private Reply list(Request request, int pageSize) {
        Pattern name;
        try {
            // As on MySQL: unanchored, blind to case, and with each | taken literally.
            name = Pattern.compile(request.first("name").replace("|", "\\|"), Pattern.CASE_INSENSITIVE);
        } catch (PatternSyntaxException e) {
            return fault(400, "badRequest", "Invalid input for query parameters name.");
        }
        String since = request.first("changes-since");
        List<Machine> found = (since.isEmpty() ? machines.stream() : changedSince(Instant.parse(since)))
                .filter(machine -> name.matcher(machine.name()).find())
                .toList();
        return Paging.page(
                        request,
                        pageSize,
                        "servers",
                        found,
                        machine -> machine.uuid().toString(),
                        machine -> server(machine, request))
                .orElseGet(() -> fault(400, "badRequest", "marker not found"));
    }

    /** Deleted servers are among them. A server that never changed counts as made long ago. */
    private Stream<Machine> changedSince(Instant since) {
        return lastChanges.values().stream()
                .filter(change -> !change.at().isBefore(since))
                .map(change -> byId.apply(change.former().uuid())
                        .orElse(change.former().withPorts()));
    }

    private Map<String, Object> server(Machine machine, Request request) {
        String version = request.header("OpenStack-API-Version");
        boolean embedsFlavor =
                !version.isEmpty() && Integer.parseInt(version.substring(version.indexOf('.') + 1)) >= EMBEDS_FLAVOR;
        Map<String, Object> server = new LinkedHashMap<>();
        server.put("id", machine.uuid().toString());
        server.put("name", machine.name());
        String status = machine.running() ? "ACTIVE" : "SHUTOFF";
        server.put("status", byId.apply(machine.uuid()).isPresent() ? status : "DELETED");
        server.put("metadata", Map.of(FakeCloud.NAME_TAG, machine.companyName()));
        server.put("image", "");
        server.put(
                "flavor",
                embedsFlavor ? Map.of("original_name", FLAVOR_NAME, "vcpus", 4, "ram", 8192) : Map.of("id", FLAVOR_ID));
        server.put("addresses", addresses(machine));
        server.put("accessIPv4", "");
        server.put("accessIPv6", "");
        server.put("OS-EXT-AZ:availability_zone", "az-" + machine.zone());
        server.put("security_groups", List.of(Map.of("name", "default")));
        return server;
    }

    /** In the order of attachment, and without subports. */
    private static Map<String, List<Object>> addresses(Machine machine) {
        Map<String, List<Object>> networks = new LinkedHashMap<>();
        for (int index = 0; index < machine.ports().size(); index++) {
            Machine.Port port = machine.ports().get(index);
            if (!FakeNeutron.isSubport(machine, index)) {
                String mac = Ids.mac(machine, index);
                List<Object> entries = networks.computeIfAbsent(port.network(), unused -> new ArrayList<>());
                port.addresses().stream().sorted().forEach(ip -> entries.add(address(ip, "fixed", mac)));
                port.publicAddresses().values().forEach(ip -> entries.add(address(ip, "floating", mac)));
            }
        }
        return networks;
    }

    private static Map<String, Object> address(String ip, String type, String mac) {
        return Map.of(
                "addr",
                ip,
                "version",
                ip.contains(":") ? 6 : 4,
                "OS-EXT-IPS:type",
                type,
                "OS-EXT-IPS-MAC:mac_addr",
                mac);
    }

    private static Reply fault(int status, String kind, String message) {
        return Reply.json(status, Map.of(kind, Map.of("code", status, "message", message)));
    }

    private record Change(Machine former, Instant at) {}
}
