package io.nodeaddr.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.dist.Unpacked.Result;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the package keeps of Bouncy Castle must read each form of private key. Every login reads keys in one place. */
class KeysIT {
    private static Unpacked unpacked;

    @BeforeAll
    static void unpack(@TempDir Path folder) throws Exception {
        unpacked = Unpacked.in(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "RSA, SHA256withRSA, RSA PRIVATE KEY",
        "RSA, SHA256withRSA, PRIVATE KEY",
        "EC, SHA256withECDSA, EC PRIVATE KEY",
        "EC, SHA256withECDSA, PRIVATE KEY",
        "Ed25519, Ed25519, PRIVATE KEY"
    })
    void aClientKeyIsRead(String algorithm, String signature, String form, @TempDir Path folder) throws Exception {
        // The JDK's EC keys do not name their curve in the traditional form.
        KeyPairGenerator generator = algorithm.equals("EC")
                ? KeyPairGenerator.getInstance(algorithm, new BouncyCastleProvider())
                : KeyPairGenerator.getInstance(algorithm);
        generator.initialize(Map.of("RSA", 2048, "EC", 256, "Ed25519", 255).get(algorithm));
        KeyPair keys = generator.generateKeyPair();
        X500Name name = new X500Name("CN=nodeaddr");
        Date now = Date.from(Instant.now());
        Path pem = folder.resolve("client.pem");
        try (JcaPEMWriter writer = new JcaPEMWriter(Files.newBufferedWriter(pem))) {
            writer.writeObject(new JcaX509v3CertificateBuilder(name, BigInteger.ONE, now, now, name, keys.getPublic())
                    .build(new JcaContentSignerBuilder(signature).build(keys.getPrivate())));
            writer.writeObject(
                    form.equals("PRIVATE KEY") ? new JcaPKCS8Generator(keys.getPrivate(), null) : keys.getPrivate());
        }
        Path conf = Files.writeString(folder.resolve("cloud.conf"), """
                [Global]
                auth-url = https://127.0.0.1:1/v3
                application-credential-id = id
                application-credential-secret = secret
                cert-file = %1$s
                key-file = %1$s
                """.formatted(pem));

        Result result =
                unpacked.run(Map.of(), unpacked.file("bin/nodeaddr"), "config", "check", "--cloud-config", conf);

        assertThat(pem).content().contains("-----BEGIN " + form + "-----");
        assertThat(result.status()).as(result.output()).isZero();
    }
}
