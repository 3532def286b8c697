package io.nodeaddr.testkit.vsphere;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** The tagging calls of the REST API, which has sessions of its own. An ID is {@code urn:} and the name. */
final class TagsApi {
    private static final String URN = "urn:";

    private final String authorization;
    private final Set<String> sessions = ConcurrentHashMap.newKeySet();
    private final Table<String, String, Set<String>> attached = TreeBasedTable.create();

    TagsApi(String user, String password) {
        authorization = "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
        attached.put("k8s-region", "region-1", Set.of("datacenter-1"));
        Stream.of("a", "b", "c").forEach(zone -> attached.put("k8s-zone", "zone-" + zone, Set.of("host-" + zone)));
    }

    Set<String> sessions() {
        return sessions;
    }

    Table<String, String, Set<String>> attached() {
        return attached;
    }

    Reply answer(Request request) {
        String path = request.path().replaceFirst("^/rest/com/vmware/cis/", "");
        String session = request.header("vmware-api-session-id");
        if (path.equals("session") && request.header("Authorization").equals(authorization)) {
            String fresh = UUID.randomUUID().toString();
            sessions.add(fresh);
            return value(fresh);
        } else if (!sessions.contains(session)) {
            return Reply.json(401, Map.of("type", "com.vmware.vapi.std.errors.unauthenticated"));
        } else if (request.method().equals("DELETE")) {
            sessions.remove(session);
            return Reply.of(200, "application/json", "");
        } else if (path.equals("tagging/category")) {
            return value(ids(attached.rowKeySet()));
        }
        String name = URLDecoder.decode(path.replaceFirst(".*/id:" + URN, ""), UTF_8);
        return switch (request.first("~action")) {
            case "list-tags-for-category" -> value(ids(attached.row(name).keySet()));
            case "list-attached-objects-on-tags" ->
                value(JsonMapper.shared().readTree(request.body()).path("tag_ids").values().stream()
                        .map(id -> objectsOf(id.asString()))
                        .toList());
            default -> value(Map.of("id", URN + name, "name", name));
        };
    }

    private Map<String, Object> objectsOf(String tag) {
        return Map.of(
                "tag_id",
                tag,
                "object_ids",
                attached.column(tag.substring(URN.length())).values().stream()
                        .flatMap(Set::stream)
                        .map(id -> Map.of("type", Inventory.typeOf(id), "id", id))
                        .toList());
    }

    private static List<String> ids(Set<String> names) {
        return names.stream().map(name -> URN + name).toList();
    }

    private static Reply value(Object value) {
        return Reply.json(200, Map.of("value", value));
    }
}
