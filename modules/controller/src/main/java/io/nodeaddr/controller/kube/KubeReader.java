package io.nodeaddr.controller.kube;

import com.google.common.escape.Escaper;
import com.google.common.net.UrlEscapers;
import io.fabric8.kubernetes.api.model.certificates.v1.CertificateSigningRequest;
import io.nodeaddr.core.cert.ServingRequest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.json.JsonMapper;

/** Reads from the API server, for the commands that change nothing. */
public final class KubeReader {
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

    /** The decoded data by key, or nothing if there is no such Secret. */
    public Optional<Map<String, byte[]>> secret(String namespace, String name) {
        Escaper segment = UrlEscapers.urlPathSegmentEscaper();
        String path = "/api/v1/namespaces/%s/secrets/%s".formatted(segment.escape(namespace), segment.escape(name));
        try {
            Map<String, byte[]> data = new TreeMap<>();
            api.read(RbacRule.READ_SECRET, path, body -> JsonMapper.shared().readTree(body))
                    .path("data")
                    .forEachEntry(
                            (key, value) -> data.put(key, Base64.getDecoder().decode(value.asString(""))));
            return Optional.of(data);
        } catch (ClusterException e) {
            if (e.kind() == ClusterException.Kind.GONE) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
