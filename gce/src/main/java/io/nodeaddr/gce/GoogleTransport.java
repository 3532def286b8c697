package io.nodeaddr.gce;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.api.client.http.HttpTransport;
import com.google.api.client.http.LowLevelHttpRequest;
import com.google.api.client.http.LowLevelHttpResponse;
import com.google.api.client.testing.http.MockLowLevelHttpResponse;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.http.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Lets Google's libraries send through {@link Http}. It fails with {@link CloudException} or {@link HttpError}. These are
 * unchecked, so they pass through the libraries' retry loops and never get a reply's body pasted into a message.
 */
final class GoogleTransport extends HttpTransport {
    // Google's client logs bodies here, tokens included. Without this field, the logger and its level would be
    // garbage-collected.
    private static final Logger WIRE_LOG = Logger.getLogger(HttpTransport.class.getName());

    private final Http http;
    private final String service;

    GoogleTransport(Http http, String service) {
        this.http = http;
        this.service = service;
        WIRE_LOG.setLevel(Level.OFF);
    }

    @Override
    protected LowLevelHttpRequest buildRequest(String method, String url) {
        Map<String, String> headers = new HashMap<>();
        return new LowLevelHttpRequest() {
            @Override
            public void addHeader(String name, String value) {
                headers.put(name, value);
            }

            @Override
            public LowLevelHttpResponse execute() throws IOException {
                ByteArrayOutputStream body = new ByteArrayOutputStream();
                if (getStreamingContent() != null) {
                    getStreamingContent().writeTo(body);
                    headers.compute("Content-Type", (name, none) -> getContentType());
                }
                Reply reply = HttpError.check(
                        http.send(new Request(service, method, URI.create(url), headers, body.toString(UTF_8))));
                // Despite its name, this is the client's plain holder for a reply that is already in memory.
                return new MockLowLevelHttpResponse()
                        .setContentType("application/json; charset=UTF-8")
                        .setContent(reply.body());
            }
        };
    }
}
