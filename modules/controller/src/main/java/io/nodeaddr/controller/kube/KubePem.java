package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nodeaddr.cloud.http.KeyPairs;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.TextFile;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.jspecify.annotations.Nullable;

/** PEM text from a kubeconfig. As in kubectl, a block that is damaged or of another kind is passed over. */
final class KubePem {
    private static final Pattern KEY = Pattern.compile("-----BEGIN ([A-Z ]*PRIVATE KEY)-----[^-]*+-----END \\1-----");

    private KubePem() {}

    /** The text of a key that ends in {@code -data}, or else of the file. Empty if neither is given. */
    static String read(@Nullable String data, @Nullable String file) {
        if (data == null || data.isEmpty()) {
            return file == null || file.isEmpty() ? "" : new String(TextFile.read(Path.of(file)), UTF_8);
        }
        try {
            return data.contains("-----")
                    ? data
                    : new String(Base64.getMimeDecoder().decode(data), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new UserFacingException("a certificate or key in the kubeconfig is not base64. Copy it again.");
        }
    }

    /** The first key, if it is the certificate's. */
    static Optional<PrivateKey> keyOf(X509Certificate certificate, String text) {
        try (PEMParser parser = new PEMParser(new StringReader(
                KEY.matcher(text).results().map(MatchResult::group).findFirst().orElse("")))) {
            Object block = parser.readObject();
            if (!((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
                    instanceof PrivateKeyInfo info)) {
                return Optional.empty();
            }
            PrivateKey key = new JcaPEMKeyConverter().getPrivateKey(info);
            return Optional.of(key).filter(own -> KeyPairs.match(own, certificate));
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            return Optional.empty();
        }
    }
}
