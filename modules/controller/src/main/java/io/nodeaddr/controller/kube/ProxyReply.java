package io.nodeaddr.controller.kube;

import java.io.IOException;
import java.util.Set;
import okhttp3.Response;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What came of a request through the API server's node proxy.
 *
 * @param message the API server's own words, if it answered in the kubelet's place
 */
public record ProxyReply(Source source, int status, String message) {
    public static final ProxyReply TIMEOUT = new ProxyReply(Source.NOBODY, 0, "");

    private static final int LONGEST_BODY = 16 * 1024;

    public enum Source {
        KUBELET,
        API_SERVER,
        /** A load balancer or proxy in front of the API server. */
        GATEWAY,
        NOBODY
    }

    /** The API server refuses with a Status object, and passes a kubelet's plain text on as it is. */
    static ProxyReply of(Response reply) throws IOException {
        try {
            JsonNode body =
                    JsonMapper.shared().readTree(reply.peekBody(LONGEST_BODY).bytes());
            if (body.path("kind").asString("").equals("Status")) {
                return new ProxyReply(
                        Source.API_SERVER, reply.code(), body.path("message").asString(""));
            }
        } catch (JacksonException e) {
            // It is plain text.
        }
        boolean isKubelets = reply.isSuccessful() || Set.of(401, 403, 404, 500).contains(reply.code());
        return new ProxyReply(isKubelets ? Source.KUBELET : Source.GATEWAY, reply.code(), "");
    }
}
