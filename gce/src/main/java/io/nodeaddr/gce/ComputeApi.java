package io.nodeaddr.gce;

import static com.google.common.base.Strings.emptyToNull;
import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Objects.requireNonNullElse;

import com.google.api.client.json.JsonFactory;
import com.google.api.client.json.gson.GsonFactory;
import com.google.api.services.compute.Compute;
import com.google.api.services.compute.ComputeRequest;
import com.google.api.services.compute.model.Instance;
import com.google.api.services.compute.model.InstanceAggregatedList;
import com.google.api.services.compute.model.Network;
import com.google.api.services.compute.model.NetworkList;
import com.google.api.services.compute.model.ZoneList;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.auth.OAuth;
import io.nodeaddr.cloud.auth.Tokens;
import io.nodeaddr.cloud.lookup.Pages;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The calls to Compute Engine. Each returns a well-formed reply, or throws. */
final class ComputeApi {
    /** The most that the API allows. */
    static final long FULL_PAGE = 500;

    /** Metadata cannot be asked for by key, and can be half a MiB for one instance. */
    private static final long PAGE_WITH_METADATA = 100;

    // Leaves out disks and metadata, which are most of an instance and often hold secrets.
    private static final String INSTANCE_FIELDS = "name,zone,machineType,hostname,networkInterfaces";
    private static final String TAG_FIELDS = ",labels,metadata/items";
    private static final String LIST_FIELDS =
            "kind,nextPageToken,unreachables,warning/code,items/*/warning/code,items/*/instances(%s)";
    private static final JsonFactory JSON = GsonFactory.getDefaultInstance();

    /** The margin of Google's own libraries. */
    private static final Tokens.Timings TIMINGS = OAuth.renewedBeforeTheEnd(Duration.ofSeconds(225));

    private final Compute compute;
    private final Tokens<Token> tokens;
    private final CloudCalls calls;
    private final String nameTag;
    private final String instanceFields;

    ComputeApi(String endpoint, CredentialSource credentials, MetadataServer vm, String nameTag) {
        this.nameTag = nameTag;
        this.instanceFields = nameTag.isEmpty() ? INSTANCE_FIELDS : INSTANCE_FIELDS + TAG_FIELDS;
        Supplier<Token> login = loginWith(credentials, vm);
        this.compute = new Compute.Builder(new GoogleTransport(vm.http(), Operation.SERVER), JSON, null)
                .setRootUrl(endpoint)
                .setServicePath("")
                .setApplicationName("nodeaddr")
                .build();
        this.tokens = new Tokens<>(
                () -> login.get().issued(vm.clock()),
                TIMINGS,
                vm.clock(),
                vm.http().background());
        this.calls = vm.calls();
    }

    /** The key of the label or metadata item that holds a name. Without one, no reply has labels or metadata. */
    String nameTag() {
        return nameTag;
    }

    /** Empty only if Compute Engine itself says that this very instance does not exist. */
    Optional<Instance> instance(String project, InstanceRef ref) {
        Predicate<Instance> isRequested = found -> ref.name().equals(found.getName())
                && ref.zone().equals(Names.lastSegment(nullToEmpty(found.getZone())));
        return call(Operation.GET_INSTANCE, project, List.of(ref.toString()), token -> {
            try {
                var request = compute.instances().get(project, ref.zone(), ref.name());
                return Optional.of(read(request, instanceFields, token, isRequested));
            } catch (HttpError error) {
                if (error.status() == 404
                        && error.reason().equals("notFound")
                        && error.explanation().contains("/instances/" + ref.name() + "'")) {
                    return Optional.empty();
                }
                throw error;
            }
        });
    }

