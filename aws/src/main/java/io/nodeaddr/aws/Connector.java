package io.nodeaddr.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.http.Request;
import java.io.IOException;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/**
 * Sends the SDK's requests through {@link Http}. Its failures are unchecked, and so pass through the SDK as they are.
 *
 * @param service what messages call the server
 */
record Connector(Http http, String service) implements SdkHttpClient {
    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest prepared) {
        return new ExecutableHttpRequest() {
            @Override
            public HttpExecuteResponse call() throws IOException {
                SdkHttpRequest request = prepared.httpRequest();
                byte[] body = prepared.contentStreamProvider()
                        .orElseThrow()
                        .newStream()
                        .readAllBytes();
                Reply reply = http.send(new Request(
                        service,
                        request.method().name(),
                        request.getUri(),
                        Maps.transformValues(request.headers(), values -> String.join(",", values)),
                        new String(body, UTF_8)));
                return HttpExecuteResponse.builder()
                        .response(SdkHttpResponse.builder()
                                .statusCode(reply.status())
                                .headers(reply.headers())
                                .build())
                        .responseBody(AbortableInputStream.create(reply.body()))
                        .build();
            }

            /** Only the SDK's own timeouts call this, and none is set. */
            @Override
            public void abort() {}
        };
    }

    /** The cloud closes {@link Http}. */
    @Override
    public void close() {}
}
