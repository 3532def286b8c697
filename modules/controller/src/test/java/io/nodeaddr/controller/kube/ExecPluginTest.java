package io.nodeaddr.controller.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.AuthInfoBuilder;
import io.fabric8.kubernetes.api.model.Cluster;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.ExecConfigBuilder;
import io.nodeaddr.core.config.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecPluginTest {
    private static final String GIVES_TOKEN = "echo '{\"status\": {\"token\": \"%s\"}}'";

    @Test
    void aRenewalThatHangsIsEndedAndTheNextRequestTriesAgain(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("plugin"), GIVES_TOKEN.formatted("former"));
        ExecConfig exec = new ExecConfigBuilder()
                .withApiVersion("client.authentication.k8s.io/v1")
                .withCommand("sh")
                .withArgs(script.toString())
                .build();
        KubeUser user = new KubeUser("me", new AuthInfoBuilder().withExec(exec).build(), folder.resolve("config"));
        ExecPlugin plugin =
                new ExecPlugin(new KubeConfig(new Cluster(), user, new Environment(Map.of())), Duration.ofSeconds(3));
        plugin.invalidate(plugin.credential());

        Files.writeString(script, "sleep 600; sleep 600");
        assertThatThrownBy(plugin::credential).hasMessageContaining("did not finish in time");

        Files.writeString(script, GIVES_TOKEN.formatted("renewed"));
        assertThat(plugin.credential().authorization()).isEqualTo("Bearer renewed");
    }
}
