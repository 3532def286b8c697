package io.nodeaddr.cloudstack.internal.settings;

import io.nodeaddr.core.conf.ConfException;
import io.nodeaddr.core.conf.ConfFile;
import io.nodeaddr.core.conf.Environment;
import io.nodeaddr.core.conf.Section;
import io.nodeaddr.core.conf.Setting;
import io.nodeaddr.internal.kit.Proxies;
import io.nodeaddr.internal.kit.SystemRoots;
import io.nodeaddr.internal.kit.Tls;
import io.nodeaddr.internal.kit.Transport;
import io.nodeaddr.internal.kit.Urls;
import io.nodeaddr.internal.kit.Variables;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** Where the API is, and how to sign for it. The keys stay in their settings, which never print a value. */
public record Connection(URI url, Setting<String> apiKey, Setting<String> secretKey, Transport transport) {
    private static final String URL_FIX = "Give the API's whole URL, such as https://cloud.example.com/client/api.";
    private static final String KEY_FIX = "Copy it from the user's page in CloudStack.";

    public static Connection read(ConfFile file, Section global, Environment environment, Duration timeout) {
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

    /** A query would spoil each signature. Like a login it may hold a secret, so the error does not quote it. */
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
                global.bool("ssl-no-verify").map(Setting::value).orElse(false));
    }
}
