package io.nodeaddr.openstack;

import com.fasterxml.jackson.annotation.JsonRootName;
import com.fasterxml.jackson.annotation.JsonValue;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.auth.Tokens;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.Request;
import io.nodeaddr.core.Text;
import io.nodeaddr.openstack.Connector.HttpError;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.openstack4j.api.OSClient.OSClientV3;
import org.openstack4j.core.transport.Config;
import org.openstack4j.model.identity.v3.Project;
import org.openstack4j.model.identity.v3.Token;
import org.openstack4j.model.identity.v3.User;
import org.openstack4j.openstack.OSFactory;
import org.openstack4j.openstack.common.Auth;
import org.openstack4j.openstack.identity.v3.domain.KeystoneAuth;
import org.openstack4j.openstack.internal.OSAuthenticator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs in, and adds the token to each call of {@link Nova} and {@link Neutron}. */
final class Keystone implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Keystone.class);

    private static final Tokens.Timings TIMINGS = new Tokens.Timings(
            life -> life.dividedBy(5).multipliedBy(4), Duration.ofSeconds(15), Duration.ofMinutes(15));

    private final Connection connection;
    private final CloudCalls calls;
    private final Http http;
    private final Tokens<Session> sessions;
    private volatile List<String> warnings = List.of();

    Keystone(Connection connection, CloudCalls calls, InstantSource clock) {
        this.connection = connection;
        this.calls = calls;
        this.http = new Http(connection.transport());
        this.sessions = new Tokens<>(
                () -> calls.call(Operation.LOG_IN.metric(), Set.of("token"), () -> issued(authenticate())),
                TIMINGS,
                clock,
                http.background());
    }

    /** Logs in if needed, and describes the login. */
    String logIn() {
        return sessions.get().toString();
    }

    /** Problems in the settings that the last login revealed. */
    List<String> warnings() {
        return warnings;
    }

    Catalog catalog() {
        return sessions.get().catalog();
    }

    /** The request checks its own reply, so that one of the wrong shape counts as a failed call. */
    <T> T call(Operation operation, Collection<String> resources, Supplier<T> request) {
        return sessions.authorized(session -> calls.call(operation.metric(), resources, () -> {
            // OpenStack4j keeps its client in a thread-local, and this binds it to the calling thread.
            OSFactory.clientFromToken(
                    session.token(), route(operation, session.catalog().urlOf(operation.service())));
            try {
                return request.get();
            } catch (HttpError error) {
                throw operation.refused(error.reply);
            }
        }));
    }

    @Override
    public void close() {
        http.close();
    }

    private Token authenticate() {
        String url = connection.keystone();
        try {
            return ((OSClientV3) OSAuthenticator.invoke(
                            new Login(connection.login()), url, null, route(Operation.LOG_IN, url), null))
                    .getToken();
        } catch (HttpError error) {
            throw error.reply.status() == 401 || error.reply.status() == 403
                    ? error.reply.failure(
                            "the login was refused by Keystone. Check %s, the domains, and that the user has a role on the project."
                                    .formatted(connection.login().title()))
                    : Operation.LOG_IN.refused(error.reply);
        }
    }

    private Tokens.Issued<Session> issued(Token token) {
        if (!Request.fitsHeader(token.getId())) {
            throw Operation.LOG_IN.malformed("X-Subject-Token");
        }
        // Both times are Keystone's, so a skewed clock here does no harm.
        Instant expires =
                Operation.LOG_IN.required("expires_at", token.getExpires()).toInstant();
        Instant issued = token.getIssuedAt() == null
                ? Instant.now()
                : token.getIssuedAt().toInstant();
        Catalog catalog = Catalog.of(token, connection);
        warnOfGuessedRegion(catalog);
        return new Tokens.Issued<>(new Session(token, catalog), Duration.between(issued, expires));
    }

    /** Logs the warning once, not with each new token. */
    private void warnOfGuessedRegion(Catalog catalog) {
        List<String> found = catalog.isRegionGuessed()
                ? List.of("Servers are looked for only in %s. Set region in [Global].".formatted(catalog.region()))
                : List.of();
        if (!found.equals(warnings)) {
            found.forEach(warning -> log.warn("{}", warning));
        }
        warnings = found;
    }

    private Config route(Operation operation, String endpoint) {
        return Config.newConfig().withEndpointURLResolver(new Connector.Route(http, operation, endpoint));
    }

    private record Session(Token token, Catalog catalog) {
        /** Leaves the token's ID out, since it is a secret. */
        @Override
        public String toString() {
            String user =
                    Optional.ofNullable(token.getUser()).map(User::getName).orElse("");
            String project = Optional.ofNullable(token.getProject())
                    .map(Project::getName)
                    .orElse("");
            return "user %s in project %s%s"
                    .formatted(
                            Text.quote(user),
                            Text.quote(project),
                            catalog.region().isEmpty() ? "" : ", " + catalog.region());
        }
    }

    /** OpenStack4j's own builder has neither application credentials nor trusts. */
    @JsonRootName("auth")
    private static final class Login extends KeystoneAuth {
        private final KeystoneLogin settings;

        Login(KeystoneLogin settings) {
            super(Auth.Type.CREDENTIALS);
            this.settings = settings;
        }

        @JsonValue
        public Map<String, Object> body() {
            return settings.body();
        }
    }
}
