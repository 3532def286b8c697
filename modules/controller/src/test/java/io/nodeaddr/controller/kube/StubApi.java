package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.api.model.Cluster;
import io.nodeaddr.core.config.Environment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import nl.altindag.ssl.SSLFactory;

/** An API server on loopback that answers as a test tells it to, and notes who called. */
final class StubApi implements AutoCloseable {
    static final Reply EMPTY_LIST = new Reply(200, "{\"metadata\": {\"resourceVersion\": \"1\"}, \"items\": []}");

    final List<Call> calls = new CopyOnWriteArrayList<>();
    volatile Function<Call, Reply> answer = call -> EMPTY_LIST;

    /** Runs once the body is sent, and so can keep a watch open. */
    volatile Consumer<Reply> beforeClose = reply -> {};

    private final String certifiedName;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpsServer server;

    StubApi() {
        this("127.0.0.1");
    }

    StubApi(String certifiedName) {
        this.certifiedName = certifiedName;
        try {
            server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setHttpsConfigurator(new HttpsConfigurator(tls(certifiedName)) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
                parameters.setWantClientAuth(true);
                connection.setSSLParameters(parameters);
            }
        });
        server.createContext("/", exchange -> serve((HttpsExchange) exchange));
        server.setExecutor(threads);
        server.start();
    }

    static SSLContext tls(String certifiedName) {
        Pki own = Pki.CA.issue(certifiedName, "EC");
        return SSLFactory.builder()
                .withIdentityMaterial(own.keys().getPrivate(), new char[0], own.certificate())
                .withTrustMaterial(Pki.CA.certificate())
                .build()
                .getSslContext();
    }

    int port() {
        return server.getAddress().getPort();
    }

    KubeApi connect() {
        Cluster cluster = new Cluster();
        cluster.setServer("https://" + certifiedName + ":" + port());
        cluster.setCertificateAuthorityData(Pki.CA.pem());
        return new KubeApi(new KubeConfig(cluster, KubeUser.ANONYMOUS, new Environment(Map.of())));
    }

    private void serve(HttpsExchange exchange) throws IOException {
        Call call = new Call(
                exchange.getRequestMethod() + " " + exchange.getRequestURI(),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                callerOf(exchange),
                exchange.getRemoteAddress().getPort());
        calls.add(call);
        Reply reply = answer.apply(call);
        if (!reply.equals(Reply.NONE)) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            reply.headers().forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
            exchange.getResponseBody().flush();
            beforeClose.accept(reply);
            exchange.close();
        }
    }

    private static String callerOf(HttpsExchange exchange) {
        List<String> parts = new ArrayList<>();
        ExtendedSSLSession session = (ExtendedSSLSession) exchange.getSSLSession();
        session.getRequestedServerNames().forEach(name -> parts.add("SNI=" + ((SNIHostName) name).getAsciiName()));
        try {
            parts.add(session.getPeerPrincipal().getName());
        } catch (SSLPeerUnverifiedException e) {
            parts.add("no certificate");
        }
        new TreeMap<>(exchange.getRequestHeaders()).forEach((name, values) -> {
            if (name.equals("Authorization") || name.startsWith("Impersonate-")) {
                parts.add(name + "=" + new String(String.join("+", values).getBytes(ISO_8859_1), UTF_8));
            }
        });
        return String.join(", ", parts);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    /** @param connection the client's port */
    record Call(String line, String body, String caller, int connection) {}

    record Reply(int status, String body, Map<String, String> headers) {
        /** Leaves the request unanswered, and its connection open. */
        static final Reply NONE = new Reply(0, "");

        Reply(int status, String body) {
            this(status, body, Map.of());
        }

        static Reply busy(String retryAfter) {
            return new Reply(429, "Too many requests, please try again later.", Map.of("Retry-After", retryAfter));
        }
    }
}
