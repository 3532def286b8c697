package io.nodeaddr.app.config;

import io.nodeaddr.core.Text;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name the cloud and its file. An empty value means unset, as in a CCM. */
public final class CloudOptions {
    private static final String NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
    private static final String DNS_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    private static final Pattern LABEL =
            Pattern.compile("((?=[^/]{1,253}/)%s(\\.%1$s)*/)?%s=(%2$s)?".formatted(DNS_LABEL, NAME));

    @Option(
            names = "--cloud-provider",
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "Use one of ${COMPLETION-CANDIDATES}. By default, the keys of cloud.conf decide.")
    String provider = "";

    @Option(
            names = "--cloud-config",
            paramLabel = "FILE",
            description = "Read the cloud.conf of the cloud-controller-manager (CCM), or a hosts file, from this file.")
    Path file = Path.of("");

    @Option(
            names = "--networking-config",
            paramLabel = "FILE",
            description = "Read [Networking] from this file. Its keys replace those in cloud.conf.")
    Path networking = Path.of("");

    @Option(
            names = "--node-labels",
            paramLabel = "KEY=VALUE",
            split = ",",
            description = "Add these labels to each new Node.")
    List<String> nodeLabels = new ArrayList<>();

    private String nameTag = "";

    /** Has the cloud report the value of this tag, in each configuration that is read from now on. */
    public void useNameTag(String key) {
        nameTag = key;
    }

    /** The files that these flags name. */
    public List<Path> files() {
        return Stream.of(file, networking)
                .filter(path -> !path.toString().isEmpty())
                .toList();
    }

    public Optional<Path> file() {
        return Optional.of(file).filter(path -> !path.toString().isEmpty());
    }

    public @Nullable String provider() {
        return provider.isEmpty() ? null : provider;
    }

    public Configuration read(Environment environment) {
        int largest = provider.isEmpty()
                ? TextFile.LARGEST
                : Configuration.named(provider).largestFile();
        return read(file().map(path -> ConfFile.open(path.toString(), environment.read(path, largest))), environment);
    }

    /** For a cloud.conf that came from elsewhere than a file. */
    public Configuration read(Optional<ConfFile> cloudConf, Environment environment) {
        Optional<ConfFile> own = Optional.of(networking)
                .filter(path -> !path.toString().isEmpty())
                .map(path -> ConfFile.parse(path.toString(), environment.read(path)));
        return Configuration.read(provider(), cloudConf, own, environment)
                .withNodeLabels(labels())
                .withNameTag(nameTag);
    }

    /** One invalid label would make the API server refuse the write that removes the taint. */
    private Map<String, String> labels() {
        Map<String, String> labels = new HashMap<>();
        for (String label : nodeLabels) {
            if (LABEL.matcher(label).matches()) {
                labels.put(label.substring(0, label.indexOf('=')), label.substring(label.indexOf('=') + 1));
            } else if (!label.isEmpty()) {
                throw new UserFacingException(
                        "--node-labels cannot have %s. Use valid Kubernetes labels, as in example.com/site=east,tier=edge."
                                .formatted(Text.quote(label)));
            }
        }
        return Map.copyOf(labels);
    }

    /** The values of --cloud-provider, for help and completion. */
    public static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Configuration.providerNames().iterator();
        }
    }
}
