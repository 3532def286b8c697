package io.nodeaddr.cloud.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.config.Environment;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxiesTest {
    private static final URI SECURE = URI.create("https://cloud.test");

    @ParameterizedTest(name = "{1} with NO_PROXY={0}")
    @CsvSource(delimiter = '|', textBlock = """
            other.test         | https://api.cloud.test       | secure:3128
            other.test         | http://api.cloud.test        | plain:80
            other.test         | http://localhost:5000        | direct
            other.test         | https://[::1]                | direct
            other.test         | https://127.0.0.1            | direct
            *                  | https://api.cloud.test       | direct
            a.test, CLOUD.test | https://api.cloud.test       | direct
            cloud.test         | https://mycloud.test         | secure:3128
            .cloud.test        | https://cloud.test           | secure:3128
            *.cloud.test       | https://api.cloud.test       | direct
            cloud.test:443     | https://cloud.test           | direct
            cloud.test:443     | https://cloud.test:5000      | secure:3128
            192.0.2.0/24       | https://192.0.2.7:5000       | direct
            192.0.2.0/24       | https://198.51.100.7         | secure:3128
            [2001:db8::1]:5000 | https://[2001:db8:0::1]:5000 | direct
            2001:db8::/32      | https://[2001:db8::7]        | direct
            other.test         | https://keystone_api         | secure:3128
            keystone_api:5000  | https://keystone_api:5000    | direct
            2001:db8::443      | https://[2001:db8::443]      | direct
            """)
    void choosesAsGoDoes(String exempt, URI target, String expected) {
        Proxies proxies =
                Proxies.read(variables("HTTPS_PROXY", "secure:3128", "http_proxy", "http://plain", "NO_PROXY", exempt));

        assertThat(proxies.to(target).map(String::valueOf).orElse("direct")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            squid_1:3128              | http    | squid_1:3128      | ''
            HTTPS://proxy/            | https   | proxy:443         | ''
            socks5://me:p%40ss@proxy  | socks5  | proxy:1080        | p@ss
            socks5h://me:a:b@proxy:80 | socks5h | proxy:80          | a:b
            http://[2001:db8::1]      | http    | [2001:db8::1]:80  | ''
            """)
    void readsAProxyAsGoDoes(String url, String scheme, String address, String password) {
        assertThat(Proxies.read(variables("https_proxy", url + "\n")).to(SECURE).orElseThrow())
                .extracting(ProxyUrl::scheme, ProxyUrl::toString, ProxyUrl::password)
                .containsExactly(scheme, address, password);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"socks4://me:hunter2@proxy", "http://me:hunter2@", "me:hunter2@proxy:99999", "me:hunter2 @proxy"
            })
    void anUnusableProxyIsNamedWithoutItsPassword(String url) {
        assertThatThrownBy(() -> Proxies.read(variables("HTTPS_PROXY", url)).to(SECURE))
                .hasMessageStartingWith("HTTPS_PROXY is not of the form")
                .hasMessageNotContaining("hunter2");
        assertThat(Proxies.read(variables("HTTPS_PROXY", url, "NO_PROXY", "*")).to(SECURE))
                .isEmpty();
    }

    private static Function<String, Optional<String>> variables(String... namesAndValues) {
        Map<String, String> all = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            all.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return new Environment(all)::variable;
    }
}
