package io.nodeaddr.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import org.springframework.boot.health.actuate.endpoint.HealthDescriptor;
import org.springframework.boot.health.actuate.endpoint.HealthEndpoint;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Serves /healthz, /readyz and /metrics, and no other route. The JDK's server does that in far less memory than Tomcat. */
final class StatusRoutes implements SmartLifecycle {
    static final int MOST_OPEN_REQUESTS = 32;

    private static final String TEXT = "text/plain; charset=utf-8";
    private static final String PROMETHEUS = "text/plain; version=0.0.4; charset=utf-8";

    private final HttpServer server;
    private final HealthEndpoint health;
    private final PrometheusMeterRegistry registry;
    private final SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("http-");
    private final Queue<Future<?>> open = new ArrayDeque<>();
    private volatile boolean running;

    StatusRoutes(HttpServer server, HealthEndpoint health, PrometheusMeterRegistry registry) {
        this.server = server;
        this.health = health;
        this.registry = registry;
        threads.setDaemon(true);
    }

    /** Clients wait from now until {@link #start}. An empty host means every address, as in Go. */
    static HttpServer bind(String listen) {
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        System.setProperty("sun.net.httpserver.maxRspTime", "30");
        try {
            HostAndPort address = HostAndPort.fromString(listen);
            return HttpServer.create(
                    address.getHost().isEmpty()
                            ? new InetSocketAddress(address.getPort())
                            : new InetSocketAddress(address.getHost(), address.getPort()),
                    0);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new UserFacingException(
                    "--listen cannot be %s. Use HOST:PORT, such as 127.0.0.1:10268.".formatted(Text.quote(listen)));
        } catch (IOException e) {
            throw new UserFacingException(
                    "cannot listen on %s (%s). Give --listen a free port on an address of this host."
                            .formatted(Text.quote(listen), e.getMessage()));
        }
    }

    /** Spring has bound every meter by now, so the first scrape is whole. */
    @Override
    public void start() {
        server.setExecutor(this::serve);
        server.createContext("/", exchange -> {
            try (exchange) {
                route(exchange);
            }
        });
        server.start();
        running = true;
    }

    @Override
    public void stop() {
        running = false;
        server.stop(0);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** The routes start before {@link LeaderRunner}, and stop after it. */
    @Override
    public int getPhase() {
        return 0;
    }

    /** A client that stalls holds a thread. At the limit the oldest request is dropped, so that a probe never waits. */
    private synchronized void serve(Runnable request) {
        open.removeIf(Future::isDone);
        if (open.size() == MOST_OPEN_REQUESTS) {
            open.remove().cancel(true);
        }
        open.add(threads.submit(request));
    }

    private void route(HttpExchange exchange) throws IOException {
        String method = exchange.getRequestMethod();
        if (!method.equals("GET") && !method.equals("HEAD")) {
            exchange.getResponseHeaders().set("Allow", "GET, HEAD");
            reply(exchange, 405, TEXT, "method not allowed\n");
            return;
        }
        switch (exchange.getRequestURI().getPath()) {
            case "/healthz" -> probe(exchange, "liveness");
            case "/readyz" -> probe(exchange, "readiness");
            case "/metrics" -> reply(exchange, 200, PROMETHEUS, registry.scrape());
            default -> reply(exchange, 404, TEXT, "not found\n");
        }
    }

    private void probe(HttpExchange exchange, String group) throws IOException {
        HealthDescriptor found = health.healthForPath(group);
        boolean up = found != null && found.getStatus().equals(Status.UP);
        reply(exchange, up ? 200 : 503, TEXT, up ? "ok\n" : "not ok: see the log\n");
    }

    private static void reply(HttpExchange exchange, int status, String type, String text) throws IOException {
        byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }
}
