package io.nodeaddr.openstack;

import io.nodeaddr.cloud.config.YamlMap;
import io.nodeaddr.cloud.config.YamlSettings;
import io.nodeaddr.core.Spelling;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One cloud's entry in clouds.yaml, merged with secure.yaml, which wins, and its profile in clouds-public.yaml. */
final class CloudsYaml {
    private static final String SECTION = "clouds.yaml";
    private static final Pattern CLOUD_CONF = Pattern.compile("(?im)^\\[global]");

    private final ConfFile conf;
    private final Origin origin;
    private final List<YamlMap> layers = new ArrayList<>();

    private CloudsYaml(ConfFile conf, Origin origin) {
        this.conf = conf;
        this.origin = origin;
    }

    /** @param asked the line of cloud.conf that asks for a clouds.yaml */
    static CloudsYaml read(
            ConfFile conf,
            Environment environment,
            Origin asked,
            Optional<Setting<String>> path,
            Optional<Setting<String>> cloud) {
        YamlMap clouds =
                readClouds(conf, environment, asked, path.or(() -> variable(environment, "OS_CLIENT_CONFIG_FILE")));
        if (clouds.keys().isEmpty()) {
            throw new ConfException(
                    clouds.origin(), "the file is empty, or lists no cloud. Check that its Secret has that key.");
        }
        Setting<String> name =
                cloud.or(() -> variable(environment, "OS_CLOUD")).orElseGet(() -> onlyEntry(clouds, asked));
        YamlMap entry = clouds.map(name.value())
                .orElseThrow(() -> new ConfException(
                        name.origin(),
                        "%s has no cloud %s. Name one of: %s.%s"
                                .formatted(
                                        Origin.of(clouds.origin().file()),
                                        Text.quote(name.value()),
                                        names(clouds),
                                        Spelling.suggestion(name.value(), clouds.keys()))));
        CloudsYaml yaml = new CloudsYaml(conf, entry.origin());
        overlay(environment, "secure", "clouds", name.value()).ifPresent(yaml.layers::add);
        yaml.layers.add(entry);
        yaml.find("profile").or(() -> yaml.find("cloud")).ifPresent(profile -> yaml.addProfile(environment, profile));
        yaml.warnOfUnusedKeys();
        return yaml;
    }

    private static YamlMap readClouds(
            ConfFile conf, Environment environment, Origin asked, Optional<Setting<String>> named) {
        Optional<Setting<String>> existing = named.filter(path -> environment.exists(Path.of(path.value())));
        Setting<String> path = existing.or(
                        () -> search(environment, "clouds").map(found -> new Setting<>(found.toString(), asked)))
                .orElseThrow(() -> named.map(absent -> new ConfException(
                                absent.origin(),
                                "%s does not exist. Check the path, and that its volume is mounted."
                                        .formatted(Text.quote(absent.value()))))
                        .orElseGet(() -> new ConfException(
                                asked,
                                "there is no clouds.yaml in the working directory, ~/.config/openstack or"
                                        + " /etc/openstack. Set use-clouds = true and clouds-file = its path.")));
        if (named.isPresent() && existing.isEmpty()) {
            conf.warn(
                    named.get().origin(),
                    "%s does not exist, so %s is read in its place. Check the path."
                            .formatted(Text.quote(named.get().value()), Text.quote(path.value())));
        }
        return parse(path.value(), environment.read(path), "clouds");
    }

    /** The mapping under the file's top key. It is empty if the file has only comments. */
    private static YamlMap parse(String file, byte[] bytes, String topKey) {
        String text = TextFile.decode(file, bytes);
        Origin start = new Origin(file, 1);
        if (CLOUD_CONF.matcher(text).find()) {
            throw new ConfException(start, "this is a cloud.conf, not YAML. Name the clouds.yaml that goes with it.");
        }
        YamlMap root = YamlMap.parse(file, text);
        if (text.lines().allMatch(line -> line.matches("\\s*(#.*|---\\s*)?"))) {
            return root;
        }
        return root.map(topKey)
                .orElseThrow(() -> new ConfException(
                        start,
                        "the file has no top-level \"%s:\" with entries. Check that it is the right file."
                                .formatted(topKey)));
    }

