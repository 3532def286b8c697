package io.nodeaddr.internal.kit;

import io.nodeaddr.core.cloud.CloudException;
import io.nodeaddr.core.cloud.Proxies;
import io.nodeaddr.core.conf.ConfException;
import io.nodeaddr.core.conf.ConfFile;
import io.nodeaddr.core.conf.Environment;
import io.nodeaddr.core.conf.Origin;
import io.nodeaddr.core.conf.Setting;
import io.nodeaddr.core.conf.Understood;
import java.net.URI;
import java.security.cert.Certificate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import nl.altindag.ssl.util.CertificateUtils;

/** Reads environment variables as settings, so that {@code config check} lists those in use. */
public record Variables(ConfFile file, Environment environment) {
    public static final String CA_FILE = "SSL_CERT_FILE";

    private static final String SECTION = "environment";

    public Optional<Setting<String>> plain(String name) {
        Optional<Setting<String>> found = find(name);
        found.ifPresent(setting -> file.note(new Understood(SECTION, name, setting.value(), setting.origin())));
        return found;
    }

    public Optional<Setting<String>> secret(String name) {
        Optional<Setting<String>> found = find(name);
        found.ifPresent(setting -> file.note(Understood.secret(SECTION, name, setting.origin())));
        return found;
    }

    /** Those in the file that the variable names. None if it is unset. */
    public List<Certificate> certificates(String name) {
        return plain(name)
                .map(path -> Pem.read(name, path, environment).certificates())
                .orElse(List.of());
    }

    /** For {@link Tls#roots}. Go trusts those of {@code SSL_CERT_FILE} beside the system's, and not in their place. */
    public List<Certificate> systemRoots() {
        List<Certificate> added = certificates(CA_FILE);
        return added.isEmpty()
                ? added
                : Stream.concat(added.stream(), CertificateUtils.getJdkTrustedCertificates().stream())
                        .toList();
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
                    Origin.of("HTTPS_PROXY"),
                    "this proxy cannot be used. Use the form http://[USER:PASSWORD@]HOST:PORT.");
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
