package io.nodeaddr.app.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.nodeaddr.app.Invocation;
import io.nodeaddr.core.model.NodeState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An API server on loopback that serves what a test has put in it. Every kubelet answers, unless it is told otherwise. */
final class FakeCluster implements AutoCloseable {
    private static final JsonMapper JSON = JsonMapper.shared();

    private final HttpServer server;
    private final Map<String, ObjectNode> objects = new ConcurrentHashMap<>();
    private final Map<String, Map.Entry<Integer, String>> replies = new ConcurrentHashMap<>();
    final List<String> requests = new CopyOnWriteArrayList<>();

    FakeCluster() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::serve);
        server.start();
        Stream.of(
                        "/api/v1/nodes",
                        "/api/v1/pods",
                        "/api/v1/services",
                        "/apis/certificates.k8s.io/v1/certificatesigningrequests")
                .forEach(this::items);
    }

    /** A Ready Node with these InternalIPs. */
    TestNode node(String name, String... internalIps) {
        TestNode node = new TestNode(add("/api/v1/nodes", name));
        node.json()
                .withArray("/status/conditions")
                .addObject()
                .put("type", "Ready")
                .put("status", "True");
        Stream.of(internalIps).forEach(ip -> node.address("InternalIP", ip));
        return node.address("Hostname", name);
    }

    ObjectNode pod(String name, String node, String ip) {
        ObjectNode pod = add("/api/v1/pods", name);
        pod.withObject("/spec").put("nodeName", node);
        pod.withObject("/status").put("podIP", ip);
        return pod;
    }

    void service(String name, String clusterIp, String... ingress) {
        ObjectNode service = add("/api/v1/services", name);
        service.withArray("/spec/clusterIPs").add(clusterIp);
        Stream.of(ingress)
                .forEach(ip -> service.withArray("/status/loadBalancer/ingress")
                        .addObject()
                        .put("ip", ip));
    }

    void serviceRange(String range) {
        custom("/apis/networking.k8s.io/v1", "servicecidrs", "kubernetes")
                .withArray("/spec/cidrs")
                .add(range);
    }

    void ciliumNode(String name, String ip) {
        custom("/apis/cilium.io/v2", "ciliumnodes", name)
                .withArray("/spec/addresses")
                .addObject()
                .put("type", "InternalIP")
                .put("ip", ip);
    }

    void configMap(String namespace, String name, String key, String value) {
        object("/api/v1/namespaces/" + namespace + "/configmaps/" + name)
                .withObject("/data")
                .put(key, value);
    }

    void request(String name, String node, int minutesAgo, String... conditions) {
        ObjectNode request = add("/apis/certificates.k8s.io/v1/certificatesigningrequests", name);
        request.withObject("/metadata")
                .put(
                        "creationTimestamp",
                        Instant.now().minusSeconds(60L * minutesAgo).toString());
        request.withObject("/spec").put("username", "system:node:" + node);
        Stream.of(conditions)
                .forEach(type ->
                        request.withArray("/status/conditions").addObject().put("type", type));
    }

    /** For each path that holds this text. */
    void answer(String part, int status, String body) {
        replies.put(part, Map.entry(status, body));
    }

    /** As the API server itself does. */
    void refuse(String part, int status, String message) {
        answer(
                part,
                status,
                JSON.createObjectNode()
                        .put("kind", "Status")
                        .put("message", message)
                        .toString());
    }

    Invocation doctor(String... arguments) {
        String master = "--master=http://127.0.0.1:" + server.getAddress().getPort();
        return Invocation.of(
                Stream.concat(Stream.of("doctor", master), Stream.of(arguments)).toArray());
    }

    JsonNode diagnosis() {
        return JSON.readTree(doctor("-ojson").out());
    }

    /** Each as its code and its Nodes. */
    List<String> findings() {
        return diagnosis()
                .required("findings")
                .valueStream()
                .map(finding -> finding.path("nodes")
                        .valueStream()
                        .map(JsonNode::asString)
                        .collect(Collectors.joining(" ", finding.path("code").asString() + " ", "")))
                .toList();
    }

    private ObjectNode custom(String group, String resource, String name) {
        object(group).withArray("/resources").addObject().put("name", resource);
        return add(group + "/" + resource, name);
    }

    private ObjectNode add(String list, String name) {
        ObjectNode item = items(list).addObject();
        item.withObject("/metadata").put("name", name).put("namespace", "default");
        return item;
    }

    private ArrayNode items(String list) {
        object(list).withObject("/metadata");
        return object(list).withArray("/items");
    }

    private ObjectNode object(String path) {
        return objects.computeIfAbsent(path, unused -> JSON.createObjectNode());
    }

    private void serve(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        requests.add(exchange.getRequestMethod() + " " + path);
        Map.Entry<Integer, String> reply = replies.entrySet().stream()
                .filter(each -> path.contains(each.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .or(() -> Optional.ofNullable(objects.get(path)).map(json -> Map.entry(200, json.toString())))
                .orElse(path.endsWith("/proxy/healthz") ? Map.entry(200, "ok") : Map.entry(404, "not found"));
        exchange.sendResponseHeaders(reply.getKey(), 0);
        exchange.getResponseBody().write(reply.getValue().getBytes(UTF_8));
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    record TestNode(ObjectNode json) {
        TestNode address(String type, String address) {
            json.withArray("/status/addresses").addObject().put("type", type).put("address", address);
            return this;
        }

        TestNode annotation(String key, String value) {
            json.withObject("/metadata/annotations").put(key, value);
            return this;
        }

        TestNode flannel(String ip) {
            return annotation("flannel.alpha.coreos.com/public-ip", ip);
        }

        TestNode calico(String ip) {
            return annotation("projectcalico.org/IPv4Address", ip);
        }

        TestNode nodeIp(String ip) {
            return annotation(NodeState.PROVIDED_NODE_IP, ip);
        }

        TestNode label(String key, String value) {
            json.withObject("/metadata/labels").put(key, value);
            return this;
        }

        TestNode providerId(String id) {
            json.withObject("/spec").put("providerID", id);
            return this;
        }

        TestNode kubelet(String version) {
            json.withObject("/status/nodeInfo").put("kubeletVersion", version);
            return this;
        }

        TestNode podRange(String range) {
            json.withArray("/spec/podCIDRs").add(range);
            return this;
        }

        TestNode notReady() {
            json.withArray("/status/conditions").removeAll();
            return this;
        }
    }
}
