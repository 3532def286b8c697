package io.nodeaddr.app.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.nodeaddr.app.config.Configuration;
import io.nodeaddr.controller.Options;
import io.nodeaddr.controller.kube.KubeApi;
import io.nodeaddr.controller.kube.KubeConfig;
import io.nodeaddr.controller.kube.LeaseName;
import io.nodeaddr.controller.kube.NodeSelector;
import io.nodeaddr.controller.node.TlsDialler;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.policy.NodeChange;
import io.nodeaddr.core.policy.move.MoveChecks;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.context.ConfigurableApplicationContext;

/** The whole Spring application, with an API server that never lists a Node. */
class StatusRoutesTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final FakeOpenStack cloud = new FakeOpenStack();
    private ConfigurationSource source;
    private ConfigurableApplicationContext context;
    private int port;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        source = OpenStackSettings.in(Files.writeString(folder.resolve("cloud.conf"), cloud.conf()));
        Path kubeconfig = Files.writeString(folder.resolve("kubeconfig"), """
                contexts: [{name: c, context: {cluster: c}}]
                clusters: [{name: c, cluster: {server: "%s"}}]
                """.formatted(cloud.url()));
        KubeConfig noCluster = KubeConfig.find(kubeconfig, "c", null, new Environment(Map.of()));
        context = Daemon.start(runOptions(() -> new KubeApi(noCluster)));
        port = context.getBean(HttpServer.class).getAddress().getPort();
    }

    @AfterEach
    void stop() {
        context.getBean(KubeApi.class).close();
        context.close();
        cloud.close();
    }

    @Test
    void livenessFollowsTheLoopAndReadinessAlsoTheCluster() {
        assertThat(statuses("/healthz", "/readyz")).containsExactly(200, 503);
        AtomicBoolean listed = takeOver("cluster");
        listed.set(true);
        assertThat(statuses("/healthz", "/readyz")).containsExactly(200, 200);
        takeOver("turning").set(false);
        assertThat(statuses("/healthz", "/readyz")).containsExactly(503, 503);
        assertThat(statuses("/metrics", "/", "/actuator/env", "/healthz/loop")).containsExactly(200, 404, 404, 404);
    }

    @Test
    void theFirstScrapeIsWhole() {
        assertThat(get("/metrics").body())
                .contains(
                        "\nnodeaddr_build_info{version=\"1.2.3\"} 1",
                        "\nnodeaddr_leader 1",
                        "\nnodeaddr_node_watch_up 0",
                        "\nnodeaddr_nodes{",
                        "\nnodeaddr_config_last_reload_successful 1",
                        "\njvm_memory_used_bytes{",
                        "\njvm_threads_live_threads ",
                        "\nprocess_cpu_usage ",
                        "\nprocess_files_open_files ",
                        "\nprocess_uptime_seconds ")
                .doesNotContain("disk_");
    }

    @Test
    void stalledClientsGiveWayToAProbe() throws IOException {
        List<Socket> stalled = new ArrayList<>();
        for (int client = 0; client < StatusRoutes.MOST_OPEN_REQUESTS + 8; client++) {
            Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.getOutputStream().write("GET /metrics HTTP/1.1\r\n".getBytes(UTF_8));
            stalled.add(socket);
            assertThat(statuses("/healthz")).containsExactly(200);
        }

        // The probes did not outwait the stalled clients: all but the oldest few are still served.
        Socket waiting = stalled.get(16);
        waiting.getOutputStream().write("\r\n".getBytes(UTF_8));
        assertThat(waiting.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");
        assertThat(stalled.get(0).getInputStream().read()).isEqualTo(-1);
        for (Socket socket : stalled) {
            socket.close();
        }
    }

    @Test
    void saysWhyItCannotListen() {
        assertThatThrownBy(() -> StatusRoutes.bind("127.0.0.1:" + port)).hasMessageContaining("a free port");
        assertThatThrownBy(() -> StatusRoutes.bind("10268")).hasMessageContaining("Use HOST:PORT");
    }

    @Test
    void theErrorOfABeanComesOutAsItWasThrown() {
        UserFacingException error = new UserFacingException("no such kubeconfig file");

        assertThatThrownBy(() -> Daemon.start(runOptions(() -> {
                    throw error;
                })))
                .isSameAs(error);
    }

    private RunOptions runOptions(Supplier<KubeApi> cluster) {
        Options options = new Options(
                id -> true,
                Duration.ofHours(1),
                10,
                false,
                Optional.empty(),
                NodeChange.Mode.WHOLE_NODE,
                new MoveChecks(false, Set.of(), false),
                new TlsDialler(),
                true,
                Map.of());
        Configuration settings = source.reader().apply(new Environment(Map.of()));
        return new RunOptions(
                "1.2.3",
                settings,
                source,
                cluster,
                options,
                NodeSelector.ALL,
                "127.0.0.1:0",
                LeaseName.DEFAULT,
                Optional.empty());
    }

    private AtomicBoolean takeOver(String indicator) {
        AtomicBoolean up = new AtomicBoolean();
        HealthContributorRegistry registry = context.getBean(HealthContributorRegistry.class);
        assertThat(registry.unregisterContributor(indicator)).isNotNull();
        registry.registerContributor(
                indicator, (HealthIndicator) () -> (up.get() ? Health.up() : Health.down()).build());
        return up;
    }

    private List<Integer> statuses(String... paths) {
        return Stream.of(paths).map(path -> get(path).statusCode()).toList();
    }

    private HttpResponse<String> get(String path) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }
}
