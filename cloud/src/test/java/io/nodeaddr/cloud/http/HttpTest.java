package io.nodeaddr.cloud.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.core.config.Environment;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HttpTest {
    private final Tls tls = Tls.trusting(List.of(SelfSigned.validOnDay(0).certificate()));
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void decompressesAnErrorAndKeepsItsRetryAfter() {
        serveZipped(429, "busy");

        Reply reply = send(Duration.ofSeconds(20), Map.of("Accept-Encoding", "gzip"));

        assertThat(reply.text()).isEqualTo("busy");
        assertThat(reply.failure("no."))
                .extracting(CloudException::kind, CloudException::retryAfter, CloudException::status)
                .containsExactly(CloudException.Kind.THROTTLED, Duration.ofSeconds(7), 429);
    }

    @Test
    void theLimitCountsWhatAReplyUnpacksTo() {
        serveZipped(200, " ".repeat(17 << 20));

        assertThatThrownBy(() -> send(Duration.ofSeconds(20), Map.of()))
                .hasMessageContaining("larger than the limit of 16 MiB");
    }

    @Test
    void theDeadlineCoversTheBody() {
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 2);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
        });

        assertThatThrownBy(() -> send(Duration.ofMillis(500), Map.of()))
                .hasMessageStartingWith("no whole reply came from Nova at 127.0.0.1")
                .hasMessageContaining("within 0.5s");
    }

    @Test
    void aHeaderThatCannotBeSentIsNotQuoted() {
        assertThatThrownBy(() -> send(Duration.ofSeconds(20), Map.of("X-Auth-Token", "hunter2\n")))
                .isInstanceOf(CloudException.class)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void plainHttpLogsInToItsProxyAtOnce() {
        server.createContext("/", exchange -> {
            boolean known =
                    "Basic bWU6cGFzcw==".equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"));
            exchange.sendResponseHeaders(known ? 204 : 407, -1);
            exchange.close();
        });
        Proxies proxies = Proxies.read(new Environment(
                Map.of("HTTP_PROXY", "me:pass@127.0.0.1:" + server.getAddress().getPort()))::variable);

        try (Http http = new Http(new Transport(Duration.ofSeconds(20), tls, proxies, ""))) {
            assertThat(http.send(Request.get("Nova", URI.create("http://nova_api.test/"), Map.of()))
                            .status())
                    .isEqualTo(204);
        }
    }

    private void serveZipped(int status, String body) {
        server.createContext("/", exchange -> {
            exchange.getResponseHeaders().set("Content-Encoding", "gzip");
            exchange.getResponseHeaders().set("Retry-After", "7");
            exchange.sendResponseHeaders(status, 0);
            try (OutputStream out = new GZIPOutputStream(exchange.getResponseBody())) {
                out.write(body.getBytes(UTF_8));
            }
        });
    }

    private Reply send(Duration timeout, Map<String, String> headers) {
        try (Http http = new Http(new Transport(timeout, tls, Proxies.read(name -> Optional.empty()), ""))) {
            return http.send(Request.get(
                    "Nova", URI.create("http://127.0.0.1:" + server.getAddress().getPort()), headers));
        }
    }
}
