package io.nodeaddr.cloud.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import nl.altindag.ssl.util.CertificateUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SystemRootsTest {
    private static final String DAMAGED = "-----BEGIN CERTIFICATE-----\nA!AA\n-----END CERTIFICATE-----\n";

    private final SelfSigned first = SelfSigned.validOnDay(0);
    private final SelfSigned second = SelfSigned.validOnDay(0);

    @TempDir
    Path folder;

    @Test
    void bothVariablesTogetherReplaceEveryOtherRoot() throws IOException {
        Path bundle = Files.writeString(folder.resolve("bundle"), DAMAGED + first.pem());
        Path directory = Files.createDirectory(folder.resolve("certs"));
        Files.writeString(directory.resolve("any-name"), second.pem());
        Files.writeString(directory.resolve("README"), "no certificate");
        Files.createSymbolicLink(directory.resolve("dangling"), folder.resolve("absent"));

        assertThat(SystemRoots.read(new Environment(Map.of(
                        "SSL_CERT_FILE",
                        bundle.toString(),
                        "SSL_CERT_DIR",
                        folder.resolve("absent") + ":" + directory))))
                .containsExactly(first.certificate(), second.certificate());
    }

    @ParameterizedTest
    @ValueSource(strings = {"SSL_CERT_FILE", "SSL_CERT_DIR"})
    void oneVariableLeavesThePublicRoots(String variable) throws IOException {
        Path file = Files.writeString(folder.resolve("ca.pem"), first.pem());
        Path value = variable.endsWith("FILE") ? file : folder;

        assertThat(SystemRoots.read(new Environment(Map.of(variable, value.toString()))))
                .contains(first.certificate())
                .containsAll(CertificateUtils.getJdkTrustedCertificates());
    }

    @Test
    void aChangeOfTheBundleIsNoticed() throws IOException {
        Path bundle = Files.writeString(folder.resolve("bundle"), first.pem());
        Environment environment = new Environment(Map.of("SSL_CERT_FILE", bundle.toString()));
        SystemRoots.read(environment);
        assertThat(environment.filesChanged()).isFalse();

        Files.writeString(bundle, second.pem());

        assertThat(environment.filesChanged()).isTrue();
    }

    @Test
    void aFileThatIsMissingIsToleratedWithAWarning() {
        ConfFile file = ConfFile.empty();
        Environment environment =
                new Environment(Map.of("SSL_CERT_FILE", folder.resolve("absent").toString()));

        assertThat(new Variables(file, environment).systemRoots()).isNotEmpty();
        assertThat(file.warnings()).singleElement().asString().startsWith("$SSL_CERT_FILE: no PEM certificate");
    }

    @Test
    void variablesThatLeaveNoRootAreAnError() {
        String absent = folder.resolve("absent").toString();

        assertThatThrownBy(() ->
                        SystemRoots.read(new Environment(Map.of("SSL_CERT_FILE", absent, "SSL_CERT_DIR", absent))))
                .isInstanceOf(ConfException.class)
                .hasMessageContaining("no server can be trusted");
    }
}
