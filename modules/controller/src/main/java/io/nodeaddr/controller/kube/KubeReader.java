package io.nodeaddr.controller.kube;

import com.google.common.escape.Escaper;
import com.google.common.net.UrlEscapers;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import io.nodeaddr.core.cert.ServingRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads from the API server, for the commands that change nothing. */
public final class KubeReader {
    private static final Escaper SEGMENT = UrlEscapers.urlPathSegmentEscaper();

    private final KubeApi api;

    public KubeReader(KubeApi api) {
        this.api = api;
    }

    /** An empty selector takes all. */
    public List<NodeView> listNodes(String labelSelector) {
        List<NodeView> views = new ArrayList<>();
        ApiList.nodes(labelSelector).forEach(api, RbacRule.LIST_NODES, SlimNode.class, node -> views.add(node.view()));
        return views;
    }

    /** Oldest first. If there are too many to hold, only the newest are kept. */
    public List<RequestView> listPendingRequests(String nodeName) {
        CsrStore store = new CsrStore(CsrStore.BYTES, name -> {}, approval -> {});
        ApiList.SERVING_REQUESTS.forEach(api, RbacRule.LIST_REQUESTS, CertificateSigningRequest.class, request -> {
            if (ServingRequest.nodeNameOf(SlimCsr.requesterOf(request)).equals(nodeName)) {
                store.put(request.getMetadata().getName(), new SlimCsr(request));
            }
        });
        return store.values().flatMap(request -> request.pending().stream()).toList();
    }

    /** Hands over one item at a time. */
    public void forEach(ApiList list, RbacRule rule, Consumer<JsonNode> action) {
        list.forEach(api, rule, JsonNode.class, action);
    }

    /** Nothing if there is no such object. */
    public Optional<JsonNode> get(RbacRule rule, String path) {
        try {
            return Optional.of(api.read(rule, path, body -> JsonMapper.shared().readTree(body)));
        } catch (ClusterException e) {
            if (e.kind() == ClusterException.Kind.GONE) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Takes the way that {@code kubectl logs} takes. */
    public ProxyReply callKubelet(String node, Duration timeout) {
        return api.proxy("/api/v1/nodes/" + SEGMENT.escape(node) + "/proxy/healthz", timeout);
    }

    /** The decoded data by key, or nothing if there is no such Secret. */
    public Optional<Map<String, byte[]>> secret(String namespace, String name) {
        String path = "/api/v1/namespaces/%s/secrets/%s".formatted(SEGMENT.escape(namespace), SEGMENT.escape(name));
        return get(RbacRule.READ_SECRET, path).map(secret -> {
            Map<String, byte[]> data = new TreeMap<>();
            secret.path("data")
                    .forEachEntry(
                            (key, value) -> data.put(key, Base64.getDecoder().decode(value.asString(""))));
            return data;
        });
    }
}
