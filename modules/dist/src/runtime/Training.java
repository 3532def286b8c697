import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Usage: java Training.java KEY_STORE JAVA OPTION... It runs nodeaddr's main commands, and each lists the classes that
 * it needed in a file. The cloud and the API server are fakes on loopback.
 */
class Training {
    private static final char[] PASSWORD = "training".toCharArray();
    private static final Machine MACHINE = Machine.worker(1);
    private static final String NODES = """
            {"apiVersion": "v1", "kind": "NodeList", "metadata": {"resourceVersion": "1"}, "items": [{
              "apiVersion": "v1", "kind": "Node", "metadata": {"name": "%s", "uid": "1", "resourceVersion": "1"},
              "spec": {"taints": [{"key": "node.cloudprovider.kubernetes.io/uninitialized", "effect": "NoSchedule"}]}}]}
            """.formatted(MACHINE.name());
    private static final String KUBECONFIG = """
            current-context: fake
            contexts: [{name: fake, context: {cluster: fake, user: fake}}]
            clusters: [{name: fake, cluster: {server: "https://127.0.0.1:%d", insecure-skip-tls-verify: true}}]
            users: [{name: fake, user: {token: fake}}]
            """;

    private static final CompletableFuture<Void> written = new CompletableFuture<>();

    public static void main(String[] arguments) throws Exception {
        HttpsServer api = startApiServer(new File(arguments[0]));
        try (FakeCloud cloud = new FakeOpenStack()) {
            cloud.add(MACHINE);
            Files.writeString(Path.of("cloud.conf"), cloud.conf());
            Files.writeString(Path.of("kubeconfig"), KUBECONFIG.formatted(api.getAddress().getPort()));
            List<String> java = List.of(arguments).subList(1, arguments.length);
            String inputs = " --cloud-config=cloud.conf --kubeconfig=kubeconfig";
            // The status does not matter: this machine may have no node IP.
            start(java, "1-host", "host node-ip --near=https://127.0.0.1:6443 --write=node-ip.env").waitFor();
            start(java, "2-plan", "plan" + inputs).waitFor();
            endWhenWritten(start(java, "3-run", "run --listen=127.0.0.1:0" + inputs));
        } finally {
            api.stop(0);
        }
    }

    private static Process start(List<String> java, String name, String arguments) throws IOException {
        List<String> command = new ArrayList<>(java);
        command.addAll(List.of("-XX:DumpLoadedClassList=" + name + ".classes", "io.nodeaddr.app.Nodeaddr"));
        command.addAll(List.of(arguments.split(" ")));
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.environment().keySet().retainAll(List.of("PATH")); // not the builder's proxies and clouds
        return builder.start();
    }

    private static void endWhenWritten(Process nodeaddr) throws Exception {
        nodeaddr.onExit().thenRun(() -> written.completeExceptionally(new IllegalStateException("nodeaddr ended")));
        try {
            written.get(2, TimeUnit.MINUTES);
        } finally {
            nodeaddr.destroy();
            nodeaddr.waitFor();
        }
    }

    private static HttpsServer startApiServer(File keyStore) throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(KeyStore.getInstance(keyStore, PASSWORD), PASSWORD);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", Training::answer);
        server.start();
        return server;
    }

    private static void answer(HttpExchange call) throws IOException {
        String uri = call.getRequestURI().toString();
        if (uri.contains("watch=true")) {
            return; // nothing ever changes
        }
        if (call.getRequestMethod().equals("PATCH") && uri.contains("/nodes/")) {
            written.complete(null);
        } else if (!call.getRequestMethod().equals("GET")) {
            reply(call, 200, call.getRequestBody().readAllBytes()); // the Lease, or an Event
        } else if (uri.contains("/nodes")) {
            reply(call, 200, NODES.getBytes(UTF_8));
        } else {
            reply(call, 404, "{}".getBytes(UTF_8));
        }
    }

    private static void reply(HttpExchange call, int status, byte[] body) throws IOException {
        call.sendResponseHeaders(status, body.length);
        call.getResponseBody().write(body);
        call.close();
    }
}
