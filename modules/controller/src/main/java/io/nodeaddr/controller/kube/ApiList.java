package io.nodeaddr.controller.kube;

import com.google.common.base.Strings;
import com.google.common.net.UrlEscapers;
import io.fabric8.kubernetes.api.model.ListMeta;
import java.io.InputStream;
import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/**
 * A list that is read page by page and item by item. fabric8 would hold a whole page, and whoever may make a
 * certificate request can make each item a megabyte long.
 */
public record ApiList(String path, int pageSize, String selector) {
    private static final int PAGE_SIZE = 250;
    private static final ObjectReader JSON =
            JsonMapper.shared().reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** Its pages are small enough to arrive within one deadline, however large the requests are. */
    public static final ApiList SERVING_REQUESTS = new ApiList(
            "/apis/certificates.k8s.io/v1/certificatesigningrequests",
            50,
            parameter("fieldSelector", "spec.signerName=" + SlimCsr.SIGNER));

    /** An empty selector takes all. */
    public static ApiList nodes(String labelSelector) {
        return new ApiList("/api/v1/nodes", PAGE_SIZE, parameter("labelSelector", labelSelector));
    }

    /** An empty selector takes all. */
    public static ApiList of(String path, String fieldSelector) {
        return new ApiList(path, PAGE_SIZE, parameter("fieldSelector", fieldSelector));
    }

    /** Returns the list's version, from which a watch can go on. */
    <T> String forEach(KubeApi api, RbacRule rule, Class<T> type, Consumer<T> action) {
        String next = "";
        while (true) {
            String query = "?limit=" + pageSize + selector + parameter("continue", next);
            ListMeta page = api.read(rule, path + query, body -> readPage(body, type, action));
            next = Strings.nullToEmpty(page.getContinue());
            if (next.isEmpty()) {
                return page.getResourceVersion();
            }
        }
    }

    private static <T> ListMeta readPage(InputStream body, Class<T> type, Consumer<T> action) {
        ListMeta metadata = null;
        try (JsonParser json = JSON.createParser(body)) {
            json.nextToken();
            for (String field = json.nextName(); field != null; field = json.nextName()) {
                JsonToken start = json.nextToken();
                if (field.equals("metadata")) {
                    metadata = JSON.forType(ListMeta.class).readValue(json);
                } else if (field.equals("items") && start == JsonToken.START_ARRAY) {
                    while (json.nextToken() != JsonToken.END_ARRAY) {
                        action.accept(JSON.forType(type).readValue(json));
                    }
                } else {
                    json.skipChildren();
                }
            }
        }
        if (metadata == null) {
            throw new ClusterException(
                    ClusterException.Kind.UNAVAILABLE,
                    "the reply is not a Kubernetes list. Check the API server's address.");
        }
        return metadata;
    }

    private static String parameter(String name, String value) {
        return value.isEmpty()
                ? ""
                : "&" + name + "=" + UrlEscapers.urlFormParameterEscaper().escape(value);
    }
}
