package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import io.fabric8.kubernetes.client.Config;
import io.nodeaddr.cloud.http.Pem;
import io.nodeaddr.cloud.http.SystemRoots;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.Environment;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import nl.altindag.ssl.SSLFactory;
import nl.altindag.ssl.util.CertificateUtils;
import nl.altindag.ssl.util.TrustManagerUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which server is the API server, by kubectl's rules: one that the cluster's CA alone vouches for, by the right name. */
final class ServerTrust {
    private static final Logger log = LoggerFactory.getLogger(ServerTrust.class);

    private final boolean insecure;
    private final String serverName;

    /** Null unless the CA comes from a file. */
    private final @Nullable String caFile;

    private String lastRead;
    private volatile X509ExtendedTrustManager manager;

    ServerTrust(Config config) {
        insecure = config.isTrustCerts();
        serverName = Strings.nullToEmpty(config.getTlsServerName());
        caFile = Strings.isNullOrEmpty(config.getCaCertData()) ? Strings.emptyToNull(config.getCaCertFile()) : null;
        lastRead = KubePem.read(config.getCaCertData(), caFile);
        if (insecure && hasCa(config)) {
            throw new UserFacingException("the kubeconfig has both a CA and insecure-skip-tls-verify. Remove one.");
        } else if (insecure) {
            manager = TrustManagerUtils.createUnsafeTrustManager();
        } else if (hasCa(config)) {
            manager = TrustManagerUtils.createTrustManager(authorities(lastRead));
        } else {
            manager = TrustManagerUtils.createTrustManagerWithJdkTrustedCertificates();
        }
    }

    static void useSystemRootsIfNoCa(Config config, Environment environment) {
        if (hasCa(config) || config.isTrustCerts() || !config.getMasterUrl().startsWith("https")) {
            return;
        }
        String roots = SystemRoots.read(environment).stream()
                .map(CertificateUtils::convertToPem)
                .collect(Collectors.joining("\n"));
        config.setCaCertData(Base64.getEncoder().encodeToString(roots.getBytes(UTF_8)));
    }

    /** Takes up a change of the CA's file, and says whether there was one. A file that cannot be used changes nothing. */
    synchronized boolean reload() {
        String former = lastRead;
        try {
            lastRead = caFile == null ? former : KubePem.read(null, caFile);
        } catch (UserFacingException e) {
            lastRead = "";
        }
        if (lastRead.equals(former)) {
            return false;
        }
        try {
            manager = TrustManagerUtils.createTrustManager(authorities(lastRead));
            return true;
        } catch (UserFacingException e) {
            log.warn(
                    "Keeping the cluster's former CA, since no valid PEM certificate can be read from {}. Check that file.",
                    caFile);
            return false;
        }
    }

    X509TrustManager manager() {
        return manager;
    }

    HostnameVerifier verifier(HostnameVerifier standard) {
        return (host, session) -> insecure || standard.verify(serverName.isEmpty() ? host : serverName, session);
    }

    /** Sockets that show this client certificate, or none if it is empty. */
    SSLSocketFactory sockets(String certificate, String key) {
        SSLFactory.Builder builder = SSLFactory.builder().withTrustMaterial(manager);
        if (!certificate.isEmpty()) {
            List<X509Certificate> chain = Pem.readableCertificates(certificate);
            PrivateKey own = chain.stream()
                    .findFirst()
                    .flatMap(first -> KubePem.keyOf(first, key))
                    .orElseThrow(
                            () -> new UserFacingException(
                                    "the kubeconfig's client certificate and key cannot be used. Give a PEM certificate with its own unencrypted RSA, EC or Ed25519 key."));
            builder.withIdentityMaterial(own, new char[0], chain);
        }
        if (!serverName.isEmpty()) {
            // The JDK sends no name with an underscore.
            List<SNIServerName> names = InetAddresses.isInetAddress(serverName) || serverName.contains("_")
                    ? List.of()
                    : List.of(new SNIHostName(serverName));
            builder.withSslParametersEnhancer(parameters -> parameters.setServerNames(names));
        }
        return builder.build().getSslSocketFactory();
    }

    private static boolean hasCa(Config config) {
        return !Strings.isNullOrEmpty(config.getCaCertData()) || !Strings.isNullOrEmpty(config.getCaCertFile());
    }

    /** Java, unlike Go, would go on trusting a root that has expired. */
    private static List<X509Certificate> authorities(String pem) {
        List<X509Certificate> valid = Pem.readableCertificates(pem).stream()
                .filter(each -> each.getNotAfter().toInstant().isAfter(Instant.now()))
                .distinct()
                .toList();
        if (valid.isEmpty()) {
            throw new UserFacingException(
                    "the cluster's CA holds no PEM certificate that is still valid. Check the kubeconfig's certificate-authority.");
        }
        return valid;
    }
}
