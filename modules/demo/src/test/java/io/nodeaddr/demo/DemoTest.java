package io.nodeaddr.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
    @ParameterizedTest
    @CsvSource({
        "openstack, 10.13.250.9 ExternalIP - bound to the secondary address",
        "aws, 172.16.10.4 InternalIP - a CNI attached this NIC",
        "gce, 10.244.3.0/24 - - routed to the NIC"
    })
    void fixesEachCloudsTrouble(String provider, String trouble) {
        assertThat(Commands.run(0, "demo", "--cloud-provider", provider).replaceAll("\\s+", " "))
                .contains(
                        trouble,
                        "192.168.10.94 InternalIP - ",
                        "172.16.10.112 InternalIP InternalIP",
                        "10.13.250.32 ExternalIP ExternalIP",
                        "172.16.10.96 - InternalIP",
                        "tainted - ",
                        "legacy is held",
                        "5 writes");
    }

    @ParameterizedTest
    @CsvSource({
        "azure, InternalIP, 172.16.10.17 - - ",
        "cloudstack, InternalIP, 10.13.250.9 ExternalIP - bound to the secondary address",
        "vsphere, InternalIP+ExternalIP, 172.16.10.9 - - "
    })
    void movesNodesOffTheFirstNic(String provider, String before, String trouble) {
        assertThat(Commands.run(0, "demo", "--cloud-provider", provider).replaceAll("\\s+", " "))
                .contains(
                        trouble,
                        "192.168.10.94 " + before + " - ",
                        "172.16.10.112 - InternalIP",
                        "172.16.10.96 - InternalIP",
                        "legacy is held",
                        "ctl03 yes 192.168.10.94, 172.16.10.112 refuses it 172.16.10.112")
                .containsPattern("172.16.10.50 \\S+ InternalIP");
    }

    @ParameterizedTest
    @ValueSource(strings = {"openstack", "hosts"})
    void choosesTheNodeIpOfABareMetalHost(String provider) {
        assertThat(Commands.run(0, "demo", "--cloud-provider", provider).replaceAll("\\s+", " "))
                .contains(
                        "192.168.56.10 dropped 3 192.168.56.11 is not a virtual IP",
                        "--node-ip=192.168.56.11",
                        "shared-address (2 Nodes)");
    }

    @Test
    void theCcmsListStandsOnlyOnTheNodeThatIsHeld() {
        assertThat(Commands.run(0, "demo").replaceAll("\\s+", " "))
                .contains(
                        "ctl03 yes 192.168.10.94, 172.16.10.112 refuses it 172.16.10.112",
                        "new yes 192.168.10.103, 172.16.10.96 refuses it 172.16.10.96",
                        "legacy no (held) 192.168.10.92 allows it 192.168.10.92");
    }

    @Test
    void appliesOnlyTheNetworkingSectionOfAUsersFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("cloud.conf"), """
                [Global]
                auth-url = http://127.0.0.1:1/v3
                password = hunter2
                ca-file = /no/such/file
                [Networking]
                internal-cidr = 192.168.10.0/24
                adress-types = InternalIP
                """);

        assertThat(Commands.run(0, "demo", "--cloud-config", file.toString()).replaceAll("\\s+", " "))
                .contains("172.16.10.112 InternalIP - ", "egress is held", "Did you mean address-types?")
                .doesNotContain("hunter2");
    }
}
