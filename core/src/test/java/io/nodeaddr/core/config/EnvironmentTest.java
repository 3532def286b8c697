package io.nodeaddr.core.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.model.Origin;
import io.nodeaddr.core.model.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnvironmentTest {
    private final Environment environment = new Environment(Map.of(), Map.of("ca.pem", new byte[] {7}));

    @TempDir
    Path folder;

    @Test
    void noticesASymlinkSwapOnlyIfTheContentDiffers() throws IOException {
        Path link = swapIn("one");
        environment.read(link);

        swapIn("one");
        assertThat(environment.filesChanged()).isFalse();
        swapIn("two");
        assertThat(environment.filesChanged()).isTrue();
    }

    @Test
    void noticesAFileThatWasLookedForAndAppears() throws IOException {
        assertThat(environment.exists(folder.resolve("link"))).isFalse();
        assertThat(environment.filesChanged()).isFalse();

        swapIn("one");

        assertThat(environment.filesChanged()).isTrue();
    }

    @Test
    void whatIsNoRegularFileNeverChanges() {
        environment.read(Path.of("/dev/null"));

        assertThat(environment.filesChanged()).isFalse();
    }

    @Test
    void aSecretsOtherKeyStandsInForAMissingFile() {
        assertThat(environment.read(folder.resolve("ca.pem"))).containsExactly(7);
    }

    @Test
    void saysWhyAFileCannotBeRead() throws IOException {
        Path large = Files.write(folder.resolve("large"), new byte[TextFile.LARGEST + 1]);
        var named = new Setting<>(folder.resolve("absent").toString(), new Origin("cloud.conf", 4));

        assertThatThrownBy(() -> environment.read(folder)).hasMessageContaining("is a directory");
        assertThatThrownBy(() -> environment.read(large)).hasMessageContaining("larger than 1 MiB");
        assertThatThrownBy(() -> environment.read(named))
                .hasMessageStartingWith("cloud.conf:4: ")
                .hasMessageContaining("absent: no such file");
    }

    private Path swapIn(String content) throws IOException {
        Path version = Files.writeString(Files.createTempFile(folder, "version", ""), content);
        Path next = Files.createSymbolicLink(folder.resolve("next"), version);
        return Files.move(next, folder.resolve("link"), StandardCopyOption.ATOMIC_MOVE);
    }
}
