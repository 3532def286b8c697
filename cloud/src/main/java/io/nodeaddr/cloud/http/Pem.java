package io.nodeaddr.cloud.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.Setting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/**
 * Reads PEM text as Go does: comments, damaged blocks and blocks of other kinds are skipped.
 *
 * @param key the name of the setting that gives the text, for errors
 */
public record Pem(String key, Setting<String> text) {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z ]+)-----([^-]*+)-----END \\1-----");
    private static final Map<String, String> SIGNATURES = Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA");

    /** The file that the setting names. */
    public static Pem read(String key, Setting<String> path, Environment environment) {
        if (path.value().contains("-----BEGIN")) {
            throw new ConfException(
                    path.origin(), "this is PEM text, where a path belongs. Save it as a file, and name that.");
        }
        return new Pem(key, path.with(new String(environment.read(path), UTF_8)));
    }

    /** At least one. */
    public List<Certificate> certificates() {
        List<Certificate> found = List.copyOf(certificatesIn(text.value()));
        if (found.isEmpty()) {
            throw error(key + " holds no certificate. It needs PEM text with a -----BEGIN CERTIFICATE----- line.");
        }
        return found;
    }

    /** The private key in this text, with the certificates that it belongs to. */
    public Identity keyOf(Pem certificates) {
        List<Certificate> chain = certificates.certificates();
        PrivateKey privateKey = privateKeyIn(text.value())
                .orElseThrow(() -> error(
                        key + " holds no usable private key. Give an unencrypted RSA, EC or Ed25519 key as PEM."));
        if (!isKeyOf(privateKey, chain.get(0))) {
            throw error("%s is not the key of the first certificate in %s. Give a matching pair."
                    .formatted(key, certificates.key()));
        }
        return new Identity(privateKey, chain);
    }

    public static List<X509Certificate> certificatesIn(String text) {
        return blocks(text, "CERTIFICATE")
                .flatMap(block -> parseCertificate(block).stream())
                .toList();
    }

    public static Optional<PrivateKey> privateKeyIn(String text) {
        return blocks(text, ".*PRIVATE KEY").findFirst().flatMap(Pem::parsePrivateKey);
    }

    /** TLS libraries accept any key beside a certificate, and fail only in the handshake. */
    public static boolean isKeyOf(PrivateKey key, Certificate certificate) {
        try {
            Signature proof = Signature.getInstance(SIGNATURES.getOrDefault(key.getAlgorithm(), key.getAlgorithm()));
            proof.initSign(key);
            proof.update((byte) 0); // the JDK verifies no Ed25519 signature of an empty message
            byte[] signature = proof.sign();
            proof.initVerify(certificate.getPublicKey());
            proof.update((byte) 0);
            return proof.verify(signature);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }

    /** The parsers get one block at a time, without indentation, since they would stop at the first damaged one. */
    private static Stream<String> blocks(String text, String kind) {
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).matches(kind))
                .map(block -> "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                        .formatted(block.group(1), block.group(2).strip()));
    }

    private static Optional<X509Certificate> parseCertificate(String block) {
        try {
            return Optional.of((X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(block.getBytes(UTF_8))));
        } catch (CertificateException e) {
            return Optional.empty();
        }
    }

    private static Optional<PrivateKey> parsePrivateKey(String block) {
        try (PEMParser parser = new PEMParser(new StringReader(block))) {
            Object parsed = parser.readObject();
            Object key = parsed instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : parsed;
            return key instanceof PrivateKeyInfo info
                    ? Optional.of(new JcaPEMKeyConverter().getPrivateKey(info))
                    : Optional.empty();
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            return Optional.empty();
        }
    }

    private ConfException error(String problem) {
        return new ConfException(text.origin(), problem);
    }

    /** A client certificate. */
    public record Identity(PrivateKey key, List<Certificate> chain) {
        @Override
        public String toString() {
            return "a client certificate";
        }
    }
}
