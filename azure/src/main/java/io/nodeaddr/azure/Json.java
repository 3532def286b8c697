package io.nodeaddr.azure;

import static java.util.Objects.requireNonNullElse;

import com.azure.json.JsonProviders;
import com.azure.json.JsonReader;
import com.azure.json.JsonToken;
import io.nodeaddr.cloud.http.Reply;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Reads the replies that the SDK has no model for, or does not check. */
final class Json {
    private Json() {}

    /** Maps, lists and plain values. An empty map if the reply is not JSON. */
    static Object of(Reply reply) {
        try (JsonReader json = JsonProviders.createReader(reply.body())) {
            return requireNonNullElse(json.readUntyped(), Map.of());
        } catch (IOException | IllegalStateException e) {
            return Map.of();
        }
    }

    /** The text at a path of keys, or the first of a list there. Empty if there is none. */
    static String text(Object tree, String... path) {
        Object value = tree;
        for (String key : path) {
            value = value instanceof Map<?, ?> map ? map.get(key) : null;
        }
        Object first = value instanceof List<?> list && !list.isEmpty() ? list.get(0) : value;
        return first instanceof String text ? text : "";
    }

    /** Whether the reply is a whole object with a list in its {@code value}. To the SDK, {@code {}} is an empty list. */
    static boolean isPage(Reply reply) {
        try (JsonReader json = JsonProviders.createReader(reply.body())) {
            boolean found = false;
            boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
            while (isObject && json.nextToken() == JsonToken.FIELD_NAME) {
                boolean isIt = "value".equals(json.getFieldName());
                found |= json.nextToken() == JsonToken.START_ARRAY && isIt;
                json.skipChildren();
            }
            return found;
        } catch (IOException e) {
            return false;
        }
    }
}
