package io.nodeaddr.metal.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.model.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApiServerTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({
        "10.0.0.1, 10.0.0.1",
        "fd00::1, fd00::1",
        "10.0.0.1:6443, 10.0.0.1",
        "https://[fd00::1]:6443/, fd00::1",
        "k8s_api.test, k8s_api.test"
    })
    void takesAnAddressAHostOrAUrl(String text, String host) {
        assertThat(ApiServer.parse(text, Origin.of("--near")).host()).isEqualTo(host);
    }

    @ParameterizedTest
    @ValueSource(strings = {"192.168.56", "https://192.168.56:6443", "192.168.56.300"})
    void refusesWhatOnlyLooksLikeAnAddress(String text) {
        assertThatThrownBy(() -> ApiServer.parse(text, Origin.of("--near")))
                .hasMessageContaining("must be an address, a host name or a URL");
    }

    @Test
    void followsTheKubeletsCurrentContext() throws IOException {
        write("etc/kubernetes/bootstrap-kubelet.conf", """
                current-context: b
                contexts: [{name: a, context: {cluster: old}}, {name: b, context: {cluster: new}}]
                clusters: [{name: old, cluster: {server: "https://10.0.0.1"}}, {name: new, cluster: {server: "https://10.0.0.2"}}]
                """);

        assertThat(found(Map.of())).contains("10.0.0.2");
    }

    @Test
    void looksPastALoopbackEndpointToTheLastFileOfRke2() throws IOException {
        write("etc/kubernetes/kubelet.conf", "clusters: [{cluster: {server: 'https://127.0.0.1:6443'}}]");
        write("etc/rancher/rke2/config.yaml", "server: https://10.0.0.1:9345");
        write("etc/rancher/rke2/config.yaml.d/50-rancher.yaml", "{\"server\": \"https://10.0.0.2:9345\"}");
        write("etc/rancher/rke2/config.yaml.d/60-empty.yaml", "# nothing\n");

        assertThat(found(Map.of())).contains("10.0.0.2");
    }

    @Test
    void knowsWhereTheInstallerOfK3sPutsTheServer() throws IOException {
        assertThat(found(Map.of())).isEmpty();
        write("etc/systemd/system/k3s-agent.service.env", "K3S_TOKEN='hunter2'\nK3S_URL='https://10.0.0.1:6443'\n");

        assertThat(found(Map.of())).contains("10.0.0.1");
        assertThat(found(Map.of("K3S_URL", "https://10.0.0.2:6443"))).contains("10.0.0.2");
    }

    @Test
    void aBrokenFileIsNamedAndNeverQuoted() throws IOException {
        write("etc/rancher/k3s/config.yaml", "token: [hunter2");

        assertThatThrownBy(() -> found(Map.of()))
                .hasMessageContaining("config.yaml: this is not YAML")
                .hasMessageNotContaining("hunter2");
    }

    private Optional<String> found(Map<String, String> variables) {
        return ApiServer.find(root, variables).map(ApiServer::host);
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), text);
    }
}
