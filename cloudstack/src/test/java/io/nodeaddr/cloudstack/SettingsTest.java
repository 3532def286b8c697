package io.nodeaddr.cloudstack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.IpFamily;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private static final String GLOBAL = """
            [Global]
            api-url = https://cloud.test/client/api
            api-key = the-key
            secret-key = the-secret
            """;
    private static final String NETWORKING = "[Networking]\ninternal-network-name = k8s\n";

    @Test
    void readsEveryKeyOfTheCcmAndShowsNeitherCredential() {
        ConfFile file = parse("cloud-config", GLOBAL + "ssl-no-verify = true\nproject-id = p\nzone = z\nregion = r\n");

        CloudStackConfig config = read(file, Map.of());

        assertThat(file.warnings()).isEmpty();
        assertThat(config.connection().transport().tls().insecure()).isTrue();
        assertThat(config.families().orElseThrow().value()).containsExactly(IpFamily.IPV4);
        assertThat(config + " " + file.effectiveSettings()).doesNotContain("the-key", "the-secret");
    }

    @Test
    void certificatesAreCheckedByDefault() {
        assertThat(read(parse("cloud-config", GLOBAL), Map.of())
                        .connection()
                        .transport()
                        .tls()
                        .insecure())
                .isFalse();
    }

    @Test
    void networkingIsWarnedOfOnlyInTheCcmsFile() {
        ConfFile shared = parse("cloud-config", GLOBAL + NETWORKING);
        ConfFile apart = parse("cloud-config", GLOBAL).withSection("Networking", parse("networking.conf", NETWORKING));

        for (ConfFile file : new ConfFile[] {shared, apart}) {
            assertThat(Networking.read(file, read(file, Map.of()).families()).internalNetworks())
                    .hasSize(1);
        }

        assertThat(shared.warnings())
                .singleElement()
                .asString()
                .startsWith("cloud-config:5: CloudStack's CCM refuses to start")
                .contains("--networking-config");
        assertThat(apart.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            api-url = https://cloud.test/client/ | api-url looks like the address of the web interface
            project = platform                   | unknown key project has no effect
            ca-file = /ca.pem                    | unknown key ca-file has no effect
            """)
    void aLikelyMistakeIsAWarning(String line, String warning) {
        ConfFile file = parse("cloud-config", GLOBAL + line);

        read(file, Map.of());

        assertThat(file.warnings().toString()).contains("cloud-config:5: " + warning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            api-url =                                     | cloud-config:1: [Global] has no api-url
            api-key =                                     | cloud-config:1: [Global] has no api-key
            secret-key =                                  | cloud-config:1: [Global] has no secret-key
            api-url = cloud.test/client/api               | cloud-config:5: api-url cannot be "cloud.test/client/api"
            api-url = https://me:hunter2@cloud.test/api   | cloud-config:5: api-url cannot have a login or a query
            api-url = https://cloud.test/api?key=hunter2  | cloud-config:5: api-url cannot have a login or a query
            ssl-no-verify = maybe                         | cloud-config:5: ssl-no-verify cannot be "maybe"
            """)
    void whatCannotWorkIsAnError(String line, String error) {
        assertThatThrownBy(() -> read(parse("cloud-config", GLOBAL + line), Map.of()))
                .isInstanceOf(ConfException.class)
                .hasMessageStartingWith(error)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "external-cloudstack, true",
        "cloudstack:///x, true",
        "5f0c6b1e-7d1a-4c55-9b0e-2a6d8c1f4e77, true",
        "openstack:///5f0c6b1e-7d1a-4c55-9b0e-2a6d8c1f4e77, false",
        "external-cloudstacks://x, false",
        "i-0abc, false"
    })
    void knowsItsProviderIds(String providerId, boolean owned) {
        assertThat(new CloudStackProvider().owns(providerId)).isEqualTo(owned);
    }

    private static ConfFile parse(String name, String text) {
        return ConfFile.parse(name, text.getBytes(UTF_8));
    }

    private static CloudStackConfig read(ConfFile file, Map<String, String> variables) {
        return (CloudStackConfig) new CloudStackProvider().read(file, new Environment(variables));
    }
}
