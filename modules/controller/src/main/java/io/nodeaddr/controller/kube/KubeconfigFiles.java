package io.nodeaddr.controller.kube;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kubeconfig files, of which one context counts. As in kubectl, the first file that has a name defines it. */
final class KubeconfigFiles {
    private static final Duration TOKEN_LIFE = Duration.ofSeconds(30);
    private static final Duration PLUGIN_PATIENCE = Duration.ofMinutes(1);

    private final List<io.fabric8.kubernetes.api.model.Config> files;

    KubeconfigFiles(List<Path> paths) {
        files = paths.stream().map(KubeconfigYaml::read).toList();
    }

    /** Fills in the context's cluster and user. fabric8 does the plain part, and the rest is what it gets wrong. */
    void applyTo(Config config, @Nullable String wanted) {
        NamedContext context = context(wanted);
        Cluster cluster = all(file -> file.getClusters())
                .filter(each ->
                        Objects.equals(each.getName(), context.getContext().getCluster()))
                .map(NamedCluster::getCluster)
                .filter(each -> each != null && !Strings.isNullOrEmpty(each.getServer()))
                .findFirst()
                .orElseThrow(() -> new UserFacingException(
                        "the kubeconfig's context %s names no cluster that has a server. Check it with kubectl config view."
                                .formatted(Text.quote(context.getName()))));
        AuthInfo user = user(context.getContext().getUser()).orElseGet(AuthInfo::new);
        ExecConfig plugin = user.getExec();
        user.setExec(null); // or fabric8 would run it
        cluster.setServer(KubeConfigs.withScheme(cluster.getServer(), usesTls(cluster, user) ? "https" : "http"));
        KubeConfigUtils.merge(config, context.getName(), files.toArray(io.fabric8.kubernetes.api.model.Config[]::new));

        config.setHttpProxy(Strings.emptyToNull(cluster.getProxyUrl()));
        config.setHttpsProxy(Strings.emptyToNull(cluster.getProxyUrl()));
        Impersonation.of(user).addTo(config);
        if (config.getFileWithAuthInfo() != null) {
            useLogin(config, user, plugin, cluster);
        }
    }

    private static void useLogin(Config config, AuthInfo user, @Nullable ExecConfig plugin, Cluster cluster) {
        Path file = config.getFileWithAuthInfo().toPath().toAbsolutePath();
        boolean hasToken = anySet(user.getToken());
        // fabric8 passes over tokenFile, which is how Gardener gives a CCM its credentials.
        if (anySet(user.getTokenFile()) && (!hasToken || Files.exists(file.resolveSibling(user.getTokenFile())))) {
            KubeConfigs.useTokenFile(config, file.resolveSibling(user.getTokenFile()));
        } else if (hasToken) {
            String name = config.getCurrentContext().getContext().getUser();
            config.setOauthTokenProvider(Suppliers.memoizeWithExpiration(
                    () -> tokenNow(file, name).orElse(user.getToken()), TOKEN_LIFE)::get);
        } else if (plugin != null
                && !anySet(user.getUsername(), user.getClientCertificate(), user.getClientCertificateData())) {
            config.setOauthTokenProvider(new ExecPlugin(plugin, file, cluster, config, PLUGIN_PATIENCE));
        }
    }

    /** A kubeconfig that is mounted from a Secret may get a newer token. A pipe cannot be read again. */
    private static Optional<String> tokenNow(Path file, String user) {
        try {
            return Files.isRegularFile(file)
                    ? new KubeconfigFiles(List.of(file)).user(user).map(AuthInfo::getToken)
                    : Optional.empty();
        } catch (UserFacingException halfWritten) {
            return Optional.empty();
        }
    }

    private Optional<AuthInfo> user(@Nullable String name) {
        return all(file -> file.getUsers())
                .filter(each -> Objects.equals(each.getName(), name))
                .map(NamedAuthInfo::getUser)
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** fabric8 would pass over a name that it does not find, and so reach another cluster. */
    private NamedContext context(@Nullable String wanted) {
        List<NamedContext> contexts = all(file -> file.getContexts())
                .filter(each -> each.getContext() != null)
                .toList();
        List<String> names = contexts.stream()
                .map(each -> Strings.nullToEmpty(each.getName()))
                .toList();
        String name = Stream.concat(Stream.of(wanted), files.stream().map(file -> file.getCurrentContext()))
                .filter(KubeconfigFiles::anySet)
                .findFirst()
                .orElseThrow(() ->
                        new UserFacingException("the kubeconfig has no current context. Give --context with one of: "
                                + Text.list(names) + "."));
        if (!names.contains(name)) {
            throw new UserFacingException("the kubeconfig has no context %s. It has: %s.%s"
                    .formatted(Text.quote(name), Text.list(names), Spelling.suggestion(name, names)));
        }
        return contexts.get(names.indexOf(name));
    }

    private <T> Stream<T> all(Function<io.fabric8.kubernetes.api.model.Config, @Nullable List<T>> section) {
        return files.stream().map(section).filter(Objects::nonNull).flatMap(List::stream);
    }

    private static boolean usesTls(Cluster cluster, AuthInfo user) {
        return Boolean.TRUE.equals(cluster.getInsecureSkipTlsVerify())
                || anySet(
                        cluster.getCertificateAuthority(),
                        cluster.getCertificateAuthorityData(),
                        user.getClientCertificate(),
                        user.getClientCertificateData());
    }

    private static boolean anySet(@Nullable String... values) {
        return !Stream.of(values).allMatch(Strings::isNullOrEmpty);
    }
}
