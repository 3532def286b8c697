package io.nodeaddr.cloudstack;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.net.URI;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SignedFormTest {
    /** The signature was computed with Python's hmac module. */
    @Test
    void signsAsTheServerChecksWithAnExpiryInTenMinutes() {
        Setting<String> key = new Setting<>("Key", Origin.of("test"));
        Connection connection = new Connection(URI.create("http://127.0.0.1/api"), key, key.with("Secret"), null);
        Instant now = Instant.parse("2026-01-31T11:50:00.5Z");

        assertThat(SignedForm.of(connection, Command.PROJECTS, Map.of("name", "a b*~&é"), now)
                        .body())
                .isEqualTo("apiKey=Key&command=listProjects&expires=2026-01-31T12%3A00%3A00%2B0000"
                        + "&name=a%20b*%7E%26%C3%A9&response=json&signatureVersion=3"
                        + "&signature=au0YK3XTd0zDlPwVIpj8COLzBPk%3D");
    }
}
