package io.nodeaddr.openstack;

import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.http.Proxies;
import io.nodeaddr.cloud.http.Transport;
import io.nodeaddr.cloud.http.Urls;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Setting;
import java.time.Duration;
import java.util.Locale;

/**
 * Where and how to log in, and which of the catalog's endpoints to use.
 *
 * @param keystone the v3 root, without a final slash
 * @param region empty for the first in the catalog
 */
record Connection(String keystone, KeystoneLogin login, String region, EndpointType endpointType, Transport transport) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    static Connection read(ConfFile file, Environment environment) {
        GlobalSettings settings = GlobalSettings.read(file, environment);
        return new Connection(
                keystone(settings),
                new KeystoneLogin(settings),
                settings.text(GlobalKey.REGION),
                settings.get(GlobalKey.ENDPOINT_TYPE)
                        .map(word -> Section.choose(GlobalKey.ENDPOINT_TYPE.toString(), word, EndpointType.class))
                        .orElse(EndpointType.PUBLIC),
                new Transport(
                        timeout(file.section("Metadata")),
                        TlsSettings.read(settings, new Variables(file, environment)),
                        Proxies.read(environment::variable),
                        "Check the service, or raise request-timeout in [Metadata].",
                        "Set ca-file to the cloud's CA bundle."));
    }

    private static String keystone(GlobalSettings settings) {
        Setting<String> url = settings.get(GlobalKey.AUTH_URL)
                .orElseThrow(() -> settings.error(
                        GlobalKey.AUTH_URL,
                        "auth-url is missing. Set it to Keystone's URL, such as https://keystone.example:5000/v3."));
        if (url.value().contains("@")) {
            throw settings.error(
                    GlobalKey.AUTH_URL, "auth-url holds a user or password. Move them to username and password.");
        }
        return Urls.base(url.value())
                .map(base -> base.replaceFirst("(?<!/)/v[23](\\.[0-9]+)?(/auth)?(/tokens)?$", "") + "/v3")
                .orElseThrow(
                        () -> Section.invalid("auth-url", url, "Use a URL such as https://keystone.example:5000/v3."));
    }

    private static Duration timeout(Section metadata) {
        metadata.ignore("search-order");
        return metadata.duration("request-timeout")
                .map(Setting::value)
                .filter(timeout -> timeout.compareTo(Duration.ZERO) > 0)
                .orElse(DEFAULT_TIMEOUT);
    }

    enum EndpointType {
        PUBLIC,
        INTERNAL,
        ADMIN;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
