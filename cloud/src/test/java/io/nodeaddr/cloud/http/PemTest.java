package io.nodeaddr.cloud.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PemTest {
    private static final SelfSigned OURS = SelfSigned.validOnDay(0);
    private static final String DAMAGED = "-----BEGIN CERTIFICATE-----\nAA*A\n-----END CERTIFICATE-----\n";

    static Stream<Named<UnaryOperator<String>>> edits() {
        return Stream.of(
                Named.of("a byte-order mark", pem -> "\uFEFF" + pem),
                Named.of("CRLF", pem -> pem.replace("\n", "\r\n")),
                Named.of("indentation", pem -> pem.indent(4)),
                Named.of("a comment", pem -> "# ours\n" + pem),
                Named.of("a damaged certificate first", pem -> DAMAGED + pem));
    }

    @ParameterizedTest
    @MethodSource("edits")
    void findsTheCertificateAndItsKeyDespite(UnaryOperator<String> edit) {
        String key = "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
                .formatted(Base64.getEncoder().encodeToString(OURS.key().getEncoded()));
        String text = edit.apply(key + OURS.pem());

        assertThat(Pem.certificatesIn(text)).containsExactly(OURS.certificate());
        assertThat(Pem.privateKeyIn(text))
                .hasValueSatisfying(found ->
                        assertThat(Pem.isKeyOf(found, OURS.certificate())).isTrue());
    }
}