    /**
     * Lists the instances of all zones, for as long as {@code wantsMore} asks for the next page.
     *
     * @param names each fits {@link Names#INSTANCE}. None means every instance
     */
    UnreachableZones instances(String project, List<String> names, long pageSize, Predicate<List<Listed>> wantsMore) {
        String filter = names.isEmpty() ? null : "name eq \"(" + String.join("|", names) + ")\"";
        Predicate<InstanceAggregatedList> isList = page -> "compute#instanceAggregatedList".equals(page.getKind())
                || (page.getItems() != null && !page.getItems().isEmpty());
        long maxResults = nameTag.isEmpty() ? pageSize : Math.min(pageSize, PAGE_WITH_METADATA);
        UnreachableZones unreachable = new UnreachableZones();
        Function<String, Pages.Page<Listed>> fetch = cursor -> {
            InstanceAggregatedList page = call(Operation.LIST_INSTANCES, project, names, token -> {
                var request = compute.instances().aggregatedList(project).setReturnPartialSuccess(true);
                request.setFilter(filter).setMaxResults(maxResults).setPageToken(emptyToNull(cursor));
                return read(request, LIST_FIELDS.formatted(instanceFields), token, isList);
            });
            return new Pages.Page<>(unreachable.readPage(page), nullToEmpty(page.getNextPageToken()));
        };
        Pages.read(Operation.LIST_INSTANCES.permission(), fetch, wantsMore);
        return unreachable;
    }

    List<Network> networks(String project) {
        return Pages.all(Operation.LIST_NETWORKS.permission(), cursor -> {
            NetworkList page = call(Operation.LIST_NETWORKS, project, List.of(), token -> {
                var request = compute.networks().list(project).setPageToken(emptyToNull(cursor));
                String fields = "kind,nextPageToken,items(selfLink,subnetworks)";
                return read(request, fields, token, reply -> "compute#networkList".equals(reply.getKind()));
            });
            return new Pages.Page<>(
                    requireNonNullElse(page.getItems(), List.of()), nullToEmpty(page.getNextPageToken()));
        });
    }

    /** The names of all zones. A list with a warning could lack one, and is refused. */
    List<String> zones(String project) {
        return Pages.all(Operation.LIST_ZONES.permission(), cursor -> {
            ZoneList page = call(Operation.LIST_ZONES, project, List.of(), token -> {
                var request = compute.zones().list(project).setPageToken(emptyToNull(cursor));
                String fields = "nextPageToken,warning/code,items(name)";
                return read(request, fields, token, reply -> reply.getItems() != null && reply.getWarning() == null);
            });
            List<String> names = page.getItems().stream()
                    .map(zone -> nullToEmpty(zone.getName()))
                    .toList();
            return new Pages.Page<>(names, nullToEmpty(page.getNextPageToken()));
        });
    }

    private static Supplier<Token> loginWith(CredentialSource credentials, MetadataServer vm) {
        if (credentials instanceof CredentialSource.KeyFile key) {
            return new KeyFileTokens(key, vm.http(), vm.calls());
        }
        return credentials instanceof CredentialSource.TokenUrl service ? new TokenService(service, vm) : vm::token;
    }

    private <T> T call(Operation operation, String project, List<String> resources, Attempt<T> attempt) {
        return tokens.authorized(token -> calls.call(operation.metricName(), resources, () -> {
            try {
                return attempt.with(token);
            } catch (HttpError error) {
                throw operation.explain(error, project);
            } catch (IOException | IllegalArgumentException e) {
                // The second is how Google's parser reports a value of the wrong type.
                throw operation.malformed();
            }
        }));
    }

    private static <T> T read(ComputeRequest<T> request, String fields, Token token, Predicate<T> isValid)
            throws IOException {
        request.setFields(fields).setPrettyPrint(false).getRequestHeaders().setAuthorization(token.authorization());
        String body = request.executeUnparsed().parseAsString();
        T reply = Json.isWholeObject(body) ? JSON.fromString(body, request.getResponseClass()) : null;
        if (reply == null || !isValid.test(reply)) {
            throw new IOException("not the promised JSON object");
        }
        return reply;
    }

    /** An instance, with its zone and name. */
    record Listed(InstanceRef ref, Instance instance) {}

    private interface Attempt<T> {
        T with(Token token) throws IOException;
    }
}
