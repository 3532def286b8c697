package io.nodeaddr.openstack;

import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The values of {@code [Global]}, merged with clouds.yaml in upstream's order. */
final class GlobalSettings {
    private final Map<GlobalKey, Setting<String>> values = new EnumMap<>(GlobalKey.class);
    private final ConfFile file;
    private Origin loginOrigin;

    private GlobalSettings(ConfFile file, Origin loginOrigin) {
        this.file = file;
        this.loginOrigin = loginOrigin;
    }

    static GlobalSettings read(ConfFile file, Environment environment) {
        Section global = file.section(GlobalKey.SECTION);
        GlobalSettings settings = new GlobalSettings(file, global.origin());
        for (GlobalKey key : GlobalKey.values()) {
            (key.isHidden() ? global.secret(key.toString()) : global.string(key.toString()))
                    .ifPresent(value -> settings.values.put(key, value));
        }
        for (String ending : List.of("id", "name", "domain-id", "domain-name")) {
            global.warnIfPresent("project-" + ending, "Write it as tenant-" + ending + ".");
        }
        for (String key : List.of("region-name", "os-region")) {
            global.warnIfPresent(key, "Write it as region.");
        }
        for (String key : List.of("interface", "endpoint-type")) {
            global.warnIfPresent(key, "Write it as os-endpoint-type.");
        }
        global.warnIfPresent("cacert", "Write it as ca-file.");
        global.warnIfPresent("insecure", "Write it as tls-insecure.");
        settings.addCloudsYaml(global, environment);
        return settings;
    }

    private void addCloudsYaml(Section global, Environment environment) {
        Optional<Setting<Boolean>> useClouds = global.bool("use-clouds").filter(Setting::value);
        Optional<Setting<String>> path = global.string("clouds-file");
        Optional<Setting<String>> cloud = global.string("cloud");
        if (useClouds.isEmpty()) {
            path.ifPresent(unused -> file.warn(unused.origin(), "clouds-file has no effect. Add use-clouds = true."));
        }
        Optional<Origin> asked = useClouds.map(Setting::origin).or(() -> cloud.map(Setting::origin));
        if (asked.isEmpty()) {
            return;
        }
        CloudsYaml yaml = CloudsYaml.read(file, environment, asked.get(), useClouds.flatMap(on -> path), cloud);
        loginOrigin = yaml.origin();
        for (GlobalKey key : GlobalKey.values()) {
            if (cloud.isPresent() && key.isCredential()) {
                replace(key, yaml.get(key));
            } else if (useClouds.isPresent() && !values.containsKey(key)) {
                yaml.get(key).ifPresent(value -> values.put(key, value));
            }
        }
        if (!values.containsKey(GlobalKey.DOMAIN_ID) && !values.containsKey(GlobalKey.DOMAIN_NAME)) {
            yaml.get("auth.default_domain", false).ifPresent(value -> values.put(GlobalKey.DOMAIN_ID, value));
        }
    }

    private void replace(GlobalKey key, Optional<Setting<String>> fromYaml) {
        Setting<String> own = values.remove(key);
        fromYaml.ifPresent(value -> values.put(key, value));
        if (own != null && !own.value().equals(text(key))) {
            file.warn(
                    own.origin(),
                    "%s has no effect: with the cloud key set, the whole login comes from clouds.yaml. Remove one of the two."
                            .formatted(key));
        }
    }

    Optional<Setting<String>> get(GlobalKey key) {
        return Optional.ofNullable(values.get(key));
    }

    /** Empty if unset. */
    String text(GlobalKey key) {
        return get(key).map(Setting::value).orElse("");
    }

    boolean has(GlobalKey key) {
        return values.containsKey(key);
    }

    void warn(GlobalKey key, String message) {
        file.warn(originOf(key), message);
    }

    ConfException error(GlobalKey key, String message) {
        return new ConfException(originOf(key), message);
    }

    /** A key that is missing belongs in the clouds.yaml entry if there is one, or else in {@code [Global]}. */
    private Origin originOf(GlobalKey key) {
        return get(key).map(Setting::origin).orElse(loginOrigin);
    }
}
