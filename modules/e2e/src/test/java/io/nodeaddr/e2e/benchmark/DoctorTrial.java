package io.nodeaddr.e2e.benchmark;

import com.google.common.base.Stopwatch;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.nodeaddr.e2e.rig.Lab;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import tools.jackson.databind.JsonNode;

/**
 * Times {@code doctor} on a cluster in which a tenth of the kubelets never answer. The API server's proxy refuses loopback
 * addresses, so the benchmark script gives this trial a network of its own, in which all of 172.16.0.0/12 is local.
 */
record DoctorTrial(Lab lab, int nodes) {
    Figures run() throws IOException, GeneralSecurityException {
        if (NetworkInterface.networkInterfaces()
                .anyMatch(device -> !device.getName().equals("lo"))) {
            throw new IllegalStateException(
                    "--doctor must be the first argument of modules/e2e/benchmark, which then isolates it");
        }
        HttpsServer kubelets = kubelets();
        // The kernel accepts a connection to it, and nobody ever shakes hands.
        try (ServerSocket mute = new ServerSocket(0, nodes)) {
            IntStream.range(0, nodes)
                    .parallel()
                    .forEach(number -> register(
                            number,
                            number % 10 == 0
                                    ? mute.getLocalPort()
                                    : kubelets.getAddress().getPort()));
            String kubeconfig = lab.kubeconfigFlag(lab.accounts().withRoles("doctor"));
            Stopwatch watch = Stopwatch.createStarted();
            JsonNode findings = lab.nodeaddr("doctor", "-ojson", kubeconfig)
                    .exitsWith(2)
                    .json()
                    .path("findings");
            return new Figures()
                    .put("nodes", nodes)
                    .put("mute", (nodes + 9) / 10)
                    .seconds("doctor", watch.elapsed())
                    .put("findings", findings.size())
                    .put(
                            "nodes_found",
                            findings.valueStream()
                                    .mapToInt(finding -> finding.path("nodes").size())
                                    .sum());
        } finally {
            kubelets.stop(0);
        }
    }

    private void register(int number, int port) {
        lab.nodes()
                .register(new NodeBuilder()
                        .withNewMetadata()
                        .withName("worker-" + number)
                        .endMetadata()
                        .withNewStatus()
                        .addNewAddress("172.16." + number / 250 + "." + (number % 250 + 2), "InternalIP")
                        .withImages(Site.IMAGES)
                        .addNewCondition()
                        .withType("Ready")
                        .withStatus("True")
                        .endCondition()
                        .withNewDaemonEndpoints()
                        .withNewKubeletEndpoint(port)
                        .endDaemonEndpoints()
                        .endStatus());
    }

    private HttpsServer kubelets() throws IOException, GeneralSecurityException {
        Path file = lab.scratch().folder().resolve("kubelet.p12");
        lab.tool(
                Path.of(System.getProperty("java.home"), "bin", "keytool"),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=kubelet",
                "-storepass",
                "kubelet",
                "-keystore",
                file.toString());
        char[] password = "kubelet".toCharArray();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(file.toFile(), password), password);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(0), 1024);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
        return server;
    }
}
