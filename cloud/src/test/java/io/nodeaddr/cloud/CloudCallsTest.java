package io.nodeaddr.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.CloudException.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CloudCallsTest {
    private final List<String> results = new ArrayList<>();
    private final CloudCalls calls = new CloudCalls((operation, result, took) -> results.add(result), Duration.ZERO);

    @ParameterizedTest
    @CsvSource({"503, server_error, 3", "429, throttled, 3", "408, timeout, 1", "403, forbidden, 1", "302, malformed, 1"
    })
    void retriesOnlyTransientFailures(int status, String result, int attempts) {
        assertThatThrownBy(() -> calls.call("list", () -> {
                    throw new CloudException(Kind.ofStatus(status), "no.");
                }))
                .hasMessage("no.");

        assertThat(results).hasSize(attempts).containsOnly(result);
    }

    @Test
    void aLongRetryAfterKeepsEveryCallBack() {
        assertThatThrownBy(() -> calls.call("list", () -> {
                    throw new CloudException(Kind.THROTTLED, "slow down.", CloudCalls.retryAfter("120"));
                }))
                .hasMessageContaining("throttling");

        assertThatThrownBy(() -> calls.call("get", () -> "fine")).hasMessageContaining("throttling");
        assertThat(results).containsExactly("throttled");
    }

    @ParameterizedTest
    @CsvSource({"SERVER_ERROR, later.", "THROTTLED, throttling"})
    void aRetryAfterAboutOneResourceKeepsOnlyThatOneBack(Kind kind, String message) {
        assertThatThrownBy(() -> refuse("a", kind)).hasMessageContaining(message);

        assertThatThrownBy(() -> calls.call("get", Set.of("a"), () -> "fine")).hasMessageContaining(message);
        assertThat(calls.call("get", Set.of("b"), () -> "fine")).isEqualTo("fine");
        assertThat(results).hasSize(2);
    }

    @Test
    void throttlingOfTwoResourcesInARowKeepsEveryCallBack() {
        assertThatThrownBy(() -> refuse("a", Kind.THROTTLED)).hasMessageContaining("throttling");
        assertThatThrownBy(() -> refuse("b", Kind.THROTTLED)).hasMessageContaining("throttling");

        assertThatThrownBy(() -> calls.call("get", Set.of("c"), () -> "fine")).hasMessageContaining("throttling");
    }

    private void refuse(String resource, Kind kind) {
        calls.call("get", Set.of(resource), () -> {
            throw new CloudException(kind, "later.", Duration.ofMinutes(2));
        });
    }
}
