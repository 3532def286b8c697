import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;

/** Usage: java TrustStore.java STORE CERTIFICATE... It does what keytool would, without a JVM for each certificate. */
class TrustStore {
    public static void main(String[] arguments) throws Exception {
        // JKS, because the JDK reads a store without its password, and PKCS12 would then look empty.
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (int i = 1; i < arguments.length; i++) {
            try (var in = Files.newInputStream(Path.of(arguments[i]))) {
                store.setCertificateEntry("root-" + i, CertificateFactory.getInstance("X.509").generateCertificate(in));
            }
        }
        try (var out = Files.newOutputStream(Path.of(arguments[0]))) {
            store.store(out, "changeit".toCharArray());
        }
    }
}
