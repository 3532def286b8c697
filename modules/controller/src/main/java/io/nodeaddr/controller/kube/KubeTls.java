package io.nodeaddr.controller.kube;

import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import io.nodeaddr.cloud.http.Pem;
import io.nodeaddr.cloud.http.SystemRoots;
import io.nodeaddr.core.UserFacingException;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.X509TrustManager;
import nl.altindag.ssl.SSLFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * TLS to the API server, by kubectl's rules. fabric8's own set-up trusts the JVM's roots beside the cluster's CA,
 * refuses keys that kubectl takes, and never reloads a file.
 */
final class KubeTls {
    private static final Logger log = LoggerFactory.getLogger(KubeTls.class);

    private final KubeConfig config;
    private final boolean insecure;
    private final String serverName;
    private List<String> lastRead;
    private Sockets sockets;

    KubeTls(KubeConfig config, Credential credential) {
        this.config = config;
        insecure = Boolean.TRUE.equals(config.cluster().getInsecureSkipTlsVerify());
        serverName = Strings.nullToEmpty(config.cluster().getTlsServerName());
        if (insecure && config.hasCa()) {
            throw new UserFacingException("the kubeconfig has both a CA and insecure-skip-tls-verify. Remove one.");
        }
        String ca = config.readCa();
        lastRead = List.of(ca, credential.certificate(), credential.key());
        sockets = build(ca, credential);
    }

    synchronized Sockets sockets() {
        return sockets;
    }

    /** A changed CA or client certificate gets a new socket factory, so that OkHttp reuses no old connection. */
    synchronized Sockets reload(Credential credential) {
        String ca = readCaOrNothing();
        List<String> read = List.of(ca, credential.certificate(), credential.key());
        if (!read.equals(lastRead)) {
            lastRead = read;
            try {
                sockets = build(ca, credential);
            } catch (UserFacingException e) {
                // A certificate and its key are not written at the same instant, and the old pair may still be valid.
                log.warn("Keeping the former CA and client certificate, since {}", e.getMessage());
            }
        }
        return sockets;
    }

    HostnameVerifier verifier(HostnameVerifier standard) {
        return (host, session) -> insecure || standard.verify(serverName.isEmpty() ? host : serverName, session);
    }

    private String readCaOrNothing() {
        try {
            return config.readCa();
        } catch (UserFacingException e) {
            return "";
        }
    }

    private Sockets build(String ca, Credential credential) {
        SSLFactory.Builder builder = SSLFactory.builder();
        if (insecure) {
            builder.withUnsafeTrustMaterial();
        } else {
            builder.withTrustMaterial(roots(ca));
        }
        if (!credential.certificate().isEmpty()) {
            List<X509Certificate> chain = Pem.certificatesIn(credential.certificate());
            PrivateKey key = Pem.privateKeyIn(credential.key())
                    .filter(found -> !chain.isEmpty() && Pem.isKeyOf(found, chain.get(0)))
                    .orElseThrow(
                            () -> new UserFacingException(
                                    "the kubeconfig's client certificate and key cannot be used. Give a PEM certificate with its own unencrypted RSA, EC or Ed25519 key."));
            builder.withIdentityMaterial(key, new char[0], chain);
        }
        if (!serverName.isEmpty()) {
            // The JDK sends no name with an underscore.
            List<SNIServerName> names = InetAddresses.isInetAddress(serverName) || serverName.contains("_")
                    ? List.of()
                    : List.of(new SNIHostName(serverName));
            builder.withSslParametersEnhancer(parameters -> parameters.setServerNames(names));
        }
        SSLFactory tls = builder.build();
        return new Sockets(tls.getSslSocketFactory(), tls.getTrustManager().orElseThrow());
    }

    /** Leaves out expired roots, which Java, unlike Go, would go on trusting. */
    private List<X509Certificate> roots(String ca) {
        List<? extends Certificate> all =
                config.hasCa() ? Pem.certificatesIn(ca) : SystemRoots.read(config.environment());
        List<X509Certificate> valid = all.stream()
                .map(X509Certificate.class::cast)
                .filter(each -> each.getNotAfter().toInstant().isAfter(Instant.now()))
                .distinct()
                .toList();
        if (valid.isEmpty()) {
            throw new UserFacingException(
                    "the cluster's CA holds no PEM certificate that is still valid. Check the kubeconfig's certificate-authority.");
        }
        return valid;
    }

    record Sockets(SSLSocketFactory factory, X509TrustManager trustManager) {}
}
