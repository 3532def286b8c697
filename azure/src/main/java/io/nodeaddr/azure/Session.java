package io.nodeaddr.azure;

import static com.google.common.base.Strings.nullToEmpty;

import com.azure.core.credential.AccessToken;
import com.azure.core.http.HttpPipeline;
import com.azure.core.http.rest.PagedIterable;
import com.azure.core.http.rest.PagedResponse;
import com.azure.core.http.rest.Response;
import com.azure.core.util.Context;
import com.azure.resourcemanager.compute.fluent.ComputeManagementClient;
import com.azure.resourcemanager.compute.implementation.ComputeManagementClientBuilder;
import com.azure.resourcemanager.network.fluent.NetworkManagementClient;
import com.azure.resourcemanager.network.implementation.NetworkManagementClientBuilder;
import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.auth.OAuth;
import io.nodeaddr.cloud.auth.Tokens;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.http.Request;
import io.nodeaddr.cloud.lookup.Pages;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** The SDK's clients. Each of their requests gets a token, and goes through {@link CloudCalls}. */
final class Session {
    static final String SERVICE = "Azure Resource Manager";

    private static final Tokens.Timings TIMINGS = OAuth.renewedBeforeTheEnd(Duration.ofMinutes(4));

    private final Login login;
    private final Tokens<AccessToken> tokens;
    private final Supplier<ComputeManagementClient> compute;
    private final Function<String, NetworkManagementClient> newNetwork;
    private final Map<String, NetworkManagementClient> networks = new ConcurrentHashMap<>();

    Session(
            String subscription,
            CloudChoice cloud,
            Credential credential,
            Http http,
            CloudCalls calls,
            InstantSource clock) {
        this.login = new Login(cloud, credential, http, calls);
        Supplier<Endpoints> endpoints = Suppliers.memoize(login::endpoints);
        Supplier<HttpPipeline> pipeline =
                () -> new SdkHttp(SERVICE, endpoints.get().resourceManager(), this::exchange).pipeline();
        this.tokens = new Tokens<>(() -> login.token(endpoints.get()), TIMINGS, clock, http.background());
        this.compute = Suppliers.memoize(() -> new ComputeManagementClientBuilder()
                .pipeline(pipeline.get())
                .endpoint(endpoints.get().resourceManager())
                .subscriptionId(subscription)
                .buildClient());
        this.newNetwork = owner -> new NetworkManagementClientBuilder()
                .pipeline(pipeline.get())
                .endpoint(endpoints.get().resourceManager())
                .subscriptionId(owner)
                .buildClient();
    }

    ComputeManagementClient compute() {
        return compute.get();
    }

    /** A network resource may be in another subscription than the VMs. */
    NetworkManagementClient network(ListScope scope) {
        return networks.computeIfAbsent(scope.subscription(), newNetwork);
    }

    /** Empty only if Resource Manager itself says that the resource does not exist. */
    <M, T extends ArmResource> Optional<T> get(
            ResourceType type, ResourceId ref, Function<M, T> convert, Function<Context, Response<M>> request) {
        try {
            return Optional.of(call(type, ref.scope(), ref.toString(), false, context -> {
                T found = convert.apply(request.apply(context).getValue());
                if (!found.ref().equals(ref)) {
                    throw type.malformed();
                }
                return found;
            }));
        } catch (CloudException e) {
            if (e.kind() == Kind.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Reads the page that the link leads to, or the first if the link is empty. */
    <M, T> Pages.Page<T> page(
            ResourceType type,
            ListScope scope,
            String link,
            Function<M, T> convert,
            Function<Context, PagedIterable<M>> request) {
        return call(type, scope, scope.toString(), true, context -> {
            PagedIterable<M> list = request.apply(context);
            PagedResponse<M> page = (link.isEmpty() ? list.iterableByPage() : list.iterableByPage(link))
                    .iterator()
                    .next();
            return new Pages.Page<>(
                    page.getValue().stream().map(convert).toList(), nullToEmpty(page.getContinuationToken()));
        });
    }

    private <T> T call(
            ResourceType type, ListScope scope, String subject, boolean isList, Function<Context, T> request) {
        String operation = (isList ? "list_" : "get_") + Ascii.toLowerCase(type.name());
        return tokens.authorized(token -> login.calls().call(operation, List.of(subject), () -> {
            try {
                return request.apply(new Context(CallContext.class, new CallContext(type, scope, isList, token)));
            } catch (CloudException e) {
                throw e;
            } catch (RuntimeException e) {
                throw type.malformed(); // the SDK's message may quote the reply
            }
        }));
    }

    private Reply exchange(Request request, Context context) {
        CallContext call = (CallContext) context.getData(CallContext.class).orElseThrow();
        Map<String, String> headers = Map.of(
                "Accept",
                "application/json",
                "Authorization",
                "Bearer " + call.token().getToken());
        Reply reply = login.http()
                .send(Request.get(SERVICE, login.cloud().isStack() ? forStack(request.url()) : request.url(), headers));
        if (!reply.isSuccess()) {
            throw call.type().failure(reply, call.scope());
        }
        if (call.isList() && !Json.isPage(reply)) {
            throw call.type().malformed();
        }
        return reply;
    }

    /** The versions of the profile 2020-09-01-hybrid. The calls for a scale set's networking are older still. */
    private static URI forStack(URI url) {
        String version = url.getPath().contains("/Microsoft.Network/") ? "2018-11-01" : "2020-06-01";
        return URI.create(url.toString().replaceFirst("(?<=[?&]api-version=)202[-0-9]+", version));
    }

    /** What a request is for. It travels through the SDK in the call's context. */
    private record CallContext(ResourceType type, ListScope scope, boolean isList, AccessToken token) {}
}
