package io.nodeaddr.controller.kube;

import static com.google.common.base.Strings.isNullOrEmpty;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.Cluster;
import io.nodeaddr.cloud.http.Proxies;
import io.nodeaddr.cloud.http.ProxyUrl;
import io.nodeaddr.cloud.http.Urls;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.TextFile;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The API server to talk to, and the user to log in as.
 *
 * <p>fabric8's {@code Config.autoConfigure} differs too much from kubectl to find these. It ignores {@code tokenFile},
 * takes the current context for an unknown one, runs plugins through a shell, and lets an environment variable turn TLS
 * verification off.
 */
public record KubeConfig(Cluster cluster, KubeUser user, Environment environment) {
    private static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    /**
     * Looks where kubectl does: the flag, then KUBECONFIG, then ~/.kube/config, then the pod's service account.
     *
     * @param master replaces only the server's address, for a cluster whose ClusterIP does not work yet
     */
    public static KubeConfig find(
            @Nullable Path kubeconfig, @Nullable String context, @Nullable String master, Environment environment) {
        List<Path> files = kubeconfig != null ? List.of(kubeconfig) : defaultFiles(environment);
        KubeConfig config;
        if (!files.isEmpty()) {
            config = new KubeconfigFiles(files).select(context, environment);
        } else if (context != null) {
            throw new UserFacingException("--context needs a kubeconfig. Give --kubeconfig, or set KUBECONFIG.");
        } else if (Files.exists(SERVICE_ACCOUNT.resolve("token"))) {
            config = ofServiceAccount(SERVICE_ACCOUNT, environment);
        } else {
            config = new KubeConfig(new Cluster(), KubeUser.ANONYMOUS, environment);
        }
        if (master != null) {
            config.cluster.setServer(master.contains("://") ? master : "https://" + master);
        }
        checkServer(config.cluster.getServer());
        return config;
    }

    static KubeConfig ofServiceAccount(Path folder, Environment environment) {
        Cluster cluster = new Cluster();
        cluster.setCertificateAuthority(folder.resolve("ca.crt").toString());
        String port = environment.variable("KUBERNETES_SERVICE_PORT").orElse("443");
        environment
                .variable("KUBERNETES_SERVICE_HOST")
                .map(host -> host.contains(":") ? "[" + host + "]" : host)
                .ifPresent(host -> cluster.setServer("https://" + host + ":" + port));
        AuthInfo user = new AuthInfo();
        user.setTokenFile("token");
        return new KubeConfig(cluster, new KubeUser("", user, folder.resolve("token")), environment);
    }

    /** Without a final slash, and without any login in the URL, so that it can be printed. */
    String server() {
        return withoutLogin(cluster.getServer()).replaceAll("/+$", "");
    }

    /** The kubeconfig's proxy-url, or else HTTPS_PROXY. */
    Optional<ProxyUrl> proxy() {
        if (isNullOrEmpty(cluster.getProxyUrl())) {
            return server().startsWith("https")
                    ? Proxies.read(environment::variable).to(URI.create(server()))
                    : Optional.empty();
        }
        return Optional.of(ProxyUrl.parse(cluster.getProxyUrl())
                .orElseThrow(() -> new UserFacingException(
                        "the kubeconfig's proxy-url is not an http, https or socks5 URL. Correct it.")));
    }

    boolean hasCa() {
        return !isNullOrEmpty(cluster.getCertificateAuthorityData())
                || !isNullOrEmpty(cluster.getCertificateAuthority());
    }

    /** PEM text, which is empty if the cluster names no CA. */
    String readCa() {
        return readPem(cluster.getCertificateAuthorityData(), cluster.getCertificateAuthority());
    }

    /** The text of a field that ends in {@code -data}, or else of the file. Empty if neither is given. */
    static String readPem(@Nullable String data, @Nullable String file) {
        if (data == null || data.isEmpty()) {
            return file == null || file.isEmpty() ? "" : new String(TextFile.read(Path.of(file)), UTF_8);
        }
        try {
            return data.contains("-----")
                    ? data
                    : new String(Base64.getMimeDecoder().decode(data), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new UserFacingException("a certificate or key in the kubeconfig is not base64. Copy it again.");
        }
    }

    /** The fields may hold secrets. */
    @Override
    public String toString() {
        return "a kubeconfig";
    }

    private static List<Path> defaultFiles(Environment environment) {
        Optional<String> variable = environment.variable("KUBECONFIG");
        if (variable.isEmpty()) {
            return environment.variable("HOME").stream()
                    .map(home -> Path.of(home, ".kube", "config"))
                    .filter(Files::exists)
                    .toList();
        }
        List<Path> named = Splitter.on(File.pathSeparator)
                .omitEmptyStrings()
                .splitToStream(variable.get())
                .map(Path::of)
                .toList();
        List<Path> existing = named.stream().filter(Files::exists).toList();
        // If none exists, reading them fails. That is better than going on to another cluster.
        return existing.isEmpty() ? named : existing;
    }

    private static void checkServer(@Nullable String server) {
        if (server == null) {
            throw new UserFacingException(
                    "no cluster is configured. Give --kubeconfig, set KUBECONFIG, or run in a pod with a service account.");
        }
        if (!server.matches("(?is)https?://.*")) {
            throw new UserFacingException(
                    "the API server's address starts with neither https:// nor http://. Check --master and the kubeconfig.");
        }
        if (Urls.web(withoutLogin(server)).isEmpty()) {
            throw new UserFacingException("the API server's address is not a URL. Check --master and the kubeconfig.");
        }
    }

    private static String withoutLogin(String url) {
        return url.strip().replaceFirst("//[^/]*@", "//");
    }
}
