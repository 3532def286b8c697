package io.nodeaddr.openstack;

import static com.google.common.base.Strings.nullToEmpty;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.net.UrlEscapers;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.lookup.BatchCache;
import io.nodeaddr.cloud.lookup.Pages;
import io.nodeaddr.cloud.lookup.Uuids;
import io.nodeaddr.openstack.Connector.HttpError;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.openstack4j.core.transport.HttpResponse;
import org.openstack4j.openstack.compute.domain.NovaFlavor;
import org.openstack4j.openstack.compute.internal.BaseComputeServices;

/** The calls to Nova. */
final class Nova extends BaseComputeServices {
    private static final String LIST = "Nova's " + Operation.LIST_SERVERS;

    private static final int MAX_CHANGES = 200;

    /** The first version in which a server carries its flavor's name. */
    private static final Map<String, String> MICROVERSION = Map.of("OpenStack-API-Version", "compute 2.47");

    private final Keystone keystone;
    private final BatchCache<String, String> flavorNames = BatchCache.blocking(ids -> this::fetchFlavorName);
    private volatile boolean lacksMicroversion;
    private volatile Optional<Instant> time = Optional.empty();

    Nova(Keystone keystone) {
        this.keystone = keystone;
    }

    /** The project and region, worded to follow "no server". */
    String where() {
        String region = keystone.catalog().region();
        return region.isEmpty() ? "in the project" : "in the project in " + region;
    }

    boolean isRegionGuessed() {
        return keystone.catalog().isRegionGuessed();
    }

    /** Empty only if Nova itself says that there is no such server. */
    Optional<Server> server(String id) {
        return keystone.call(Operation.GET_SERVER, Set.of(id), () -> {
            try {
                Server server = versioned(Server.class, Operation.GET_SERVER.path() + id, Map.of());
                if (!id.equalsIgnoreCase(server.getId())) {
                    throw Operation.GET_SERVER.malformed("id");
                }
                return server.unlessDeleted(Operation.GET_SERVER, time);
            } catch (HttpError error) {
                if (Models.isItemNotFound(error.reply)) {
                    return Optional.empty();
                }
                throw error;
            }
        });
    }

    /** The servers whose name fits a regular expression, which Nova's database reads without regard to case. */
    List<Server> named(String pattern) {
        return Pages.all(LIST, marker -> page(Set.of(pattern), Map.of("name", pattern), marker)).stream()
                .flatMap(listed -> listed.read().stream())
                .toList();
    }

    /** Lists the project's servers for as long as {@code wantsMore} says, and says whether that was all of them. */
    boolean list(IntSupplier pageSize, Predicate<List<Listed>> wantsMore) {
        return Pages.read(LIST, marker -> page(Set.of(), Map.of("limit", pageSize.getAsInt()), marker), wantsMore);
    }

    /** The IDs of changed or deleted servers. Nova omits address changes. Empty if they do not fit on one page. */
    Optional<Set<String>> changedSince(Instant since) {
        return Optional.of(page(Set.of(), Map.of("changes-since", since, "limit", MAX_CHANGES), ""))
                .filter(page -> page.next().isEmpty())
                .map(page -> page.items().stream()
                        .map(listed -> Operation.LIST_SERVERS.parsed("id", listed.id(), Uuids::parse))
                        .collect(Collectors.toSet()));
    }

    /** Nova's clock, as the {@code Date} header of its latest reply showed it. Ours may differ by any amount. */
    Optional<Instant> time() {
        return time;
    }

    /** Asks Nova only where the server does not carry the name. */
    String flavorName(Server server) {
        String id = nullToEmpty(server.getFlavorId());
        return id.isEmpty() || !server.flavorName().isEmpty() ? server.flavorName() : flavorNames.get(id);
    }

    /** Nova checks its policy only for a server that exists, so the second check asks for one from the list. */
    List<Cloud.Permission> checkPermissions() {
        List<Listed> listed = new ArrayList<>();
        return List.of(
                Operation.LIST_SERVERS.tried(
                        true,
                        () -> listed.addAll(
                                page(Set.of(), Map.of("limit", 1), "").items())),
                Operation.GET_SERVER.tried(
                        true,
                        () -> server(listed.stream()
                                .flatMap(each -> Uuids.parse(each.id()).stream())
                                .findFirst()
                                .orElse(Uuids.NONE))));
    }

    void expireCaches() {
        flavorNames.clear();
    }

    private Pages.Page<Listed> page(Set<String> names, Map<String, ?> filter, String marker) {
        Map<String, Object> query = new HashMap<>(filter);
        if (!marker.isEmpty()) {
            query.put("marker", marker);
        }
        Pages.Page<JsonNode> page = keystone.call(
                Operation.LIST_SERVERS,
                names,
                () -> ListPage.of(
                        Operation.LIST_SERVERS, versioned(JsonNode.class, Operation.LIST_SERVERS.path(), query)));
        Optional<Instant> now = time;
        return new Pages.Page<>(Lists.transform(page.items(), json -> new Listed(json, now)), page.next());
    }

    /** The ID stands in for the name of a deleted or private flavor. */
    private String fetchFlavorName(String id) {
        return keystone.call(Operation.GET_FLAVOR, Set.of(id), () -> {
            try {
                String path = Operation.GET_FLAVOR.path()
                        + UrlEscapers.urlPathSegmentEscaper().escape(id);
                return Operation.GET_FLAVOR.required(
                        "name", versioned(NovaFlavor.class, path, Map.of()).getName());
            } catch (HttpError error) {
                if (error.reply.status() == 403 || Models.isItemNotFound(error.reply)) {
                    return id;
                }
                throw error;
            }
        });
    }

    private <T> T versioned(Class<T> type, String path, Map<String, ?> query) {
        boolean askedForVersion = !lacksMicroversion;
        try {
            HttpResponse reply = get(type, path)
                    .params(query)
                    .headers(askedForVersion ? MICROVERSION : Map.of())
                    .executeWithResponse();
            time = dateOf(reply);
            return reply.readEntity(type);
        } catch (HttpError error) {
            if (!askedForVersion || error.reply.status() != 406) {
                throw error;
            }
            lacksMicroversion = true;
            return versioned(type, path, query);
        }
    }

    private static Optional<Instant> dateOf(HttpResponse reply) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(reply.header("Date"), Instant::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** A server in a list. Most may belong to no Node, so only the ID and the name are parsed before {@link #read}. */
    record Listed(JsonNode json, Optional<Instant> time) {
        String id() {
            return json.path("id").asText("");
        }

        /** Empty if Nova cannot describe the server. */
        String name() {
            return json.path("name").asText("");
        }

        /** Empty if it was deleted. Throws {@link CloudException} if Nova does not describe it. */
        Optional<Server> read() {
            return Models.bind(Operation.LIST_SERVERS, json, Server.class).unlessDeleted(Operation.LIST_SERVERS, time);
        }
    }
}
