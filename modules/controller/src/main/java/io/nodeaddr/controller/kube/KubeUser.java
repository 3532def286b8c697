package io.nodeaddr.controller.kube;

import static com.google.common.base.Strings.isNullOrEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Suppliers;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.TextFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import okhttp3.Credentials;
import okhttp3.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A user of a kubeconfig, or a pod's service account.
 *
 * @param file the file that defines the user, beside which relative paths start
 */
record KubeUser(String name, AuthInfo info, Path file) {
    static final KubeUser ANONYMOUS = new KubeUser("", new AuthInfo(), Path.of(""));

    private static final Duration INLINE_TOKEN_TTL = Duration.ofSeconds(30);
    private static final Duration PLUGIN_TIMEOUT = Duration.ofMinutes(1);
    private static final Escaper HEADER_NAME = new PercentEscaper("!#$&'*+-.^_`|~", false);

    /** Picks the way to log in, in kubectl's order of precedence. */
    Login login(KubeConfig config) {
        if (!isNullOrEmpty(info.getTokenFile())) {
            Path tokenFile = file.resolveSibling(info.getTokenFile());
            if (isNullOrEmpty(info.getToken()) || Files.exists(tokenFile)) {
                // The kubelet rotates this token, so it is read for each request.
                return () -> withToken(TextFile.decode(tokenFile.toString(), TextFile.read(tokenFile))
                        .strip());
            }
        }
        if (!isNullOrEmpty(info.getToken())) {
            Supplier<AuthInfo> latest = Suppliers.memoizeWithExpiration(this::reread, INLINE_TOKEN_TTL);
            return () -> withToken(requireNonNullElse(latest.get().getToken(), info.getToken()));
        }
        if (!isNullOrEmpty(info.getUsername())) {
            String basic = Credentials.basic(info.getUsername(), requireNonNullElse(info.getPassword(), ""), UTF_8);
            return () -> withAuthorization(basic);
        }
        if (info.getExec() != null && !hasCertificate()) {
            return new ExecPlugin(config, PLUGIN_TIMEOUT);
        }
        if (info.getAuthProvider() != null && info.getAuthProvider().getConfig() != null) {
            return new AuthProviderLogin(config);
        }
        return () -> withAuthorization("");
    }

    boolean hasCertificate() {
        return !isNullOrEmpty(info.getClientCertificate()) || !isNullOrEmpty(info.getClientCertificateData());
    }

    /** The token, together with the user's client certificate as it is on disk now. */
    Credential withToken(String token) {
        return withAuthorization(Credential.bearer(token));
    }

    /** The user as the file has it now, since a kubeconfig that is mounted from a Secret may get a newer token. */
    AuthInfo reread() {
        if (!Files.isRegularFile(file)) {
            return info; // a pipe cannot be read twice
        }
        try {
            return new KubeconfigFiles(List.of(file)).user(name).orElse(this).info();
        } catch (UserFacingException halfWritten) {
            return info;
        }
    }

    /** The headers for {@code as}, {@code as-uid}, {@code as-groups} and {@code as-user-extra}. */
    Headers impersonation() {
        Headers.Builder headers = new Headers.Builder();
        impersonate(headers, "User", info.getAs());
        impersonate(headers, "Uid", info.getAsUid());
        requireNonNullElse(info.getAsGroups(), List.<String>of())
                .forEach(group -> impersonate(headers, "Group", group));
        requireNonNullElse(info.getAsUserExtra(), Map.<String, List<String>>of())
                .forEach((key, values) ->
                        values.forEach(value -> impersonate(headers, "Extra-" + HEADER_NAME.escape(key), value)));
        return headers.build();
    }

    /** The fields hold secrets. */
    @Override
    public String toString() {
        return "the user " + name;
    }

    private Credential withAuthorization(String authorization) {
        return new Credential(
                authorization,
                KubeConfig.readPem(info.getClientCertificateData(), resolve(info.getClientCertificate())),
                KubeConfig.readPem(info.getClientKeyData(), resolve(info.getClientKey())));
    }

    private @Nullable String resolve(@Nullable String path) {
        return path == null || path.isEmpty() ? null : file.resolveSibling(path).toString();
    }

    private static void impersonate(Headers.Builder headers, String name, @Nullable String value) {
        if (value == null || value.isEmpty()) {
            return;
        }
        if (CharMatcher.javaIsoControl().matchesAnyOf(value)) {
            throw new UserFacingException(
                    "the user that the kubeconfig impersonates has a control character. Remove it.");
        }
        headers.addUnsafeNonAscii("Impersonate-" + name, value);
    }
}
