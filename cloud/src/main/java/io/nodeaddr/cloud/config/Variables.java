package io.nodeaddr.cloud.config;

import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.http.Pem;
import io.nodeaddr.cloud.http.Proxies;
import io.nodeaddr.cloud.http.ProxyUrl;
import io.nodeaddr.cloud.http.SystemRoots;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.EffectiveSetting;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads environment variables as settings, so that {@code config check} lists those in use. */
public record Variables(ConfFile file, Environment environment) {
    private static final String SECTION = "environment";

    public Optional<Setting<String>> plain(String name) {
        Optional<Setting<String>> found = find(name);
        found.ifPresent(setting -> file.note(new EffectiveSetting(SECTION, name, setting.value(), setting.origin())));
        return found;
    }

    public Optional<Setting<String>> secret(String name) {
        Optional<Setting<String>> found = find(name);
        found.ifPresent(setting -> file.note(EffectiveSetting.secret(SECTION, name, setting.origin())));
        return found;
    }

    /** Those in the file that the variable names. Empty if it is unset. */
    public Optional<List<Certificate>> certificates(String name) {
        return plain(name).map(path -> Pem.read(name, path, environment).certificates());
    }

    /** For a cloud whose settings name no CA. */
    public List<Certificate> systemRoots() {
        plain(SystemRoots.DIRECTORIES);
        plain(SystemRoots.FILE)
                .filter(path ->
                        SystemRoots.inBundle(Path.of(path.value()), environment).isEmpty())
                .ifPresent(path -> file.warn(
                        path.origin(),
                        "no PEM certificate can be read from %s, so it adds no CA. Check the path and the file."
                                .formatted(Text.quote(path.value()))));
        return SystemRoots.read(environment);
    }

    /** For a cloud with a metadata server. Plain HTTP goes direct, so that its tokens never pass through a proxy. */
    public Proxies httpsProxy() {
        Proxies proxies = Proxies.read(name -> switch (name.toUpperCase(Locale.ROOT)) {
            case "HTTP_PROXY" -> Optional.empty();
            case Proxies.EXEMPTIONS -> plain(name).map(Setting::value);
            default -> secret(name).map(Setting::value);
        });
        try {
            proxies.to(URI.create("https://cloud.invalid"));
            return proxies;
        } catch (CloudException e) {
            throw new ConfException(
                    Origin.of("HTTPS_PROXY"), "this proxy cannot be used. Use the form %s.".formatted(ProxyUrl.FORM));
        }
    }

    /** Stripped, since a Secret that was made from a file often ends in a line break. */
    private Optional<Setting<String>> find(String name) {
        return environment
                .variable(name)
                .map(String::strip)
                .filter(value -> !value.isEmpty())
                .map(value -> new Setting<>(value, Origin.of("$" + name)));
    }
}
