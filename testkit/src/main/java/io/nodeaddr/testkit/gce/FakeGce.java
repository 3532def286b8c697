package io.nodeaddr.testkit.gce;

import static io.nodeaddr.testkit.gce.GceResources.PROJECT;
import static io.nodeaddr.testkit.gce.GceResources.REGION;
import static io.nodeaddr.testkit.gce.GceResources.error;
import static io.nodeaddr.testkit.gce.GceResources.nameOf;
import static io.nodeaddr.testkit.gce.GceResources.zoneOf;

import com.google.common.base.Splitter;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compute Engine v1, with a stand-in for the metadata server and for each token endpoint. Every network has one
 * subnetwork, NAME-subnet.
 */
public final class FakeGce extends FakeCloud {
    private static final int LARGEST_PAGE = 500;
    private static final Pattern PATH = Pattern.compile("/compute/v1/projects/([^/]+)/(.*)");
    private static final Pattern INSTANCE = Pattern.compile("zones/([^/]+)/instances/([^/]+)");
    private static final Pattern NAME_FILTER = Pattern.compile("name eq \"\\(([-a-z0-9|]+)\\)\"");
    private static final List<String> ZONES = List.of(REGION + "-a", REGION + "-b", REGION + "-c", "us-east1-b");

    /** Fixed at the start, since no front end ever stands before a metadata server. */
    private final String metadataHost = URI.create(url()).getAuthority();

    private final GceLogins logins = new GceLogins();
    private volatile Set<String> silentZones = Set.of();

    @Override
    public String provider() {
        return "gce";
    }

    @Override
    public String conf() {
        return """
                [global]
                project-id = %s
                local-zone = %s-a
                multizone = true
                api-endpoint = %s/compute/v1/
                """.formatted(PROJECT, REGION, url());
    }

    @Override
    public Map<String, String> environment() {
        return Map.of("GCE_METADATA_HOST", metadataHost);
    }

    @Override
    public String providerId(Machine machine) {
        return "gce://" + PROJECT + "/" + zoneOf(machine) + "/" + nameOf(machine);
    }

    @Override
    public String nodeName(Machine machine) {
        return machine.name();
    }

    @Override
    public Machine twinOf(Machine machine) {
        return machine.withUuid(Machine.stableUuid("twin", machine.uuid()))
                .inZone(machine.zone().equals("b") ? "c" : "b");
    }

    @Override
    public Reply throttled() {
        return error(403, "rateLimitExceeded", "Quota exceeded for quota metric 'Read requests'.");
    }

    @Override
    public Reply forbidden() {
        return error(403, "forbidden", "Required 'compute.instances.list' permission for 'projects/" + PROJECT + "'");
    }

    @Override
    public boolean isLogin(Request request) {
        return !request.path().startsWith("/compute/");
    }

    @Override
    public boolean isLaterPage(Request request) {
        return !request.first("pageToken").isEmpty();
    }

    /** Makes these zones, and no others, fail to answer. */
    public void silence(String... zones) {
        silentZones = Set.of(zones);
    }

    /** Refuses every token given out so far. */
    public void revokeTokens() {
        logins.revoke();
    }

    @Override
    protected Reply answer(Request request) {
        if (isLogin(request)) {
            return logins.answer(request);
        }
        if (!logins.accepts(request)) {
            return error(401, "authError", "Request had invalid authentication credentials.");
        }
        Matcher path = PATH.matcher(request.path());
        if (!path.matches()) {
            return Reply.html(404, "Not Found");
        }
        if (!path.group(1).equals(PROJECT) && !path.group(1).equals(GceResources.PROJECT_NUMBER)) {
            return notFound("projects/" + path.group(1));
        }
        Matcher instance = INSTANCE.matcher(path.group(2));
        return switch (path.group(2)) {
            case "aggregated/instances" -> listInstances(request);
            case "global/networks" -> listNetworks(request);
            case "zones" -> listZones(request);
            default ->
                instance.matches() ? get(request, instance.group(1), instance.group(2)) : Reply.html(404, "Not Found");
        };
    }

