package io.nodeaddr.cloud.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocketFactory;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;

/**
 * A proxy, in any of the schemes that Go takes.
 *
 * @param text the whole URL, which may hold a password
 * @param user empty, as is the password, for a proxy without a login
 */
public record ProxyUrl(String text, String scheme, HostAndPort address, String user, String password) {
    public static final String FORM = "SCHEME://[USER:PASSWORD@]HOST:PORT, with the scheme http, https or socks5";

    private static final Map<String, Integer> DEFAULT_PORTS =
            Map.of("http", 80, "https", 443, "socks5", 1080, "socks5h", 1080);

    public static Optional<ProxyUrl> parse(String text) {
        try {
            URI url = new URI(text);
            String scheme = Ascii.toLowerCase(Strings.nullToEmpty(url.getScheme()));
            String authority = Strings.nullToEmpty(url.getRawAuthority());
            Integer defaultPort = DEFAULT_PORTS.get(scheme);
            HttpUrl parts = HttpUrl.parse("http://" + authority); // it knows no SOCKS
            if (defaultPort == null || parts == null) {
                return Optional.empty();
            }
            int port = authority.matches(".*:[0-9]+") ? parts.port() : defaultPort;
            return Optional.of(new ProxyUrl(
                    text, scheme, HostAndPort.fromParts(parts.host(), port), parts.username(), parts.password()));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** As in Go, an {@code https} proxy is trusted like the server behind it, so it gets that server's sockets. */
    public OkHttpClient.Builder applyTo(OkHttpClient.Builder client, Supplier<SSLSocketFactory> tls) {
        InetSocketAddress unresolved = InetSocketAddress.createUnresolved(address.getHost(), address.getPort());
        if (scheme.startsWith("socks")) {
            if (hasLogin()) {
                SocksAuthenticator.register(address, user, password);
            }
            return client.proxy(new Proxy(Proxy.Type.SOCKS, unresolved));
        }
        if (scheme.equals("https")) {
            client.socketFactory(new HttpsProxySocketFactory(tls));
        }
        return client.proxy(new Proxy(Proxy.Type.HTTP, unresolved))
                .addInterceptor(chain ->
                        chain.proceed(chain.request().isHttps() ? chain.request() : withLogin(chain.request())))
                .proxyAuthenticator((route, challenge) -> {
                    // OkHttp asks before it opens a tunnel, and again if the proxy refuses.
                    if (!"OkHttp-Preemptive".equals(challenge.header("Proxy-Authenticate"))) {
                        throw new LoginRefused();
                    }
                    return withLogin(challenge.request());
                });
    }

    /** Leaves the login out. */
    @Override
    public String toString() {
        return address.toString();
    }

    private boolean hasLogin() {
        return !user.isEmpty() || !password.isEmpty();
    }

    private Request withLogin(Request request) {
        return hasLogin()
                ? request.newBuilder()
                        .header("Proxy-Authorization", Credentials.basic(user, password, UTF_8))
                        .build()
                : request;
    }

    static final class LoginRefused extends IOException {
        LoginRefused() {
            super("the proxy refused the login");
        }
    }
}
