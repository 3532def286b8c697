package io.nodeaddr.app.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.CloudTraits;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.azure.FakeAzure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CloudTraitsTest {
    private static final Instance TWO_NICS = new Instance(
            "vm",
            "",
            List.of(nic(0, "10.1.0.5"), nic(1, "10.2.0.5")),
            true,
            List.of(),
            new Instance.Names(List.of(), List.of()),
            new Instance.Placement("", "", "", Map.of()),
            Instance.Membership.ACCEPTED);

    @ParameterizedTest
    @CsvSource({"nodeIP, true", "nodeIPConfiguration, false"})
    void azuresPoolsFollowTheNodeOnlyIfTheyHoldAddresses(String type, boolean waits) {
        try (FakeCloud azure = new FakeAzure()) {
            String conf = azure.conf()
                    .replaceFirst("\\{", "{\"loadBalancerBackendPoolConfigurationType\": \"" + type + "\",");
            CloudTraits traits = traits("azure", conf, azure.environment());

            assertThat(holdsMove(traits)).isEqualTo(waits);
            assertThat(TWO_NICS.nics())
                    .map(nic -> traits.isKnownToCcm(nic, nic.addresses().get(0)))
                    .containsExactly(true, false);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gcfg | ''                                         | false
            gcfg | [LoadBalancer]&ip-pool-name = pool         | true
            gcfg | [LoadBalancerClass "a"]&ip-pool-name = b   | true
            yaml | ''                                         | false
            yaml | 'loadBalancer: {tier1GatewayPath: /infra}' | true
            """)
    void vspheresPoolsFollowTheNodeIfNsxtIsConfigured(String syntax, String lines, boolean waits) {
        String vcenter = syntax.equals("gcfg")
                ? "[VirtualCenter \"127.0.0.1\"]\nuser = u\npassword = p\n"
                : "vcenter:\n  one: {server: 127.0.0.1, user: u, password: p}\n";

        assertThat(holdsMove(traits("vsphere", vcenter + lines.replace('&', '\n'), Map.of())))
                .isEqualTo(waits);
    }

    private static CloudTraits traits(String provider, String conf, Map<String, String> variables) {
        ConfFile file = ConfFile.open("cloud.conf", conf.getBytes(UTF_8));
        return Configuration.read(provider, Optional.of(file), new Environment(variables))
                .policy()
                .traits();
    }

    private static boolean holdsMove(CloudTraits traits) {
        return traits.loadBalancerProblem(TWO_NICS, IpAddress.of("10.1.0.5"), Optional.of(IpAddress.of("10.2.0.5")))
                .isPresent();
    }

    private static Nic nic(int index, String address) {
        return new Nic(
                "nic" + index,
                index,
                Network.named("net" + index),
                Nic.Kind.PLAIN,
                true,
                List.of(new Nic.Address(IpAddress.of(address), Nic.Mark.PRIMARY, List.of())),
                List.of());
    }
}
