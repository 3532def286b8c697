package io.nodeaddr.controller.kube;

import static com.google.common.base.Strings.isNullOrEmpty;
import static com.google.common.base.Strings.nullToEmpty;

import com.google.common.collect.Iterables;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.Config;
import io.fabric8.kubernetes.api.model.Context;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.Environment;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.nodes.Tag;

/** Kubeconfig files, merged as kubectl merges them: the first file that has a name defines it. */
final class KubeconfigFiles {
    private final Map<String, Context> contexts = new LinkedHashMap<>();
    private final Map<String, Cluster> clusters = new HashMap<>();
    private final Map<String, KubeUser> users = new HashMap<>();
    private String currentContext = "";

    KubeconfigFiles(List<Path> files) {
        files.forEach(file -> add(parse(file), file.toAbsolutePath()));
    }

    /** The cluster and user of the named context, or else of the current one. */
    KubeConfig select(@Nullable String wanted, Environment environment) {
        String name = wanted == null ? currentContext : wanted;
        List<String> names = List.copyOf(contexts.keySet());
        if (name.isEmpty()) {
            throw new UserFacingException(
                    "the kubeconfig has no current context. Give --context with one of: " + Text.list(names) + ".");
        }
        Context context = contexts.get(name);
        if (context == null) {
            throw new UserFacingException("the kubeconfig has no context %s. It has: %s.%s"
                    .formatted(Text.quote(name), Text.list(names), Spelling.suggestion(name, names)));
        }
        Cluster cluster = clusters.get(nullToEmpty(context.getCluster()));
        if (cluster == null || isNullOrEmpty(cluster.getServer())) {
            throw new UserFacingException(
                    "the kubeconfig's context %s names no cluster that has a server. Check it with kubectl config view."
                            .formatted(Text.quote(name)));
        }
        KubeUser user = user(nullToEmpty(context.getUser())).orElse(KubeUser.ANONYMOUS);
        KubeConfig config = new KubeConfig(cluster, user, environment);
        if (!cluster.getServer().contains("://")) {
            boolean tls =
                    config.hasCa() || user.hasCertificate() || Boolean.TRUE.equals(cluster.getInsecureSkipTlsVerify());
            cluster.setServer((tls ? "https://" : "http://") + cluster.getServer());
        }
        return config;
    }

    Optional<KubeUser> user(String name) {
        return Optional.ofNullable(users.get(name));
    }

    private void add(Config config, Path file) {
        if (currentContext.isEmpty()) {
            currentContext = nullToEmpty(config.getCurrentContext());
        }
        for (NamedContext named : orEmpty(config.getContexts())) {
            contexts.putIfAbsent(nullToEmpty(named.getName()), named.getContext());
        }
        for (NamedCluster named : orEmpty(config.getClusters())) {
            Cluster cluster = named.getCluster();
            if (cluster != null && !isNullOrEmpty(cluster.getCertificateAuthority())) {
                cluster.setCertificateAuthority(
                        file.resolveSibling(cluster.getCertificateAuthority()).toString());
            }
            clusters.putIfAbsent(nullToEmpty(named.getName()), cluster);
        }
        for (NamedAuthInfo named : orEmpty(config.getUsers())) {
            if (named.getUser() != null) {
                String name = nullToEmpty(named.getName());
                users.putIfAbsent(name, new KubeUser(name, named.getUser(), file));
            }
        }
    }

    /** Reads YAML 1.1, as kubectl does. fabric8's parser knows no {@code yes}, merge key or empty file. */
    private static Config parse(Path file) {
        if (!Files.exists(file) || Files.isDirectory(file)) {
            throw new UserFacingException(file + ": no such kubeconfig file. Check --kubeconfig and KUBECONFIG.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            Object document = Iterables.getFirst(new Yaml(new DatesAsText()).loadAll(in), null);
            return document == null ? new Config() : new WatchEventReader().convertValue(document, Config.class);
        } catch (IOException | RuntimeException e) {
            // The parser's message quotes the file, which holds credentials.
            throw new UserFacingException(
                    file + ": this is not a readable kubeconfig. Check it with kubectl config view.");
        }
    }

    private static <T> List<T> orEmpty(@Nullable List<T> section) {
        return section == null
                ? List.of()
                : section.stream().filter(Objects::nonNull).toList();
    }

    private static final class DatesAsText extends SafeConstructor {
        DatesAsText() {
            super(new LoaderOptions());
            loadingConfig.setCodePointLimit(16 << 20);
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
        }
    }
}
