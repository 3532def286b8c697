package io.nodeaddr.cloud.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.nodeaddr.cloud.CloudException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import nl.altindag.ssl.SSLFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest {
    private final AtomicInteger requests = new AtomicInteger();

    @ParameterizedTest(name = "by {0}, valid on day {1}")
    @CsvSource({
        "thumbprint, 0, true",
        "thumbprint, -1, false",
        "thumbprint, 1, false",
        "root, 0, true",
        "root, -1, false",
        "insecure, -1, true"
    })
    void onlyInsecureOverlooksTheDates(String trust, int day, boolean passes) throws Exception {
        SelfSigned server = SelfSigned.validOnDay(day);
        String thumbprint =
                Hashing.sha256().hashBytes(server.certificate().getEncoded()).toString();
        Tls tls = new Tls(
                List.of((trust.equals("root") ? server : SelfSigned.validOnDay(0)).certificate()),
                Optional.empty(),
                trust.equals("insecure"),
                Optional.of(thumbprint).filter(unused -> trust.equals("thumbprint")));

        assertThat(outcome(server, tls)).contains(passes ? "HTTP 204" : "is not valid at this time");
        assertThat(requests).hasValue(passes ? 1 : 0);
    }

    private String outcome(SelfSigned own, Tls tls) throws IOException {
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(SSLFactory.builder()
                .withIdentityMaterial(own.key(), new char[0], own.certificate())
                .build()
                .getSslContext()));
        server.createContext("/", exchange -> {
            requests.incrementAndGet();
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        server.start();
        URI url = URI.create("https://127.0.0.1:" + server.getAddress().getPort());
        try (Http http =
                new Http(new Transport(Duration.ofSeconds(20), tls, Proxies.read(name -> Optional.empty()), ""))) {
            return "HTTP " + http.send(Request.get("vCenter", url, Map.of())).status();
        } catch (CloudException e) {
            return e.getMessage();
        } finally {
            server.stop(0);
        }
    }
}
