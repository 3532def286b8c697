package io.nodeaddr.app.config;

import io.nodeaddr.app.terminal.Program;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.controller.kube.KubeApi;
import io.nodeaddr.controller.kube.KubeReader;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.Origin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a read-only command finds its cloud.conf and its cluster. The cluster is reached only if it is needed. */
public final class InputOptions {
    private static final Pattern SECRET = Pattern.compile("([a-z0-9-]+)/([a-z0-9][a-z0-9.-]*)(?::([-._a-zA-Z0-9]+))?");
    private static final List<String> USUAL_KEYS = List.of(
            "cloud.conf",
            "cloud-config",
            "cloudprovider.conf",
            "cloud-provider.conf",
            "gce.conf",
            "azure.json",
            "control-plane-azure.json",
            "vsphere.conf",
            "config");

    @Mixin
    public CloudOptions cloud = new CloudOptions();

    @Option(
            names = "--cloud-config-secret",
            paramLabel = "NAMESPACE/NAME[:KEY]",
            description = "Read cloud.conf from this Secret. Its other keys stand in for files that cloud.conf names.")
    @Nullable
    String secret;

    @Option(
            names = "--cloud-file",
            paramLabel = "PATH=FILE",
            description = "Where cloud.conf names PATH, read this local file or Secret key. You can repeat it.")
    Map<Path, String> suppliedFiles = new HashMap<>();

    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    private @Nullable KubeApi api;

    /** Reads the configuration alone. */
    Configuration configuration(Program program) {
        try {
            return read(program);
        } finally {
            disconnect();
        }
    }

    /** Opens the configuration, the cloud and the cluster, and closes them once the work is done. */
    public <T> T open(Program program, Function<Inputs, T> work) {
        try {
            Configuration configuration = read(program);
            try (Cloud client = configuration.connect(CloudCalls.unobserved())) {
                T result = work.apply(new Inputs(configuration, client, cluster(program)));
                client.warnings().forEach(program.terminal()::note);
                return result;
            }
        } finally {
            disconnect();
        }
    }

    /** Also prints the file's warnings. */
    private Configuration read(Program program) {
        Configuration configuration =
                secret == null ? fromFile(environment(program, Map.of())) : fromSecret(secret, program);
        configuration.file().warnings().forEach(warning -> program.terminal().note(warning.toString()));
        return configuration;
    }

    private KubeReader cluster(Program program) {
        if (api == null) {
            api = cluster.connect(program.variables());
        }
        return new KubeReader(api);
    }

    /** The CCM's own path is seldom on the machine where these commands run. */
    private Configuration fromFile(Environment environment) {
        cloud.file()
                .filter(path -> Files.notExists(path) && !environment.exists(path))
                .ifPresent(path -> {
                    throw new ConfException(
                            Origin.of(path.toString()),
                            "no such file. Check the path, or read cloud.conf from the cluster with --cloud-config-secret NAMESPACE/NAME.");
                });
        return cloud.read(environment);
    }

    private Configuration fromSecret(String reference, Program program) {
        Matcher parts = SECRET.matcher(reference);
        if (!parts.matches()) {
            throw new UserFacingException(
                    "--cloud-config-secret cannot be %s. Use NAMESPACE/NAME or NAMESPACE/NAME:KEY."
                            .formatted(Text.quote(reference)));
        }
        if (cloud.file().isPresent()) {
            throw new UserFacingException("both --cloud-config and --cloud-config-secret are given. Leave one out.");
        }
        String name = parts.group(1) + "/" + parts.group(2);
        Map<String, byte[]> data = cluster(program)
                .secret(parts.group(1), parts.group(2))
                .orElseThrow(() -> new UserFacingException(
                        "there is no Secret %s. The volumes of the CCM's pod show which one it reads."
                                .formatted(name)));
        String key = Optional.ofNullable(parts.group(3))
                .or(() -> USUAL_KEYS.stream().filter(data::containsKey).findFirst())
                .orElse(data.size() == 1 ? data.keySet().iterator().next() : "");
        byte[] bytes = data.get(key);
        if (bytes == null) {
            throw new UserFacingException("Secret %s has these keys: %s. Name the one with cloud.conf, as %s:KEY."
                    .formatted(name, Text.list(data.keySet()), name));
        }
        return cloud.read(Optional.of(ConfFile.open(name + "/" + key, bytes)), environment(program, data));
    }

    private Environment environment(Program program, Map<String, byte[]> secretData) {
        Map<String, byte[]> standIns = new HashMap<>(secretData);
        suppliedFiles.forEach((path, file) -> standIns.put(
                path.toAbsolutePath().toString(),
                Objects.requireNonNullElseGet(secretData.get(file), () -> TextFile.read(Path.of(file)))));
        return new Environment(program.variables(), standIns);
    }

    private void disconnect() {
        if (api != null) {
            api.close();
        }
    }

    public record Inputs(Configuration configuration, Cloud cloud, KubeReader cluster) {}
}
