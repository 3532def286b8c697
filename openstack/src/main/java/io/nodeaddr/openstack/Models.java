package io.nodeaddr.openstack;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.http.Urls;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.openstack4j.core.transport.ObjectMapperSingleton;
import org.openstack4j.openstack.identity.v3.domain.KeystoneToken;

/**
 * Reads and writes OpenStack4j's models with its own mappers. Jackson's errors can quote a secret, so none is passed
 * on.
 */
final class Models {
    static {
        // One ws:// endpoint in the catalog would otherwise fail every login.
        ObjectMapperSingleton.getContext(KeystoneToken.class)
                .registerModule(new SimpleModule().addDeserializer(URL.class, new WebUrlOrNull()));
    }

    private Models() {}

    static String write(Object model) {
        try {
            return ObjectMapperSingleton.getContext(model.getClass()).writeValueAsString(model);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(model.getClass() + " cannot be written as JSON");
        }
    }

    static <T> T read(Operation operation, Reply reply, Class<T> type) {
        try {
            return operation.required(
                    "body",
                    ObjectMapperSingleton.getContext(type)
                            .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                            .readValue(reply.body(), type));
        } catch (IOException e) {
            throw operation.malformed("body");
        }
    }

    /** Binds one item of a list, so that an item of the wrong shape fails alone. */
    static <T> T bind(Operation operation, JsonNode item, Class<T> type) {
        try {
            return operation.required(
                    "item", ObjectMapperSingleton.getContext(JsonNode.class).treeToValue(item, type));
        } catch (JsonProcessingException e) {
            throw operation.malformed("item");
        }
    }

    /** Whether Nova itself says that the resource does not exist. A proxy's 404 does not count. */
    static boolean isItemNotFound(Reply reply) {
        try {
            return reply.status() == 404
                    && ObjectMapperSingleton.getContext(JsonNode.class)
                            .readTree(reply.body())
                            .has("itemNotFound");
        } catch (IOException e) {
            return false;
        }
    }

    private static final class WebUrlOrNull extends JsonDeserializer<URL> {
        @Override
        public @Nullable URL deserialize(JsonParser json, DeserializationContext context) throws IOException {
            Optional<String> url = Urls.base(json.getValueAsString(""));
            return url.isPresent() ? URI.create(url.get()).toURL() : null;
        }
    }
}
