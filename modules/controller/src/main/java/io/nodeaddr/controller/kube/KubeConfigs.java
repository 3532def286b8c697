package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.fabric8.kubernetes.client.Config;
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
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the cluster as kubectl does: the flag, then KUBECONFIG, then ~/.kube/config, then the pod's service account. */
public final class KubeConfigs {
    private static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    /** fabric8 has no "unset": it would fall back to kubernetes.default.svc. */
    private static final String NO_SERVER = "https://unset.invalid/";

    private KubeConfigs() {}

    /** {@code master} replaces only the server's address, for a cluster whose ClusterIP does not work yet. */
    public static Config find(
            @Nullable Path kubeconfig, @Nullable String context, @Nullable String master, Environment environment) {
        List<Path> files = kubeconfig != null ? List.of(kubeconfig) : defaultFiles(environment);
        Config config = Config.empty();
        config.setMasterUrl(NO_SERVER);
        if (!files.isEmpty()) {
            new KubeconfigFiles(files).applyTo(config, context);
        } else if (context != null) {
            throw new UserFacingException("--context needs a kubeconfig. Give --kubeconfig, or set KUBECONFIG.");
        } else if (Files.exists(SERVICE_ACCOUNT.resolve("token"))) {
            useServiceAccount(config, SERVICE_ACCOUNT, environment);
        }
        if (master != null) {
            config.setMasterUrl(withScheme(master, "https"));
        }
        if (NO_SERVER.equals(config.getMasterUrl())) {
            throw new UserFacingException(
                    "no cluster is configured. Give --kubeconfig, set KUBECONFIG, or run in a pod with a service account.");
        }
        useProxy(config, serverOf(config), environment);
        ServerTrust.useSystemRootsIfNoCa(config, environment);
        return config;
    }

    private static List<Path> defaultFiles(Environment environment) {
        List<Path> candidates = environment
                .variable("KUBECONFIG")
                .map(list -> Splitter.on(File.pathSeparator)
                        .omitEmptyStrings()
                        .splitToStream(list)
                        .map(Path::of)
                        .toList())
                .orElseGet(() -> environment.variable("HOME").stream()
                        .map(home -> Path.of(home, ".kube", "config"))
                        .toList());
        List<Path> existing = candidates.stream().filter(Files::exists).toList();
        // A KUBECONFIG that names nothing is a mistake, and must not fall through to another cluster.
        return existing.isEmpty() && environment.variable("KUBECONFIG").isPresent() ? candidates : existing;
    }

    /**
     * Not {@code Config.autoConfigure}, which obeys variables that kubectl does not know: KUBERNETES_TRUST_CERTIFICATES
     * turns verification off, and a NO_PROXY with {@code *.example} is an error.
     */
    static void useServiceAccount(Config config, Path folder, Environment environment) {
        environment
                .variable("KUBERNETES_SERVICE_HOST")
                .ifPresent(host -> config.setMasterUrl("https://%s:%s"
                        .formatted(
                                host.contains(":") ? "[" + host + "]" : host,
                                environment.variable("KUBERNETES_SERVICE_PORT").orElse("443"))));
        config.setCaCertFile(folder.resolve("ca.crt").toString());
        useTokenFile(config, folder.resolve("token"));
    }

    /** The kubelet rotates the token, so it is read for each request. */
    static void useTokenFile(Config config, Path file) {
        config.setOauthTokenProvider(() -> new String(TextFile.read(file), UTF_8).strip());
    }

    /** fabric8 would take any other scheme for the name of a host, and dial that to see whether it speaks TLS. */
    static String withScheme(String server, String ifNone) {
        String url = server.contains("://") ? server : ifNone + "://" + server;
        if (!url.matches("(?is)https?://.*")) {
            throw new UserFacingException(
                    "the API server's address starts with neither https:// nor http://. Check --master and the kubeconfig.");
        }
        return url;
    }

    /** {@link Urls#web} takes no login, which a kubeconfig's server may have. */
    private static URI serverOf(Config config) {
        return Urls.web(config.getMasterUrl().replaceFirst("//[^/]*@", "//"))
                .orElseThrow(() -> new UserFacingException(
                        "the API server's address is not a URL. Check --master and the kubeconfig."));
    }

    /** As kubectl does, unless the kubeconfig has a proxy-url. */
    private static void useProxy(Config config, URI server, Environment environment) {
        if (config.getHttpsProxy() == null && "https".equals(server.getScheme())) {
            Proxies.read(environment::variable).to(server).map(ProxyUrl::text).ifPresent(config::setHttpsProxy);
        }
    }
}
