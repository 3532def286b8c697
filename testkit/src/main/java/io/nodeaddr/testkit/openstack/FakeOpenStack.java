package io.nodeaddr.testkit.openstack;

import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Keystone v3, Nova and Neutron, with one project in one region. */
public final class FakeOpenStack extends FakeCloud {
    public static final String REGION = "RegionOne";
    private static final int LONGEST_URL = 8190;

    private final Set<String> tokens = ConcurrentHashMap.newKeySet();
    private final FakeNova nova = new FakeNova(machines(), this::machine);
    private final FakeNeutron neutron = new FakeNeutron(machines(), this::machine);

    @Override
    public String provider() {
        return "openstack";
    }

    @Override
    public String conf() {
        return """
                [Global]
                auth-url = %s/identity/v3
                region = %s
                username = nodeaddr
                password = %s
                tenant-name = cluster
                domain-name = Default
                """.formatted(url(), REGION, SECRET);
    }

    @Override
    public Map<String, String> environment() {
        return Map.of();
    }

    @Override
    public String providerId(Machine machine) {
        return "openstack:///" + machine.uuid();
    }

    @Override
    public String nodeName(Machine machine) {
        return machine.name();
    }

    @Override
    public Machine twinOf(Machine machine) {
        return machine.withUuid(Machine.stableUuid("twin", machine.uuid()));
    }

    @Override
    public Reply throttled() {
        return Reply.json(429, Map.of("overLimit", Map.of("code", 429, "message", "Too many requests")));
    }

    @Override
    public Reply forbidden() {
        return Reply.json(403, Map.of("forbidden", Map.of("code", 403, "message", "Policy doesn't allow it.")));
    }

    @Override
    public boolean isLogin(Request request) {
        return request.path().equals("/identity/v3/auth/tokens");
    }

    @Override
    public boolean isLaterPage(Request request) {
        return !request.first("marker").isEmpty();
    }

    /** Revokes every token issued so far, as a change of the user's roles does. */
    public void revokeTokens() {
        tokens.clear();
    }

    /** Sets Nova's clock forward, or back. It is the one that dates its replies and its servers' changes. */
    public void shiftClock(Duration by) {
        nova.shiftClock(by);
    }

    @Override
    protected void replaced(Machine former, Optional<Machine> present) {
        nova.replaced(former, present);
    }

    @Override
    protected Reply answer(Request request) {
        if (request.target().length() > LONGEST_URL) {
            return Reply.html(414, "Request-URI Too Long");
        }
        if (isLogin(request) && request.method().equals("POST")) {
            return logIn(JsonMapper.shared().readTree(request.body()).path("auth"));
        }
        boolean compute = request.path().startsWith(FakeNova.ROOT + "/");
        if (!request.method().equals("GET") || !(compute || request.path().startsWith(FakeNeutron.ROOT + "/"))) {
            return Reply.html(404, "Not Found");
        }
        if (!tokens.contains(request.header("X-Auth-Token"))) {
            return unauthorized();
        }
        return compute ? nova.answer(request, pageSize()) : neutron.answer(request, pageSize());
    }

    private Reply logIn(JsonNode auth) {
        String method = auth.at("/identity/methods/0").asString("");
        JsonNode proof = auth.path("identity").path(method);
        String secret = switch (method) {
            case "password" -> proof.at("/user/password").asString("");
            case "application_credential" ->
                auth.has("scope") ? "" : proof.path("secret").asString("");
            case "token" -> proof.path("id").asString("");
            default -> "";
        };
        if (!secret.equals(SECRET)) {
            return unauthorized();
        }
        String token = "gAAAA-" + SECRET + "-" + UUID.randomUUID(); // so that a search for the secret finds tokens too
        tokens.add(token);
        Instant now = Instant.now();
        Map<String, Object> body = Map.of(
                "methods", List.of(method),
                "issued_at", now.toString(),
                "expires_at", now.plus(Duration.ofHours(1)).toString(),
                "user", Map.of("id", "2", "name", "nodeaddr"),
                "project", Map.of("id", "3", "name", "cluster"),
                "catalog",
                        List.of(
                                service("identity", "/identity/v3"),
                                service("compute", FakeNova.ROOT),
                                service("network", "/network/")));
        return Reply.json(201, Map.of("token", body)).withHeader("X-Subject-Token", token);
    }

    private Map<String, Object> service(String type, String path) {
        return Map.of(
                "type",
                type,
                "endpoints",
                Stream.of("internal", "public")
                        .map(side ->
                                Map.of("interface", side, "region", REGION, "region_id", REGION, "url", url() + path))
                        .toList());
    }

    private static Reply unauthorized() {
        return Reply.json(
                401,
                Map.of("error", Map.of("code", 401, "message", "The request you have made requires authentication.")));
    }
}
