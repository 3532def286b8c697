package io.nodeaddr.vsphere;

import io.nodeaddr.cloud.http.Pem;
import io.nodeaddr.cloud.http.Proxies;
import io.nodeaddr.cloud.http.Tls;
import io.nodeaddr.cloud.http.Transport;
import io.nodeaddr.cloud.http.Urls;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * All that is needed to reach one vCenter.
 *
 * @param url without a path
 * @param datacenters each a name, an inventory path or a reference. None means all
 */
record Connection(
        String server,
        String url,
        Login login,
        List<String> datacenters,
        Setting<List<IpFamily>> families,
        Transport transport) {
    private static final Pattern THUMBPRINT = Pattern.compile("\\p{XDigit}{40}|\\p{XDigit}{64}");

    static Connection read(
            Inherited keys,
            Logins logins,
            Environment environment,
            Supplier<List<Certificate>> systemRoots,
            Duration timeout) {
        keys.own().ignore("soap-roundtrip-count");
        keys.global().ignore("soap-roundtrip-count");
        Setting<String> server = keys.own()
                .text("server")
                .orElseThrow(() -> new ConfException(
                        keys.own().origin(), "this vCenter has no server. Give its host name or address."));
        return new Connection(
                server.value(),
                url(server, keys.text("port")),
                logins.of(server, keys),
                datacenters(keys),
                families(keys),
                new Transport(
                        timeout,
                        tls(keys, environment, systemRoots),
                        Proxies.read(environment::variable),
                        "Set %s to vCenter's CA bundle, or thumbprint to that of its certificate."
                                .formatted(keys.own().spelling("ca-file"))));
    }

    private static String url(Setting<String> server, Optional<Setting<String>> port) {
        String host =
                server.value().contains(":") && IpAddress.parse(server.value()).isPresent()
                        ? "[" + server.value() + "]"
                        : server.value();
        if (Urls.web("https://" + host)
                .filter(url -> Urls.host(url).equals(host))
                .isEmpty()) {
            throw new ConfException(
                    server.origin(),
                    "server must be a host name or an address alone, without https://, user, port or path. Correct it.");
        }
        Setting<String> number =
                port.filter(given -> !given.value().equals("0")).orElse(server.with("443"));
        return Urls.base("https://" + host + ":" + number.value())
                .filter(url -> number.value().matches("[0-9]+"))
                .orElseThrow(() -> Section.invalid("port", number, "Use a number from 1 to 65535."));
    }

    /** The CCM joins a YAML list with commas and splits it again, so one item may hold several. */
    private static List<String> datacenters(Inherited keys) {
        return keys.items("datacenters").stream()
                .flatMap(item -> Keys.split(Optional.of(item), ',').stream())
                .map(Setting::value)
                .toList();
    }

    private static Setting<List<IpFamily>> families(Inherited keys) {
        String key = keys.own().spelling("ip-family");
        List<Setting<String>> words = keys.items("ip-family");
        return words.isEmpty()
                ? new Setting<>(List.of(IpFamily.IPV4), Origin.of("the default of " + key))
                : words.get(0)
                        .with(words.stream()
                                .map(word -> Section.choose(key, word, IpFamily.class))
                                .distinct()
                                .toList());
    }

    private static Tls tls(Inherited keys, Environment environment, Supplier<List<Certificate>> systemRoots) {
        boolean insecure = keys.flag("insecure-flag");
        List<Certificate> roots = Keys.split(keys.text("ca-file"), ':').stream()
                .flatMap(path -> Pem.read(keys.own().spelling("ca-file"), path, environment).certificates().stream())
                .toList();
        Optional<String> thumbprint = keys.text("thumbprint")
                .filter(unused -> !insecure)
                .map(given -> Optional.of(given.value().replace(":", ""))
                        .filter(THUMBPRINT.asMatchPredicate())
                        .orElseThrow(() -> Section.invalid(
                                "thumbprint",
                                given,
                                "Use the SHA-1 or SHA-256 of vCenter's certificate, as in AB:CD:...")));
        return new Tls(roots.isEmpty() ? systemRoots.get() : roots, Optional.empty(), insecure, thumbprint);
    }

    record Login(String user, String password) {
        @Override
        public String toString() {
            return "a login";
        }
    }
}
