package io.nodeaddr.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.e2e.rig.Nodes;
import io.nodeaddr.e2e.rig.Programs;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The recipe for a VPN's or a routed address in addresses-only mode, with the unit's command run as systemd would. */
@EndToEnd(tools = "kubectl")
class DeclareServiceTest {
    @Test
    void aNewNodeIsHeldUntilTheUnitDeclaresItsAddressAndTheCcmSeesNoNodeIp(Lab lab) throws IOException {
        FakeCloud cloud = lab.cloud("openstack");
        Nodes nodes = lab.nodes();
        String name = nodes.join(cloud, Machine.worker(1));
        Path networking = lab.scratch().write("networking.conf", """
                [Networking]
                internal-network-name = ""
                internal-cidr = 100.64.0.0/10
                declared-cidr = 100.64.0.0/10
                """);
        lab.run(cloud, "--addresses-only", "--networking-config=" + networking);
        nodes.awaitEvent(name, "NoMatchingNetwork");

        runUnit(lab, name, "echo 100.64.0.7");

        nodes.awaitEvent(name, "Synced");
        assertThat(Nodes.internalIps(nodes.get(name))).containsExactly("100.64.0.7");
        assertThat(nodes.get(name).getMetadata().getAnnotations()).containsOnlyKeys("nodeaddr.io/internal-ip");
    }

    private static void runUnit(Lab lab, String node, String addressCommand) throws IOException {
        String script = Files.readAllLines(Programs.ROOT.resolve("deploy/systemd/nodeaddr-declare.service")).stream()
                .filter(line -> line.startsWith("ExecStart="))
                .map(line -> line.replaceFirst("^ExecStart=/bin/sh -ec '(.*)'$", "$1")
                        .replace("$$", "$"))
                .findFirst()
                .orElseThrow();
        String asKubelet = "kubectl() { '%s' --as=system:node:%s --as-group=system:nodes \"$@\"; }"
                .formatted(Programs.path("kubectl"), node);
        lab.tool(
                Path.of("/bin/sh"), "-ec", "%s; ADDRESS_COMMAND='%s'; %s".formatted(asKubelet, addressCommand, script));
    }
}
