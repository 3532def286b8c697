package io.nodeaddr.cloudstack;

import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.http.Proxies;
import io.nodeaddr.cloud.http.SystemRoots;
import io.nodeaddr.cloud.http.Tls;
import io.nodeaddr.cloud.http.Transport;
import io.nodeaddr.cloud.http.Urls;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Section;
import io.nodeaddr.core.model.Setting;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** Where the API is, and how to sign for it. The keys stay in their settings, which never print a value. */
record Connection(URI url, Setting<String> apiKey, Setting<String> secretKey, Transport transport) {
    private static final String URL_FIX = "Give the API's whole URL, such as https://cloud.example.com/client/api.";
    private static final String KEY_FIX = "Copy it from the user's page in CloudStack.";

    static Connection read(ConfFile file, Section global, Environment environment, Duration timeout) {
        return new Connection(
                url(file, global.string("api-url").orElseThrow(() -> missing(global, "api-url", URL_FIX))),
                global.secret("api-key").orElseThrow(() -> missing(global, "api-key", KEY_FIX)),
                global.secret("secret-key").orElseThrow(() -> missing(global, "secret-key", KEY_FIX)),
                new Transport(
                        timeout, tls(file, global, environment), Proxies.read(environment::variable), SystemRoots.FIX));
    }

    private static ConfException missing(Section global, String key, String fix) {
        return new ConfException(global.origin(), "[Global] has no %s. %s".formatted(key, fix));
    }

    /** A query would break the signatures. It may hold a secret, so the error does not quote the URL. */
    private static URI url(ConfFile file, Setting<String> text) {
        URI url = Urls.web(text.value())
                .filter(web -> web.getRawQuery() == null)
                .orElseThrow(() -> text.value().matches("[^@?]*")
                        ? Section.invalid("api-url", text, URL_FIX)
                        : new ConfException(text.origin(), "api-url cannot have a login or a query. " + URL_FIX));
        if (url.getPath().matches("(/client)?/?")) {
            file.warn(text.origin(), "api-url looks like the address of the web interface. " + URL_FIX);
        }
        return url;
    }

    private static Tls tls(ConfFile file, Section global, Environment environment) {
        return new Tls(
                new Variables(file, environment).systemRoots(),
                Optional.empty(),
                global.bool("ssl-no-verify").map(Setting::value).orElse(false),
                Optional.empty());
    }
}
