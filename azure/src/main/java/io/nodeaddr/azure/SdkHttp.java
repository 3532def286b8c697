package io.nodeaddr.azure;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.HttpPipelineBuilder;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.Context;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.http.Request;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Lets Azure's libraries send through {@link Http}. Each request goes to one server, whichever host the library names,
 * so that no link in a reply can take a token elsewhere.
 *
 * @param exchange returns a successful reply, and throws {@link CloudException} for any other reply. That passes
 *     through the libraries' retry loops, and never gets a body pasted into its message
 */
record SdkHttp(String service, String server, BiFunction<Request, Context, Reply> exchange) implements HttpClient {
    HttpPipeline pipeline() {
        return new HttpPipelineBuilder().httpClient(this).build();
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request) {
        return send(request, Context.NONE);
    }

    @Override
    public Mono<HttpResponse> send(HttpRequest request, Context context) {
        return Mono.fromSupplier(() -> sendSync(request, context));
    }

    @Override
    public HttpResponse sendSync(HttpRequest request, Context context) {
        URI url = URI.create(server).resolve(request.getUrl().getFile().replaceFirst("^/*", "/"));
        String body = Objects.toString(request.getBodyAsBinaryData(), "");
        Map<String, String> headers = new HashMap<>(request.getHeaders().toMap());
        if (!body.isEmpty()) {
            headers.put("Content-Type", "application/x-www-form-urlencoded"); // only a login has a body
        }
        return new Success(
                request,
                exchange.apply(new Request(service, request.getHttpMethod().name(), url, headers, body), context));
    }

    private static final class Success extends HttpResponse {
        private final HttpHeaders headers = new HttpHeaders().set(HttpHeaderName.CONTENT_TYPE, "application/json");
        private final Reply reply;

        Success(HttpRequest request, Reply reply) {
            super(request);
            this.reply = reply;
        }

        @Override
        public int getStatusCode() {
            return reply.status();
        }

        @Override
        @SuppressWarnings("deprecation") // deprecated, but abstract
        public String getHeaderValue(String name) {
            return getHeaderValue(HttpHeaderName.fromString(name));
        }

        @Override
        public HttpHeaders getHeaders() {
            return headers;
        }

        @Override
        public Flux<ByteBuffer> getBody() {
            return getBodyAsByteArray().map(ByteBuffer::wrap).flux();
        }

        @Override
        public Mono<byte[]> getBodyAsByteArray() {
            return Mono.fromCallable(() -> reply.body().readAllBytes());
        }

        @Override
        public Mono<String> getBodyAsString() {
            return Mono.fromSupplier(reply::text);
        }

        @Override
        public Mono<String> getBodyAsString(Charset charset) {
            return getBodyAsString();
        }
    }
}
