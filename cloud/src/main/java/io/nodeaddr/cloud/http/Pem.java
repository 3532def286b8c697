package io.nodeaddr.cloud.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.Setting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/**
 * PEM text that a setting gives. As in Go, comments and blocks of other kinds are passed over.
 *
 * @param key the setting's name, for errors
 */
public record Pem(String key, Setting<String> text) {
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*+-----END CERTIFICATE-----");

    /** For text that no setting of a cloud gives. As in Go, a damaged certificate is passed over. */
    public static List<X509Certificate> readableCertificates(String text) {
        return CERTIFICATE
                .matcher(text)
                .results()
                .flatMap(block -> certificate(block.group()).stream())
                .toList();
    }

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
        List<Certificate> found = new ArrayList<>();
        try (PemReader reader = new PemReader(reader())) {
            for (PemObject block = reader.readPemObject(); block != null; block = reader.readPemObject()) {
                if (block.getType().equals("CERTIFICATE")) {
                    found.add(CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(block.getContent())));
                }
            }
        } catch (IOException | CertificateException | IllegalStateException e) {
            throw error("certificate %d in %s is damaged. Copy it again.".formatted(found.size() + 1, key));
        }
        if (found.isEmpty()) {
            throw error(key + " holds no certificate. It needs PEM text with a -----BEGIN CERTIFICATE----- line.");
        }
        return found;
    }

    /** The private key in this text, with the certificates that it belongs to. */
    public Identity keyOf(Pem certificates) {
        List<Certificate> chain = certificates.certificates();
        PrivateKey own = privateKey()
                .orElseThrow(() -> error(
                        key + " holds no usable private key. Give an unencrypted RSA, EC or Ed25519 key as PEM."));
        if (!KeyPairs.match(own, chain.get(0))) {
            throw error("%s is not the key of the first certificate in %s. Give a matching pair."
                    .formatted(key, certificates.key()));
        }
        return new Identity(own, chain);
    }

    private static Optional<X509Certificate> certificate(String block) {
        try {
            return Optional.of((X509Certificate) CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(block.getBytes(UTF_8))));
        } catch (CertificateException e) {
            return Optional.empty();
        }
    }

    private Optional<PrivateKey> privateKey() {
        try (PEMParser parser = new PEMParser(reader())) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
                        instanceof PrivateKeyInfo info) {
                    return Optional.of(new JcaPEMKeyConverter().getPrivateKey(info));
                }
            }
            return Optional.empty();
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            return Optional.empty();
        }
    }

    /** A block counts only at the start of a line, so a byte-order mark or a manifest's indentation would hide it. */
    private StringReader reader() {
        return new StringReader(
                text.value().replace("-----BEGIN", "\n-----BEGIN").replace("-----END", "\n-----END"));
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
