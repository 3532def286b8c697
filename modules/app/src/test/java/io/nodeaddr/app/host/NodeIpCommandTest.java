package io.nodeaddr.app.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.app.Invocation;
import io.nodeaddr.app.Nodeaddr;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class NodeIpCommandTest {
    private static final String TWO_NICS = """
            [{"ifname": "eth0", "flags": ["UP"], "addr_info": [{"local": "10.1.0.5", "prefixlen": 24}, {"local": "fe80::1", "prefixlen": 64}]},
             {"ifname": "eth1", "flags": ["UP"], "addr_info": [{"local": "10.2.0.5", "prefixlen": 24}]}]""";

    @TempDir
    Path root;

    @Test
    void takesTheUsualSettingsAndWritesItsAnswer() throws IOException {
        Files.writeString(
                Files.createDirectories(root.resolve("etc/nodeaddr")).resolve("networking.conf"),
                "[Networking]\ninternal-network-name = eth1\n");
        Path file = Files.writeString(root.resolve("node-ip.env"), "NODE_IP=10.1.0.5\n");

        Invocation result = host("node-ip", "--write=" + file);

        assertThat(result.out()).isEqualTo("10.2.0.5\n");
        assertThat(result.err()).contains("changes from 10.1.0.5 to 10.2.0.5");
        assertThat(file).content().contains("NODE_IP=10.2.0.5");
    }

    @Test
    void withNoAnswerItListsTheDevicesAndWritesNothing() {
        Invocation result = host("node-ip", "--wait=1ms", "--write=" + root.resolve("node-ip.env"));

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("Give --near", "10.1.0.5 on eth0", "10.2.0.5 on eth1");
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void whileDnsFailsOnlyTheEarlierAnswerStands() throws IOException {
        Path file = Files.writeString(root.resolve("node-ip.env"), "NODE_IP=10.2.0.5\n");
        Path exclusion =
                Files.writeString(root.resolve("networking.conf"), "[Networking]\nexclude-cidr = 10.2.0.0/16\n");

        assertThat(host("node-ip", "--near=api.invalid", "--write=" + file).out())
                .isEqualTo("10.2.0.5\n");
        assertThat(host("node-ip", "--near=api.invalid", "--networking-config=" + exclusion)
                        .err())
                .contains("does not resolve");
    }

    @Test
    void explainGivesAReasonForEveryAddressAndWritesNothing() {
        JsonNode json = JsonMapper.shared()
                .readTree(host("explain", "--near=10.2.0.1", "-ojson", "--write=" + root.resolve("file"))
                        .out());

        assertThat(json.path("nodeIP").asString()).isEqualTo("10.2.0.5");
        assertThat(json.path("addresses")
                        .valueStream()
                        .map(address -> address.path("reason").asString()))
                .containsExactly(
                        "10.2.0.5 is in the API server's subnet",
                        "link-local addresses are never published",
                        "it is in the API server's subnet");
        assertThat(root).isEmptyDirectory();
    }

    private Invocation host(String... arguments) {
        HostCommand host = new HostCommand(query -> query.contains("address") ? TWO_NICS : "[]", root);
        return Invocation.printing(terminal -> new CommandLine(new Nodeaddr(Map.of(), terminal))
                .addSubcommand(host)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(Stream.concat(Stream.of("host"), Stream.of(arguments)).toArray(String[]::new)));
    }
}
