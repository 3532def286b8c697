package io.nodeaddr.cloud.http;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import okhttp3.HttpUrl;

/** Chooses a proxy from {@code HTTP_PROXY}, {@code HTTPS_PROXY} and {@code NO_PROXY}, by the rules of the CCM's Go client. */
public final class Proxies {
    public static final String EXEMPTIONS = "NO_PROXY";

    private static final String FOR_HTTP = "HTTP_PROXY";
    private static final String FOR_HTTPS = "HTTPS_PROXY";
    private static final CharMatcher BRACKETS = CharMatcher.anyOf("[]");

    private final Optional<String> forHttp;
    private final Optional<String> forHttps;
    private final List<String> exemptions;

    private Proxies(Function<String, Optional<String>> variables) {
        this.forHttp = inEitherCase(variables, FOR_HTTP);
        this.forHttps = inEitherCase(variables, FOR_HTTPS);
        this.exemptions = Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToList(inEitherCase(variables, EXEMPTIONS).orElse("").toLowerCase(Locale.ROOT));
    }

    /** A proxy is checked only when a request needs it. */
    public static Proxies read(Function<String, Optional<String>> variables) {
        return new Proxies(variables);
    }

    /** Throws {@link CloudException} if the proxy that applies cannot be used. */
    public Optional<ProxyUrl> to(URI target) {
        HttpUrl url = HttpUrl.parse(target.toString());
        if (url == null) {
            return Optional.empty(); // no request can be made of it
        }
        return (url.isHttps() ? forHttps : forHttp)
                .filter(text -> !isExempt(url.host(), url.port()))
                .map(text -> ProxyUrl.parse(text.contains("://") ? text : "http://" + text)
                        .orElseThrow(() -> unusable(url.isHttps() ? FOR_HTTPS : FOR_HTTP)));
    }

    private static Optional<String> inEitherCase(Function<String, Optional<String>> variables, String name) {
        return variables
                .apply(name)
                .or(() -> variables.apply(name.toLowerCase(Locale.ROOT)))
                .map(String::strip);
    }

    private static CloudException unusable(String variable) {
        return new CloudException(
                Kind.REJECTED,
                "%s is not of the form %s. Correct it, or exempt the server with NO_PROXY."
                        .formatted(variable, ProxyUrl.FORM));
    }

    private boolean isExempt(String host, int port) {
        Optional<IpAddress> ip = IpAddress.parse(host);
        return host.equals("localhost")
                || ip.filter(address -> address.scope() == IpAddress.Scope.LOOPBACK)
                        .isPresent()
                || exemptions.stream().anyMatch(entry -> covers(entry, host, ip, port));
    }

    private static boolean covers(String entry, String host, Optional<IpAddress> ip, int port) {
        if (entry.equals("*")) {
            return true;
        }
        // An entry for another port keeps it, and so matches nothing.
        String place = IpAddress.parse(entry).isPresent() ? entry : entry.replaceFirst(":" + port + "$", "");
        if (ip.isPresent()) {
            return Cidr.parseRangeOrHost(BRACKETS.trimFrom(place))
                    .filter(range -> range.contains(ip.get()))
                    .isPresent();
        }
        String domain = place.startsWith("*.") ? place.substring(1) : place;
        return domain.startsWith(".") ? host.endsWith(domain) : host.equals(domain) || host.endsWith("." + domain);
    }
}
