package io.nodeaddr.azure;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.base.Strings.emptyToNull;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.http.HttpPipeline;
import com.azure.identity.AadCredentialBuilderBase;
import com.azure.identity.ClientAssertionCredentialBuilder;
import com.azure.identity.ClientCertificateCredentialBuilder;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.ManagedIdentityCredentialBuilder;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.MoreExecutors;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.cloud.auth.OAuth;
import io.nodeaddr.cloud.auth.Tokens;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Reply;
import io.nodeaddr.cloud.http.Request;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.Setting;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a cloud's endpoints, and trades the credentials for tokens there, through Azure Identity. */
record Login(CloudChoice cloud, Credential credential, Http http, CloudCalls calls) {
    private static final Pattern ERROR_NUMBER = Pattern.compile("AADSTS[0-9]{1,9}");

    Endpoints endpoints() {
        return cloud.endpoints(cloud.metadataUrl()
                .map(url -> calls.call("get_endpoints", () -> discover(url)))
                .orElse(Endpoints.NONE));
    }

    Tokens.Issued<AccessToken> token(Endpoints endpoints) {
        return calls.call("token", () -> {
            try {
                // Built anew each time, since its cache would return a refused token until that expires.
                AccessToken token = sdkCredential(endpoints)
                        .getTokenSync(new TokenRequestContext().addScopes(endpoints.audience() + "/.default"));
                checkState(Request.fitsHeader(token.getToken()));
                return new Tokens.Issued<>(token, token.getDurationUntilExpiration());
            } catch (RuntimeException e) {
                throw Iterables.getFirst(
                        Iterables.filter(Throwables.getCausalChain(e), CloudException.class),
                        new CloudException(
                                Kind.MALFORMED,
                                "the login with %s gave no token. Check the credentials, and any proxy on the way."
                                        .formatted(credential.title())));
            }
        });
    }

    private Endpoints discover(String metadataUrl) {
        Reply reply = http.send(Request.get(
                Session.SERVICE, URI.create(metadataUrl + "/metadata/endpoints?api-version=2019-05-01"), Map.of()));
        String fix = " Check cloud and resourceManagerEndpoint.";
        if (!reply.isSuccess()) {
            throw failure(metadataUrl + "/metadata/endpoints", reply, fix);
        }
        Supplier<CloudException> unusable = () -> new CloudException(
                Kind.MALFORMED,
                "%s/metadata/endpoints gives no HTTPS endpoints for cloud %s.%s"
                        .formatted(metadataUrl, Text.quote(cloud.name()), fix));
        if (!(Json.of(reply) instanceof List<?> entries)) {
            throw unusable.get();
        }
        for (Object entry : entries) {
            if (cloud.isCalled(Json.text(entry, "name"))) {
                return endpointsIn(entry, metadataUrl).orElseThrow(unusable);
            }
        }
        if (cloud.isBuiltIn()) {
            return Endpoints.NONE;
        }
        // A Stack's entry has a name of its own. A Stack that nothing describes must not log in to public Azure.
        return entries.stream()
                .flatMap(entry -> endpointsIn(entry, metadataUrl).stream())
                .filter(each -> each.resourceManager().equalsIgnoreCase(metadataUrl))
                .findFirst()
                .or(() -> Optional.of(cloud.written()).filter(written -> !written.equals(Endpoints.NONE)))
                .orElseThrow(unusable);
    }

    private static Optional<Endpoints> endpointsIn(Object entry, String metadataUrl) {
        return Endpoints.of(
                        Json.text(entry, "resourceManager").isEmpty()
                                ? metadataUrl
                                : Json.text(entry, "resourceManager"),
                        Json.text(entry, "authentication", "loginEndpoint"),
                        Json.text(entry, "authentication", "audiences"),
                        metadataUrl.startsWith("http:"))
                .filter(endpoints -> !endpoints.audience().isEmpty());
    }

    private TokenCredential sdkCredential(Endpoints endpoints) {
        if (credential instanceof Credential.Secret secret) {
            return of(new ClientSecretCredentialBuilder(), secret.app(), endpoints)
                    .clientSecret(secret.secret().value())
                    .build();
        } else if (credential instanceof Credential.ClientCertificate certificate) {
            return of(new ClientCertificateCredentialBuilder(), certificate.app(), endpoints)
                    .pfxCertificate(
                            new ByteArrayInputStream(certificate.pkcs12().value()))
                    .clientCertificatePassword(certificate.password().value())
                    .sendCertificateChain(true)
                    .build();
        } else if (credential instanceof Credential.Federated federated) {
            return of(new ClientAssertionCredentialBuilder(), federated.app(), endpoints)
                    .clientAssertion(() -> assertion(federated.tokenFile()))
                    .build();
        }
        Credential.Managed managed = (Credential.Managed) credential;
        var builder = new ManagedIdentityCredentialBuilder()
                .pipeline(to("the instance metadata service", managed.metadataService()))
                .executorService(MoreExecutors.newDirectExecutorService());
        return (managed.id().startsWith("/")
                        ? builder.resourceId(managed.id())
                        : builder.clientId(emptyToNull(managed.id())))
                .build();
    }

    private <B extends AadCredentialBuilderBase<B>> B of(B builder, Credential.App app, Endpoints endpoints) {
        return builder.tenantId(app.tenant())
                .clientId(app.clientId())
                .authorityHost(authorityOf(URI.create(endpoints.login())))
                .disableInstanceDiscovery()
                .executorService(MoreExecutors.newDirectExecutorService())
                .pipeline(to("Azure's login", endpoints.login()));
    }

    /** The library takes no other scheme, and no host with an underscore. The pipeline decides where a request goes. */
    private static String authorityOf(URI login) {
        return "https://" + login.getRawAuthority().replace('_', '-') + login.getRawPath();
    }

    private HttpPipeline to(String service, String server) {
        return new SdkHttp(service, server, (request, context) -> accepted(service, http.send(request))).pipeline();
    }

    private Reply accepted(String service, Reply reply) {
        if (reply.isSuccess()) {
            return reply;
        }
        Object body = Json.of(reply);
        String error = Json.text(body, "error");
        if (reply.status() == 429 || reply.status() >= 500 || !OAuth.isErrorCode(error)) {
            throw failure(service, reply, "");
        }
        Matcher number = ERROR_NUMBER.matcher(Json.text(body, "error_description"));
        throw reply.failure(
                Kind.UNAUTHORIZED,
                "%s refused %s (%s). Check the tenant and the identity, and that the credential has not expired."
                        .formatted(service, credential.title(), number.find() ? error + ", " + number.group() : error));
    }

    /** A 404 during the login must not be taken for a missing VM. */
    private static CloudException failure(String server, Reply reply, String fix) {
        return reply.failure(
                reply.status() == 404 ? Kind.MALFORMED : Kind.ofStatus(reply.status()),
                "%s failed with HTTP %d.%s".formatted(server, reply.status(), fix));
    }

    private static String assertion(Setting<String> path) {
        try {
            return new String(TextFile.read(Path.of(path.value())), UTF_8).strip();
        } catch (ConfException e) {
            throw new CloudException(Kind.REJECTED, path.origin() + ": " + e.getMessage());
        }
    }
}