    private Reply get(Request request, String zone, String name) {
        if (silentZones.contains(zone)) {
            return unavailable();
        }
        Predicate<Machine> fits =
                machine -> nameOf(machine).equals(name) && zoneOf(machine).equals(zone);
        // Most machines have the UUID that follows from their name, which saves a scan.
        Optional<Machine> found = machine(Machine.named(name).uuid())
                .filter(fits)
                .or(() -> machines().stream().filter(fits).findFirst());
        if (found.isPresent()) {
            return trimmed(request, GceResources.instance(found.get())).listing(1);
        }
        return zones().anyMatch(zone::equals) || zone.matches(REGION + "-[a-f]")
                ? notFound("projects/%s/zones/%s/instances/%s".formatted(PROJECT, zone, name))
                : error(400, "invalid", "Invalid value for field 'zone': '%s'. Unknown zone.".formatted(zone));
    }

    private Reply listInstances(Request request) {
        Set<String> silent = silentZones;
        if (!silent.isEmpty() && !request.first("returnPartialSuccess").equals("true")) {
            return unavailable();
        }
        Stream<Machine> matching = machines().stream().filter(machine -> !silent.contains(zoneOf(machine)));
        if (!request.first("filter").isEmpty()) {
            Matcher filter = NAME_FILTER.matcher(request.first("filter"));
            if (!filter.matches()) {
                return error(400, "invalid", "Invalid value for field 'filter'. Invalid list filter expression.");
            }
            Set<String> names = Set.copyOf(Splitter.on('|').splitToList(filter.group(1)));
            matching = matching.filter(machine -> names.contains(nameOf(machine)));
        }
        return page(request, "compute#instanceAggregatedList", matching, page -> {
            Map<String, Object> scopes = new HashMap<>();
            ZONES.forEach(zone -> scopes.put("zones/" + zone, warning("NO_RESULTS_ON_PAGE")));
            silent.forEach(zone -> scopes.put("zones/" + zone, warning("UNREACHABLE")));
            page.stream()
                    .collect(Collectors.groupingBy(
                            GceResources::zoneOf, Collectors.mapping(GceResources::instance, Collectors.toList())))
                    .forEach((zone, instances) -> scopes.put("zones/" + zone, Map.of("instances", instances)));
            return silent.isEmpty()
                    ? Map.of("items", scopes)
                    : Map.of(
                            "items",
                            scopes,
                            "unreachables",
                            silent.stream().map(zone -> "zones/" + zone).toList());
        });
    }

    private Reply listNetworks(Request request) {
        Stream<String> attached =
                machines().stream().flatMap(machine -> machine.ports().stream()).map(Port::network);
        return page(
                request,
                "compute#networkList",
                Stream.concat(Stream.of("default"), attached).distinct(),
                page -> Map.of("items", page.stream().map(GceResources::network).toList()));
    }

    private Reply listZones(Request request) {
        return page(
                request,
                "compute#zoneList",
                zones(),
                page -> Map.of(
                        "items", page.stream().map(zone -> Map.of("name", zone)).toList()));
    }

    private Stream<String> zones() {
        return Stream.concat(ZONES.stream(), machines().stream().map(GceResources::zoneOf))
                .distinct();
    }

    private <T> Reply page(Request request, String kind, Stream<T> all, Function<List<T>, Map<String, Object>> render) {
        int asked = request.first("maxResults").isEmpty() ? 0 : Integer.parseInt(request.first("maxResults"));
        if (asked > LARGEST_PAGE) {
            return error(400, "invalid", "Invalid value for field 'maxResults'. Must be at most 500.");
        }
        int size = Math.min(asked == 0 ? LARGEST_PAGE : asked, pageSize());
        int start = isLaterPage(request) ? Integer.parseInt(request.first("pageToken")) : 0;
        List<T> withNext = all.skip(start).limit(size + 1L).toList();
        List<T> page = withNext.subList(0, Math.min(size, withNext.size()));
        Map<String, Object> body = new HashMap<>(render.apply(page));
        body.put("kind", kind);
        if (withNext.size() > size) {
            body.put("nextPageToken", String.valueOf(start + size));
        }
        return trimmed(request, body).listing(page.size());
    }

    private static Reply trimmed(Request request, Map<String, Object> body) {
        return Reply.json(200, FieldMask.parse(request.first("fields")).apply(body));
    }

    private static Map<String, Object> warning(String code) {
        return Map.of("warning", Map.of("code", code, "message", "There are no results for this scope."));
    }

    private static Reply notFound(String resource) {
        return error(404, "notFound", "The resource '" + resource + "' was not found");
    }

    private static Reply unavailable() {
        return error(503, "backendError", "The service is currently unavailable.");
    }
}
