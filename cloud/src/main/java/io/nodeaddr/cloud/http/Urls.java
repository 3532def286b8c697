package io.nodeaddr.cloud.http;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Checks the URLs that settings and catalogs give. */
public final class Urls {
    /** A host and a port. {@link URI#getHost} cannot tell, since it gives null for a name with an underscore. */
    private static final Pattern AUTHORITY = Pattern.compile("[\\w.:\\[\\]-]+");

    private Urls() {}

    /** An HTTP or HTTPS URL with a host, and with no user or password. */
    public static Optional<URI> web(String text) {
        try {
            return Optional.of(new URI(text.strip()))
                    .filter(url -> AUTHORITY
                            .matcher(Strings.nullToEmpty(url.getRawAuthority()))
                            .matches())
                    .filter(url -> HttpUrl.parse(url.toString()) != null);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** One to which a path can be appended, without a final slash. */
    public static Optional<String> base(String text) {
        return web(text)
                .filter(url -> url.getRawQuery() == null && url.getRawFragment() == null)
                .map(url -> CharMatcher.is('/').trimTrailingFrom(url.toString()));
    }

    /** For a URL that {@link #web} gave. An IPv6 address keeps its brackets. */
    public static String host(URI url) {
        return url.getRawAuthority().replaceFirst(":[0-9]*$", "");
    }
}
