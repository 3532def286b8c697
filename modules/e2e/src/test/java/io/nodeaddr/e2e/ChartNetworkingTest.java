package io.nodeaddr.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The chart's {@code networking} value, as nodeaddr reads the file that it becomes. */
@EndToEnd(tools = {"helm", "kubectl"})
class ChartNetworkingTest {
    private final Helm helm;

    ChartNetworkingTest(Lab lab) {
        helm = new Helm(lab);
    }

    @Test
    void theSchemaHasExactlyNodeaddrsKeys() {
        String advice = read("[Networking]\ncolour = blue").warnings().get(0).message();
        List<String> keys =
                Splitter.on(", ").splitToList(advice.substring(advice.indexOf(": ") + 2, advice.length() - 1));
        JsonNode schema = JsonMapper.shared().readTree(Helm.CHART.resolve("values.schema.json"));

        assertThat(schema.at("/properties/networking/properties").propertyNames())
                .contains("declared-cidr")
                .containsExactlyInAnyOrderElementsOf(keys);
    }

    @Test
    void everyKeyMeansWhatItDoesInCloudConf() {
        ConfFile rendered = read(render("""
                internal-network-name: [k8s-gpu, k8s],
                internal-cidr: [172.16.0.0/16, "2001:db8::/64"],
                public-network-name: public,
                exclude-cidr: "10.99.0.0/16,10.98.0.0/16",
                declared-cidr: 100.64.0.0/10,
                address-sort-order: [172.16.1.0/24, 172.16.0.0/24],
                ip-families: [ipv6, ipv4],
                ipv6-support-disabled: false,
                secondary-addresses: keep,
                other-networks: external,
                address-types: [InternalIP, ExternalIP, Hostname, InternalDNS, ExternalDNS]
                """));

        assertThat(rendered.warnings()).isEmpty();
        assertThat(settings(rendered))
                .containsExactlyInAnyOrder(
                        "internal-network-name=k8s-gpu",
                        "internal-network-name=k8s",
                        "internal-cidr=172.16.0.0/16, 2001:db8::/64",
                        "public-network-name=public",
                        "exclude-cidr=10.99.0.0/16,10.98.0.0/16",
                        "declared-cidr=100.64.0.0/10",
                        "address-sort-order=172.16.1.0/24, 172.16.0.0/24",
                        "ip-families=ipv6, ipv4",
                        "ipv6-support-disabled=false",
                        "secondary-addresses=keep",
                        "other-networks=external",
                        "address-types=InternalIP, ExternalIP, Hostname, InternalDNS, ExternalDNS")
                .containsSubsequence("internal-network-name=k8s-gpu", "internal-network-name=k8s");
    }

    @Test
    void aNameMayHoldWhatIsSyntaxInTheFile() {
        String name = "a \"b\" \\n #c ;d, é";

        assertThat(settings(read(render("internal-network-name: '" + name + "'"))))
                .containsExactly("internal-network-name=" + name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            other | internal-network-name=other
            ""    |
            []    |
            null  | internal-network-name=k8s
            """)
    void aKeyReplacesOrUnsetsThatOfCloudConf(String value, String expected) {
        ConfFile own = ConfFile.parse(
                "networking.conf", render("internal-network-name: " + value).getBytes(UTF_8));
        ConfFile both = ConfFile.parse("cloud.conf", "[Networking]\ninternal-network-name = k8s".getBytes(UTF_8))
                .withSection(Networking.SECTION, own);
        Networking.read(both, Optional.empty());

        assertThat(settings(both)).isEqualTo(Stream.ofNullable(expected).toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "internal-network: k8s",
                "internal-network-name: \"k8s\\n[Global]\"",
                "internal-cidr: 10.0.0.1",
                "declared-cidr: [tailnet]",
                "ip-families: ipv5",
                "secondary-addresses: yes",
                "address-types: [Hostname]"
            })
    void aMistakeIsRefusedByItsKey(String entry) {
        assertThat(helm.refusal("{cloudProvider: aws, addressesOnly: true, networking: {" + entry + "}}"))
                .contains("networking", entry.substring(0, entry.indexOf(':')));
    }

    @Test
    void aChangeDoesNotRestartThePods() {
        String values = "{cloudProvider: aws, addressesOnly: true, networking: {%s}}";

        assertThat(helm.template(values.formatted("internal-network-name: k8s")).tree("Deployment"))
                .isEqualTo(helm.template(values.formatted("")).tree("Deployment"));
    }

    private String render(String entries) {
        return helm.render("{cloudProvider: aws, addressesOnly: true, networking: {" + entries + "}}")
                .networkingConfig()
                .orElseThrow();
    }

    private static ConfFile read(String text) {
        ConfFile file = ConfFile.parse("networking.conf", text.getBytes(UTF_8));
        Networking.read(file, Optional.empty());
        return file;
    }

    private static List<String> settings(ConfFile file) {
        return file.effectiveSettings().stream()
                .map(each -> each.key() + "=" + each.value())
                .toList();
    }
}
