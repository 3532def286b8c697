package io.nodeaddr.vsphere;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.net.UrlEscapers;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.http.Request;
import io.nodeaddr.cloud.lookup.BatchCache;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads tags, which only the REST API has. The number of calls grows with the tags, not with the VMs. */
final class Tags {
    /** Stands for the name of a tag or category that the user may not read, or that was just deleted. */
    static final String UNREADABLE = "";

    static final String PERMISSION_FIX =
            "give the user the Read-only role as a global permission, or on both categories and their tags. A permission on the vCenter or a datacenter does not cover tags.";

    private static final String SESSION = "session";
    private static final String SESSION_HEADER = "vmware-api-session-id";

    private final Connection connection;
    private final Http http;
    private final CloudCalls calls;
    private final Sessions<String> sessions;
    private final BatchCache<String, Map<MoRef, String>> byCategory = BatchCache.blocking(this::fetch);

    /** The name of each category and tag takes a call, so a sweep does not clear this. */
    private final BatchCache<String, String> names =
            new BatchCache<>(Duration.ofMinutes(10), 1, Runnable::run, paths -> this::fetchName);

    Tags(Connection connection, Http http, CloudCalls calls, InstantSource clock) {
        this.connection = connection;
        this.http = http;
        this.calls = calls;
        this.sessions = new Sessions<>(this::logIn, clock, http.background());
    }

    /** For each of these categories, the name of its tag on every object that has one. */
    Function<String, Map<MoRef, String>> attachedIn(List<String> categories) {
        return byCategory.getAll(categories);
    }

    void expireCaches() {
        byCategory.clear();
    }

    void logOut() {
        sessions.end(id -> send(Operation.LOG_OUT, "DELETE", SESSION, SESSION_HEADER, id, Map.of()));
    }

    private Function<String, Map<MoRef, String>> fetch(List<String> categories) {
        Map<String, String> ids = new HashMap<>();
        for (JsonNode id : array(call("GET", "tagging/category", Map.of()))) {
            ids.put(name(path("category", text(id))), text(id));
        }
        ids.remove(UNREADABLE);
        return category -> {
            String id = ids.get(category);
            if (id == null) {
                throw new CloudException(
                        Kind.NOT_FOUND,
                        "vCenter %s shows this user no tag category %s.%s Correct the setting or, if the category exists, %s"
                                .formatted(
                                        connection.server(),
                                        Text.quote(category),
                                        Spelling.suggestion(category, ids.keySet()),
                                        PERMISSION_FIX));
            }
            return attachments(id);
        };
    }

    private Map<MoRef, String> attachments(String category) {
        Collection<JsonNode> tags = array(call(
                "POST", path("tag", category) + "?~action=list-tags-for-category", Map.of("category_id", category)));
        Map<MoRef, String> attached = new HashMap<>();
        if (!tags.isEmpty()) {
            String query = "tagging/tag-association?~action=list-attached-objects-on-tags";
            for (JsonNode tag : array(call("POST", query, Map.of("tag_ids", tags)))) {
                Collection<JsonNode> objects = array(tag.path("object_ids"));
                String name = objects.isEmpty() ? UNREADABLE : name(path("tag", text(tag.path("tag_id"))));
                for (JsonNode object : objects) {
                    attached.merge(
                            new MoRef(text(object.path("type")), text(object.path("id"))), name, Comparators::min);
                }
            }
        }
        return attached;
    }

    /** Most tags and categories concern no Node, so one that cannot be read must not hide the others. */
    private String name(String path) {
        try {
            return names.getAll(List.of(path)).apply(path);
        } catch (CloudException e) {
            if (e.kind() != Kind.FORBIDDEN && e.kind() != Kind.NOT_FOUND) {
                throw e;
            }
            return UNREADABLE;
        }
    }

    private String fetchName(String path) {
        return text(call("GET", path, Map.of()).path("name"));
    }

    private static String path(String kind, String id) {
        return "tagging/" + kind + "/id:" + UrlEscapers.urlPathSegmentEscaper().escape(id);
    }

    private String logIn() {
        String login = connection.login().user() + ":" + connection.login().password();
        String basic = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
        return text(send(Operation.LOG_IN, "POST", SESSION, "Authorization", basic, Map.of()));
    }

    private JsonNode call(String method, String path, Map<String, Object> body) {
        return sessions.use(id -> send(Operation.READ_TAGS, method, path, SESSION_HEADER, id, body));
    }

    private JsonNode send(
            Operation operation, String method, String path, String header, String proof, Map<String, Object> body) {
        Request request = new Request(
                "vCenter",
                method,
                URI.create(connection.url() + "/rest/com/vmware/cis/" + path),
                Map.of(header, proof, "Content-Type", "application/json"),
                body.isEmpty() ? "" : JsonMapper.shared().writeValueAsString(body));
        return calls.call(operation.metric(), Set.of(path), () -> {
            Reply reply = http.send(request);
            if (!reply.isSuccess()) {
                throw operation.refused(connection.server(), reply, "");
            }
            try {
                return JsonMapper.shared().readTree(reply.body()).path("value");
            } catch (JacksonException e) {
                throw operation.malformed(connection.server());
            }
        });
    }

    private Collection<JsonNode> array(JsonNode value) {
        if (!value.isArray() && !value.isNull()) {
            throw Operation.READ_TAGS.malformed(connection.server());
        }
        return value.values();
    }

    private String text(JsonNode value) {
        return value.stringValueOpt().orElseThrow(() -> Operation.READ_TAGS.malformed(connection.server()));
    }
}
