package io.nodeaddr.cloudstack;

import com.google.common.collect.ImmutableMap;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.lookup.Pages.Page;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** Sends commands, pages through their lists, and turns their errors into messages. */
record Client(Connection connection, Http http, CloudCalls calls) {
    private static final int BAD_PARAMETER = 431;

    /**
     * Returns a function from page number to page. The operator's limit is both the default size and the largest, and
     * only admins can read it. So the first request names no size, and the others take that of the first reply.
     */
    <T> Function<String, Page<T>> pages(Command command, Map<String, String> parameters, Function<JsonNode, T> read) {
        AtomicInteger size = new AtomicInteger();
        return cursor -> {
            int number = cursor.isEmpty() ? 1 : Integer.parseInt(cursor);
            JsonNode reply = send(command, number == 1 ? parameters : onPage(parameters, number, size.get()));
            List<T> items =
                    reply.path(command.listKey()).valueStream().map(read).toList();
            if (number == 1) {
                size.set(items.size());
            }
            boolean isLast = (long) number * size.get() >= reply.path("count").asLong(0);
            return new Page<>(items, isLast ? "" : String.valueOf(number + 1));
        };
    }

    static Map<String, String> onPage(Map<String, String> parameters, int number, int size) {
        return ImmutableMap.<String, String>builder()
                .putAll(parameters)
                .put("page", String.valueOf(number))
                .put("pagesize", String.valueOf(Math.max(1, size)))
                .buildOrThrow();
    }

    /** The reply's content. An {@code id} that never existed gives an empty one, as that of an expunged VM does. */
    JsonNode send(Command command, Map<String, String> parameters) {
        List<String> resources = Stream.of("id", "name")
                .flatMap(key -> Stream.ofNullable(parameters.get(key)))
                .toList();
        return calls.call(command.operation(), resources, () -> {
            Reply reply = http.send(SignedForm.of(connection, command, parameters, Instant.now()));
            JsonNode content = parse(reply).path(command.replyKey());
            String error = content.path("errortext").asString("");
            if (reply.status() == BAD_PARAMETER
                    && error.contains("Invalid parameter id value=" + parameters.get("id"))) {
                return MissingNode.getInstance();
            }
            if (!reply.isSuccess() || !isList(content, command)) {
                throw failure(command, reply, error);
            }
            return content;
        });
    }

    private static JsonNode parse(Reply reply) {
        try {
            return JsonMapper.shared().readTree(reply.body());
        } catch (JacksonException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** An empty list is an object with nothing in it, or with a count alone. */
    private static boolean isList(JsonNode content, Command command) {
        return content.path(command.listKey()).isArray()
                || (content.isObject()
                        && content.propertyStream()
                                .allMatch(field -> field.getKey().equals("count")));
    }

    /** The server's own text is never quoted, since it can repeat the request. */
    private CloudException failure(Command command, Reply reply, String error) {
        Kind kind = reply.status() == 432 || reply.status() == 531 ? Kind.FORBIDDEN : Kind.ofStatus(reply.status());
        String advice = switch (kind) {
            case UNAUTHORIZED ->
                "Check api-key and secret-key, that the account's role allows %s, and that this machine's clock is right."
                        .formatted(command);
            case FORBIDDEN ->
                "Check that the account's role allows %s, and that the account owns the VMs or belongs to their project."
                        .formatted(command);
            case THROTTLED -> "It is throttling this account. If this lasts, raise api.throttling.max.";
            case SERVER_ERROR, TIMEOUT -> "Check the management server, and any proxy in front of it.";
            case REJECTED ->
                error.contains("Invalid parameter projectid")
                        ? "No project has that ID. Check project-id."
                        : "It refused the request. The management server's log says why.";
            default -> "That is not the API's reply. Check api-url, and any proxy in front of it.";
        };
        return reply.failure(
                kind,
                "CloudStack at %s answered %s with HTTP %d. %s"
                        .formatted(connection.url().getAuthority(), command, reply.status(), advice));
    }
}
