package io.nodeaddr.vsphere;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.ConfWarning;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.Cidr;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.core.policy.AddressMatcher;
import io.nodeaddr.core.policy.Selector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final String GCFG = """
            [Global]
            user = me
            password = 0123
            datacenters = "east, west"
            ip-family = ipv6,ipv4
            soap-roundtrip-count = 3
            [VirtualCenter "vc.example"]
            [VirtualCenter "second"]
            server = 2001:db8::1
            port = 8443
            user = other
            datacenters = north
            [Labels]
            zone = z
            region = r
            [Nodes]
            internal-network-subnet-cidr = 10.0.0.0/16, 10.1.0.0/16
            external-vm-network-name = DMZ
            exclude-internal-network-subnet-cidr = 10.0.0.2/32
            """;
    private static final String YAML = """
            global:
              user: me
              password: 0123
              datacenters: [east, west]
              ipFamily: [ipv6, ipv4]
              soapRoundtripCount: 3
            vcenter:
              vc.example:
                server: vc.example
              second:
                server: 2001:db8::1
                port: 8443
                user: other
                datacenters:
                - north
            labels:
              zone: z
              region: r
            nodes:
              internalNetworkSubnetCidr: 10.0.0.0/16, 10.1.0.0/16
              externalVmNetworkName: DMZ
              excludeInternalNetworkSubnetCidr: 10.0.0.2/32
            """;

    @TempDir
    Path secrets;

    private final Map<String, String> variables = new HashMap<>();
    private ConfFile file;

    @ParameterizedTest
    @ValueSource(strings = {GCFG, YAML})
    void bothFormsMeanTheSame(String text) {
        Settings settings = read(text);

        assertThat(settings.vcenters())
                .extracting(each -> each.url() + " " + each.login().user() + " "
                        + each.login().password() + " " + each.datacenters() + " "
                        + each.families().value())
                .containsExactly(
                        "https://vc.example:443 me 0123 [east, west] [IPv6, IPv4]",
                        "https://[2001:db8::1]:8443 other 0123 [north] [IPv6, IPv4]");
        assertThat(settings.categories()).contains(new Categories("z", "r"));
        assertThat(describe(settings.selectors().internal())).containsExactly("10.0.0.0/16", "10.1.0.0/16", "any");
        assertThat(settings.selectors().internal().excluded())
                .extracting(Setting::value)
                .containsExactly(Cidr.of("10.0.0.2/32"));
        assertThat(describe(settings.selectors().external())).containsExactly("DMZ");
        assertThat(file.warnings()).isEmpty();
        assertThat(file.effectiveSettings().toString()).contains("DMZ").doesNotContain("0123");
        assertThat(new VsphereProvider().recognises(file)).isTrue();
    }

    @Test
    void oneYamlItemMayHoldSeveralDatacenters() {
        assertThat(read(YAML.replace("- north", "- \"north, south,\""))
                        .vcenters()
                        .get(1)
                        .datacenters())
                .containsExactly("north", "south");
    }

    @Test
    void aSectionThatIsIndentedIsToldSo() {
        assertThatThrownBy(() -> read("global:\n  user: me\n  vcenter:\n    a:\n      server: a\n"))
                .hasMessageStartingWith("vsphere.conf:3: vcenter is in the wrong place. It is indented under global.");
        assertThatThrownBy(
                        () -> read(YAML.replace("labels:\n  zone: z\n  region", "  labels:\n    zone: z\n    region")))
                .hasMessageStartingWith("vsphere.conf:16: labels is in the wrong place. It is indented under vcenter.");

        read(YAML.replace("  soapRoundtripCount: 3", "  nodes: {internalVmNetworkName: k8s}"));

        assertThat(file.warnings())
                .singleElement()
                .asString()
                .startsWith("vsphere.conf:6: nodes has no effect, here or in the CCM. It is indented under global.");
    }

    @Test
    void aGlobalServerIsAVcenterWithIpv4Alone() {
        Settings settings = read("[Global]\nserver = vc.example\nuser = me\npassword = x");

        assertThat(settings.vcenters()).extracting(Connection::server).containsExactly("vc.example");
        assertThat(new VsphereConfig(settings).families().orElseThrow().value()).containsExactly(IpFamily.IPV4);
    }

    @Test
    void vcentersWithDifferentFamiliesShareNone() {
        assertThat(new VsphereConfig(read(GCFG.replace("port = 8443", "ip-family = ipv4"))).families())
                .isEmpty();
    }

    @Test
    void variablesAndMountedLoginsBeatTheFile() throws IOException {
        variables.putAll(Map.of("VSPHERE_LABEL_ZONE", "rack", "VSPHERE_NODES_EXTERNAL_VM_NETWORK_NAME", "edge"));
        mount(Map.of(
                "vc.example.username",
                "a\n",
                "vc.example.password",
                "b \n",
                "server_six",
                "2001:db8::1",
                "username_six",
                "c",
                "password_six",
                "d\n"));

        Settings settings = read(YAML);

        assertThat(settings.vcenters())
                .extracting(Connection::login)
                .containsExactly(new Connection.Login("a", "b "), new Connection.Login("c", "d\n"));
        assertThat(settings.categories()).contains(new Categories("rack", "r"));
        assertThat(describe(settings.selectors().external())).containsExactly("edge");
    }

    private static List<String> describe(Selector selector) {
        return selector.matchers().stream()
                .map(matcher -> matcher instanceof AddressMatcher.InRange in
                        ? in.range().value().toString()
                        : matcher instanceof AddressMatcher.OnNetwork on
                                ? on.name().value()
                                : "any")
                .toList();
    }

    @Test
    void whatTheCcmIgnoresInYamlIsIgnoredWithAWarning() {
        Settings settings =
                read(YAML.replace("excludeInternalNetworkSubnetCidr", "exclude-internal-network-subnet-cidr")
                                .replace("port: 8443", "ca-file: /absent")
                        + "networking:\n  internal-cidr: 10.0.0.0/8\n");

        assertThat(settings.selectors().internal().excluded()).isEmpty();
        assertThat(file.warnings())
                .extracting(ConfWarning::toString)
                .containsExactly(
                        "vsphere.conf:12: ca-file has no effect, here or in the CCM. Did you mean caFile?",
                        "vsphere.conf:22: exclude-internal-network-subnet-cidr has no effect, here or in the CCM. Did you mean excludeInternalNetworkSubnetCidr?",
                        "vsphere.conf:23: networking has no effect, here or in the CCM. Put [Networking] into a file for --networking-config.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            port = 8443                 | port = https                   | :10: port cannot be "https"
            port = 8443                 | port = 70000                   | :10: port cannot be "70000"
            port = 8443                 | thumbprint = AB:CD             | :10: thumbprint cannot be
            port = 8443                 | port 8443                      | :10: the key is not followed by "="
            2001:db8::1                 | https://vc.example/sdk         | :9: server must be a host name
            ipv6,ipv4                   | dual                           | :5: ip-family cannot be "dual"
            10.0.0.2/32                 | 10.0.0.2                       | :19: exclude-internal-network-subnet-cidr cannot be
            user = other                | user = -----BEGIN CERTIFICATE  | :11: the user is a PEM certificate
            password = 0123             | secret-name = creds            | mount the Secret creds at
            server: vc.example          | port: 443                      | :8: this vCenter has no server
            datacenters: [east, west]   | datacenters: east              | :4: this key needs a list
            port: 8443                  | insecureFlag: maybe            | :12: insecureFlag cannot be "maybe"
            vcenter:                    | vcenters:                      | no vCenter is named
            """)
    void whatCannotWorkIsAnError(String right, String wrong, String message) {
        String text = (GCFG.contains(right) ? GCFG : YAML).replace(right, wrong);

        assertThatThrownBy(() -> read(text)).isInstanceOf(ConfException.class).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            “hunter2”    | typographic quotes
            hunter2 #1   | # may cut password short
            hunter2\u200b | U+200B
            """)
    void aSlipInAYamlPasswordGetsAWarning(String password, String warning) {
        read(YAML.replace("0123", password));

        assertThat(file.warnings())
                .singleElement()
                .asString()
                .contains("vsphere.conf:3", warning)
                .doesNotContain("hunter2");
    }

    @Test
    void otherWaysToLogInAreRefusedByName() throws IOException {
        mount(Map.of("vc.example.vc-session-manager-url", "https://sessions.example"));
        assertThatThrownBy(() -> read(GCFG)).hasMessageContaining("vc.example.vc-session-manager-url: logins through");

        variables.put("VSPHERE_VCENTER_A", "vc.example");
        assertThatThrownBy(() -> read(GCFG)).hasMessageStartingWith("$VSPHERE_VCENTER_A: ");
    }

    private void mount(Map<String, String> keys) throws IOException {
        for (Map.Entry<String, String> key : keys.entrySet()) {
            Files.writeString(secrets.resolve(key.getKey()), key.getValue());
        }
    }

    private Settings read(String text) {
        variables.put("VSPHERE_SECRETS_DIRECTORY", secrets.toString());
        file = ConfFile.open("vsphere.conf", text.getBytes(UTF_8));
        return Settings.read(file, new Environment(variables), Duration.ofSeconds(1));
    }
}
