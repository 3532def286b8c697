package io.nodeaddr.openstack;

import com.google.common.collect.Maps;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.http.Request;
import java.io.InputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openstack4j.api.identity.EndpointURLResolver;
import org.openstack4j.core.transport.ExecutionOptions;
import org.openstack4j.core.transport.HttpExecutorService;
import org.openstack4j.core.transport.HttpRequest;
import org.openstack4j.core.transport.HttpResponse;
import org.openstack4j.model.identity.URLResolverParams;

/**
 * Sends OpenStack4j's requests through {@link Http}. It throws {@link HttpError} for every status but a success, since
 * OpenStack4j would turn a 404 into an empty list.
 */
public final class Connector implements HttpExecutorService {
    @Override
    public <R> HttpResponse execute(HttpRequest<R> request) {
        Route route = (Route) request.getConfig().getEndpointURLResolver();
        Map<String, String> headers = new HashMap<>(Maps.transformValues(request.getHeaders(), String::valueOf));
        headers.putAll(Map.of("Accept", "application/json", "User-Agent", "nodeaddr"));
        if (request.getEntity() != null) {
            headers.put("Content-Type", request.getContentType());
        }
        Reply reply = route.http()
                .send(new Request(
                        route.operation().service().toString(),
                        request.getMethod().name(),
                        URI.create(request.getUrl()),
                        headers,
                        request.getEntity() == null ? "" : Models.write(request.getEntity())));
        if (!reply.isSuccess()) {
            throw new HttpError(reply);
        }
        return new Success(route.operation(), reply);
    }

    @Override
    public String getExecutorDisplayName() {
        return "nodeaddr";
    }

    /**
     * Where one call goes. A connector serves the whole process and OpenStack4j's {@code Config} is final, so its
     * resolver is the one place that can carry a cloud's own client.
     */
    record Route(Http http, Operation operation, String endpoint) implements EndpointURLResolver {
        @Override
        public String findURLV3(URLResolverParams params) {
            return endpoint;
        }

        @Override
        public String findURLV2(URLResolverParams params) {
            return endpoint;
        }
    }

    /** An HTTP error reply. It has no message, since the body can echo a password. */
    static final class HttpError extends RuntimeException {
        final Reply reply;

        HttpError(Reply reply) {
            super(null, null, false, false);
            this.reply = reply;
        }
    }

    private record Success(Operation operation, Reply reply) implements HttpResponse {
        @Override
        public <T> T readEntity(Class<T> type) {
            return Models.read(operation, reply, type);
        }

        @Override
        public <T> T getEntity(Class<T> type) {
            return readEntity(type);
        }

        @Override
        public <T> T getEntity(Class<T> type, @Nullable ExecutionOptions<T> options) {
            return readEntity(type);
        }

        @Override
        public int getStatus() {
            return reply.status();
        }

        @Override
        public String getStatusMessage() {
            return "OK";
        }

        @Override
        public String getContentType() {
            return reply.header("Content-Type");
        }

        @Override
        public InputStream getInputStream() {
            return reply.body();
        }

        @Override
        public String header(String name) {
            return reply.header(name);
        }

        @Override
        public Map<String, String> headers() {
            return Maps.toMap(reply.headers().keySet(), reply::header);
        }

        @Override
        public void close() {}
    }
}
