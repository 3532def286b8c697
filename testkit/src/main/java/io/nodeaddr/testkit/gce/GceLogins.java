package io.nodeaddr.testkit.gce;

import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** The places that give tokens: the metadata server, OAuth's token endpoint, and a service for {@code token-url}. */
public final class GceLogins {
    /** The path for the {@code token_uri} of a service account key. */
    public static final String OAUTH = "/token";

    /** The path for {@code token-url}. Its {@code token-body} is {@link FakeCloud#SECRET}. */
    public static final String TOKEN_SERVICE = "/cluster:generateToken";

    private static final String METADATA = "/computeMetadata/v1/";
    private static final int LIFETIME_SECONDS = 3600;

    private final AtomicInteger generation = new AtomicInteger();

    public boolean accepts(Request request) {
        return request.header("Authorization").equals("Bearer " + token());
    }

    public void revoke() {
        generation.incrementAndGet();
    }

    public Reply answer(Request request) {
        if (request.path().startsWith(METADATA)
                && !request.header("Metadata-Flavor").equals("Google")) {
            return Reply.html(403, "Missing Metadata-Flavor:Google header.");
        }
        return switch (request.path()) {
            case METADATA + "project/project-id" -> text(GceResources.PROJECT);
            case METADATA + "instance/zone" ->
                text("projects/" + GceResources.PROJECT_NUMBER + "/zones/" + GceResources.REGION + "-a");
            case METADATA + "instance/service-accounts/default/token" -> oauthToken();
            case OAUTH ->
                request.first("grant_type").isEmpty()
                        ? Reply.json(400, Map.of("error", "unsupported_grant_type"))
                        : oauthToken();
            case TOKEN_SERVICE -> serviceToken(request);
            default -> Reply.html(404, "Not Found");
        };
    }

    private Reply oauthToken() {
        return Reply.json(200, Map.of("access_token", token(), "token_type", "Bearer", "expires_in", LIFETIME_SECONDS));
    }

    private Reply serviceToken(Request request) {
        if (!request.method().equals("POST")
                || !accepts(request)
                || !request.body().equals(FakeCloud.SECRET)) {
            return GceResources.error(403, "forbidden", "Permission denied for " + request.body());
        }
        String expiry = Instant.now().plusSeconds(LIFETIME_SECONDS).toString();
        return Reply.json(200, Map.of("accessToken", token(), "expireTime", expiry));
    }

    private String token() {
        return "ya29." + FakeCloud.SECRET + "." + generation;
    }

    private static Reply text(String value) {
        return Reply.of(200, "application/text", value);
    }
}
