package io.nodeaddr.testkit.azure;

import com.google.common.collect.Iterables;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import java.net.URI;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Azure Resource Manager, with its login and a stand-in for the metadata service. A network is a subnet. */
public final class FakeAzure extends FakeCloud {
    public static final String TENANT = "7e4a0000-0000-4000-8000-00000000fa4e";
    public static final String CLIENT = "c11e0000-0000-4000-8000-00000000fa4e";

    private static final String AUDIENCE = "https://management.fake.invalid/";
    private static final int LARGEST_PAGE = 1000;
    private static final Pattern MAY_BE_EMPTY = Pattern.compile(
            "(?i)/subscriptions/[^/]+/resourceGroups/[^/]+/providers/[^/]+/[^/]+|.*/virtualMachineScaleSets/[^/]+/publicIPAddresses");

    private final Map<UUID, Placement> placings = new ConcurrentHashMap<>();
    private final Set<String> tokens = ConcurrentHashMap.newKeySet();

    @Override
    public String provider() {
        return "azure";
    }

    /** It has no room for {@code [Networking]}, which goes into a file of its own. */
    @Override
    public String conf() {
        return """
                {
                  "resourceManagerEndpoint": "%s",
                  "tenantId": "%s",
                  "aadClientId": "%s",
                  "aadClientSecret": "%s",
                  "subscriptionId": "%s",
                  "resourceGroup": "%s",
                  "vnetResourceGroup": "%s",
                  "vnetName": "fake-vnet",
                  "useInstanceMetadata": true
                }
                """.formatted(
                url(), TENANT, CLIENT, SECRET, ArmResources.SUBSCRIPTION, Placement.GROUP, ArmResources.NETWORK_GROUP);
    }

    @Override
    public Map<String, String> environment() {
        return Map.of("AZURE_POD_IDENTITY_AUTHORITY_HOST", url());
    }

    /** Adds a machine that is not a standalone VM of the configured group. */
    public Machine add(Machine machine, Placement placement) {
        placings.put(machine.uuid(), placement);
        return add(machine);
    }

    /** Refuses every token given out so far. */
    public void revokeTokens() {
        tokens.clear();
    }

    @Override
    public String providerId(Machine machine) {
        return resources(machine).providerId();
    }

    @Override
    public String nodeName(Machine machine) {
        return machine.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public Machine twinOf(Machine machine) {
        return machine.withUuid(Machine.stableUuid("twin", machine.uuid()));
    }

    @Override
    public Reply throttled() {
        return error(429, "TooManyRequests");
    }

    @Override
    public Reply forbidden() {
        return error(403, "AuthorizationFailed");
    }

    @Override
    public boolean isLogin(Request request) {
        return !request.path().startsWith("/subscriptions/");
    }

    @Override
    public boolean isLaterPage(Request request) {
        return !request.first("$skiptoken").isEmpty();
    }

    @Override
    protected Reply answer(Request request) {
        if (isLogin(request)) {
            return logIn(request);
        } else if (!tokens.contains(request.header("Authorization").replaceFirst("^Bearer ", ""))) {
            return error(401, "InvalidAuthenticationToken");
        } else if (request.first("api-version").isEmpty()) {
            return error(400, "MissingApiVersionParameter");
        } else if (!request.path().startsWith("/subscriptions/" + ArmResources.SUBSCRIPTION + "/")) {
            return error(404, "SubscriptionNotFound");
        }
        String path = URI.create(request.path()).getPath();
        boolean withView = request.first("$expand").equals("instanceView");
        Map<String, ArmResources.Entry> listed = new LinkedHashMap<>();
        for (ArmResources.Entry entry : entries()) {
            if (entry.id().equalsIgnoreCase(path)) {
                return Reply.json(200, entry.body().apply(withView)).listing(1);
            } else if (entry.list().equalsIgnoreCase(path)) {
                listed.put(entry.id(), entry);
            }
        }
        if (listed.isEmpty() && !MAY_BE_EMPTY.matcher(path).matches()) {
            return error(404, "ResourceNotFound");
        }
        return withView && !path.contains("/virtualMachineScaleSets/")
                ? error(400, "BadRequest")
                : page(request, List.copyOf(listed.values()), withView);
    }

    private Iterable<ArmResources.Entry> entries() {
        return Iterables.concat(
                List.of(ArmResources.virtualNetwork(machines())),
                Iterables.concat(Iterables.transform(
                        machines(), machine -> resources(machine).entries())));
    }

    private ArmResources resources(Machine machine) {
        return new ArmResources(machine, placings.getOrDefault(machine.uuid(), Placement.STANDALONE));
    }

    private Reply page(Request request, List<ArmResources.Entry> all, boolean withView) {
        int start = isLaterPage(request) ? Integer.parseInt(request.first("$skiptoken")) : 0;
        int size = Math.min(LARGEST_PAGE, pageSize());
        List<Map<String, Object>> page = all.stream()
                .skip(start)
                .limit(size)
                .map(entry -> entry.body().apply(withView))
                .toList();
        String next =
                url() + request.target().replaceFirst("&\\$skiptoken=[0-9]+", "") + "&$skiptoken=" + (start + size);
        return Reply.json(
                        200,
                        start + size < all.size() ? Map.of("value", page, "nextLink", next) : Map.of("value", page))
                .listing(page.size());
    }

    /** Any assertion will do, be it a certificate's or a workload identity's. */
    private Reply logIn(Request request) {
        if (request.path().equals("/metadata/endpoints")) {
            Map<String, Object> login = Map.of("loginEndpoint", url() + "/", "audiences", List.of(AUDIENCE));
            return Reply.json(
                    200,
                    List.of(Map.of(
                            "name", "AzureStackCloud", "resourceManager", url() + "/", "authentication", login)));
        }
        boolean isVm = request.path().equals("/metadata/identity/oauth2/token")
                && request.header("Metadata").equals("true")
                && request.first("resource").equals(AUDIENCE);
        boolean isApp = request.path().equals("/" + TENANT + "/oauth2/v2.0/token")
                && request.first("client_id").equals(CLIENT)
                && request.first("scope").contains(AUDIENCE + "/.default")
                && (request.first("client_secret").equals(SECRET)
                        || !request.first("client_assertion").isEmpty());
        if (!isVm && !isApp) {
            return Reply.json(
                    401, Map.of("error", "invalid_client", "error_description", "AADSTS7000215: " + request.body()));
        }
        String token = SECRET + UUID.randomUUID();
        tokens.add(token);
        String expiry = String.valueOf(Instant.now().getEpochSecond() + 3599);
        return Reply.json(
                200, Map.of("token_type", "Bearer", "access_token", token, "expires_in", 3599, "expires_on", expiry));
    }

    private static Reply error(int status, String code) {
        return Reply.json(status, Map.of("error", Map.of("code", code, "message", "See the code.")));
    }
}
