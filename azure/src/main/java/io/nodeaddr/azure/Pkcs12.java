package io.nodeaddr.azure;

import io.nodeaddr.cloud.http.Pem;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.Setting;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;

/** The CCM takes a certificate with its key as PKCS #12 or as PEM, of which the SDK reads only some forms. */
final class Pkcs12 {
    private Pkcs12() {}

    static byte[] read(String key, Setting<String> path, String password, Environment environment) {
        Pem pem = Pem.read(key, path, environment);
        char[] chars = password.toCharArray();
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            if (pem.text().value().contains("-----BEGIN")) {
                Pem.Identity identity = pem.keyOf(pem);
                store.load(null, null);
                store.setKeyEntry(
                        "client", identity.key(), chars, identity.chain().toArray(Certificate[]::new));
            } else {
                store.load(new ByteArrayInputStream(environment.read(path)), chars);
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            store.store(bytes, chars);
            return bytes.toByteArray();
        } catch (IOException | GeneralSecurityException e) {
            throw new ConfException(
                    path.origin(),
                    key + " is neither PEM nor a PKCS #12 file that aadClientCertPassword opens. Check both.");
        }
    }
}
