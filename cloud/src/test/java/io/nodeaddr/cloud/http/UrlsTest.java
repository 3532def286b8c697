package io.nodeaddr.cloud.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UrlsTest {
    @ParameterizedTest
    @CsvSource({
        "https://keystone_api:5000/v3, keystone_api",
        "HTTP://api.1st, api.1st",
        "https://[2001:db8::1], [2001:db8::1]",
        "https://[2001:db8::1]:5000, [2001:db8::1]"
    })
    void takesTheHostsThatGoTakes(String url, String host) {
        assertThat(Urls.web(url).map(Urls::host)).contains(host);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a_b:5000",
                "ftp://a_b",
                "https:///v3",
                "https://:5000",
                "https://me:pass@a_b",
                "https://a_b:0",
                "https://a_b:65536",
                "https://a_b:50x0",
                "https://$HOST/v3",
                "https://<host>/v3"
            })
    void refusesWhatCannotBeDialledOrHasALogin(String url) {
        assertThat(Urls.web(url)).isEmpty();
    }
}
