package io.nodeaddr.metal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeIpFileTest {
    private static final NodeIp PAIR = NodeIp.choose(
            new FakeIp("eth0.7 10.1.0.5/24 fd01::5/64").facts(""),
            FakeIp.settings("ip-families = ipv4,ipv6"),
            List.of());

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node-ip.env | NODE_IP=10.1.0.5,fd01::5
            node.yaml   | node-ip: "10.1.0.5,fd01::5"
            """)
    void readsWhatItWrote(String name, String line) throws IOException {
        NodeIpFile file = new NodeIpFile(folder.resolve("new/folder").resolve(name));

        file.write(PAIR);

        assertThat(Files.readAllLines(file.path())).contains(line);
        assertThat(file.read()).isEqualTo(new NodeIpFile.Earlier(PAIR.addresses(), "eth0.7"));
        assertThat(file.path().getParent().toFile().list()).containsExactly(name);
    }

    @Test
    void refusesAFileThatHoldsAnythingElse() throws IOException {
        Path config = Files.writeString(folder.resolve("config.yaml"), "node-ip: 10.1.0.5\ntoken: hunter2\n");

        assertThatThrownBy(new NodeIpFile(config)::read)
                .hasMessageContaining("config.yaml:2: this line would be lost")
                .hasMessageNotContaining("hunter2");
    }
}