    private static Setting<String> onlyEntry(YamlMap clouds, Origin asked) {
        if (clouds.keys().size() != 1) {
            throw new ConfException(
                    asked,
                    "%s has %s. Choose one with cloud = NAME (it has: %s)."
                            .formatted(
                                    Origin.of(clouds.origin().file()),
                                    Text.count(clouds.keys().size(), "cloud"),
                                    names(clouds)));
        }
        return new Setting<>(clouds.keys().get(0), asked);
    }

    private static String names(YamlMap clouds) {
        return Text.list(clouds.keys().stream().map(Text::quote).toList());
    }

    private static Optional<Setting<String>> variable(Environment environment, String name) {
        return environment.variable(name).map(value -> new Setting<>(value, Origin.of(name)));
    }

    private static Optional<YamlMap> overlay(Environment environment, String stem, String topKey, String entry) {
        return search(environment, stem)
                .flatMap(path ->
                        parse(path.toString(), environment.read(path), topKey).map(entry));
    }

    private static Optional<Path> search(Environment environment, String stem) {
        List<Path> directories = new ArrayList<>(List.of(Path.of("")));
        environment.variable("HOME").ifPresent(home -> directories.add(Path.of(home, ".config", "openstack")));
        directories.add(Path.of("/etc/openstack"));
        return Stream.of(".yaml", ".yml")
                .flatMap(ending -> directories.stream().map(directory -> directory.resolve(stem + ending)))
                .filter(environment::exists)
                .findFirst();
    }

    private void addProfile(Environment environment, Setting<String> profile) {
        overlay(environment, "clouds-public", "public-clouds", profile.value())
                .ifPresentOrElse(
                        layers::add,
                        () -> conf.warn(
                                profile.origin(),
                                "profile %s has no effect: no clouds-public.yaml has it. Add it there, or remove this line."
                                        .formatted(Text.quote(profile.value()))));
    }

    private void warnOfUnusedKeys() {
        find("verify")
                .filter(verify -> verify.value().matches("(?i)false|no|off"))
                .ifPresent(verify -> conf.warn(
                        verify.origin(),
                        "verify has no effect, here or in the CCM. Set cacert, or tls-insecure = true in cloud.conf."));
        warnIfPresent("auth.trust_id", "trust_id has no effect, here or in the CCM. Set trust-id in cloud.conf.");
        warnIfPresent("regions", "regions has no effect, here or in the CCM. Set region_name to the cluster's region.");
        for (String key : List.of("region_name", "cacert", "cert", "key", "interface", "endpoint_type")) {
            warnIfPresent(
                    "auth." + key,
                    key + " has no effect under auth, here or in the CCM. Indent it as far as auth itself.");
        }
    }

    private void warnIfPresent(String path, String message) {
        layers.forEach(layer -> layer.placeOf(path).ifPresent(place -> conf.warn(place, message)));
    }

    /** Where the entry starts. */
    Origin origin() {
        return origin;
    }

    Optional<Setting<String>> get(GlobalKey key) {
        return key.yamlPaths().stream()
                .flatMap(path -> get(path, key.isHidden()).stream())
                .findFirst();
    }

    /** Also lists the value among the settings as understood. */
    Optional<Setting<String>> get(String path, boolean secret) {
        return layers.stream()
                .map(layer -> new YamlSettings(conf, SECTION, layer))
                .flatMap(layer -> (secret ? layer.secret(path) : layer.plain(path)).stream())
                .findFirst();
    }

    private Optional<Setting<String>> find(String path) {
        return layers.stream().flatMap(layer -> layer.text(path).stream()).findFirst();
    }
}
