package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.api.model.AuthProviderConfig;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.okhttp.OkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.OpenIDConnectionUtils;
import io.nodeaddr.cloud.http.SystemRoots;
import io.nodeaddr.core.UserFacingException;
import java.util.Base64;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import nl.altindag.ssl.util.CertificateUtils;

/** A kubeconfig's {@code auth-provider}. fabric8 refreshes an expired OIDC token, and saves it as kubectl does. */
final class AuthProviderLogin implements Login {
    private final KubeConfig config;
    private final KubeUser user;
    private String token;
    private boolean refused;

    AuthProviderLogin(KubeConfig config) {
        this.config = config;
        user = config.user();
        token = tokenOf(user.info().getAuthProvider());
    }

    @Override
    public synchronized Credential credential() {
        if (refused) {
            refused = false;
            token = refresh();
        }
        return user.withToken(token);
    }

    @Override
    public synchronized void invalidate(Credential credential) {
        refused |= credential.authorization().equals(Credential.bearer(token));
    }

    /** Reads the kubeconfig again first, since kubectl may have refreshed the token already. */
    private String refresh() {
        AuthProviderConfig provider = user.reread().getAuthProvider();
        if (provider == null || provider.getConfig() == null) {
            return token;
        }
        Config oidc = fabric8Config(provider);
        if (!"oidc".equalsIgnoreCase(provider.getName()) || !OpenIDConnectionUtils.idTokenExpired(oidc)) {
            return tokenOf(provider);
        }
        HttpClient.Factory http = new OkHttpClientFactory(); // without the cluster's credentials
        try {
            return Strings.nullToEmpty(
                    OpenIDConnectionUtils.resolveOIDCTokenFromAuthConfig(oidc, provider.getConfig(), http.newBuilder())
                            .orTimeout(30, TimeUnit.SECONDS)
                            .join());
        } catch (RuntimeException e) {
            throw new UserFacingException("the kubeconfig's OIDC token cannot be refreshed (%s). Check it with kubectl."
                    .formatted(ApiErrors.rootCause(e)));
        }
    }

    /** Tells fabric8 where to save the new token, and which CAs to trust if the provider names none. */
    private Config fabric8Config(AuthProviderConfig provider) {
        NamedContext context = new NamedContext(new Context(), "");
        context.getContext().setUser(user.name());
        context.setAdditionalProperty(
                "KUBERNETES_CONFIG_AUTH_INFO_FILE_KEY", user.file().toFile());
        String roots = config.hasCa()
                ? config.readCa()
                : SystemRoots.read(config.environment()).stream()
                        .map(CertificateUtils::convertToPem)
                        .collect(Collectors.joining("\n"));
        Config oidc = Config.empty();
        oidc.setAuthProvider(provider);
        oidc.setCurrentContext(context);
        oidc.setCaCertData(Base64.getEncoder().encodeToString(roots.getBytes(UTF_8)));
        return oidc;
    }

    private static String tokenOf(AuthProviderConfig provider) {
        String accessToken = Strings.nullToEmpty(provider.getConfig().get("access-token"));
        return accessToken.isEmpty() ? Strings.nullToEmpty(provider.getConfig().get("id-token")) : accessToken;
    }
}
