package io.nodeaddr.cloud.http;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSocket;
import nl.altindag.ssl.SSLFactory;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;

/**
 * Whom to trust, and which certificate to show.
 *
 * @param roots the CAs that the settings name, or else the {@link SystemRoots}
 * @param insecure whether the server's certificate and name go unchecked
 * @param thumbprint the SHA-1 or SHA-256, in hex digits, of a certificate that is trusted whatever its issuer and name
 */
public record Tls(
        List<Certificate> roots, Optional<Pem.Identity> identity, boolean insecure, Optional<String> thumbprint) {

    public static Tls trusting(List<Certificate> roots) {
        return new Tls(roots, Optional.empty(), false, Optional.empty());
    }

    OkHttpClient.Builder applyTo(OkHttpClient.Builder client) {
        SSLFactory.Builder builder = SSLFactory.builder();
        identity.ifPresent(own -> builder.withIdentityMaterial(own.key(), new char[0], own.chain()));
        if (insecure) {
            builder.withUnsafeTrustMaterial();
            client.hostnameVerifier((host, session) -> true);
        } else {
            builder.withTrustMaterial(roots);
            client.addNetworkInterceptor(Tls::checkDates);
        }
        if (!insecure && thumbprint.isPresent()) {
            HostnameVerifier byName = client.build().hostnameVerifier();
            builder.withTrustEnhancer(peer -> isPinned(peer.getChain()[0]));
            client.hostnameVerifier((host, session) -> byName.verify(host, session) || isPinned(session));
        }
        SSLFactory tls = builder.build();
        return client.sslSocketFactory(
                tls.getSslSocketFactory(), tls.getTrustManager().orElseThrow());
    }

    /** Java, unlike Go, looks at no date of a certificate that is pinned or is itself among the roots. */
    private static Response checkDates(Interceptor.Chain chain) throws IOException {
        if (requireNonNull(chain.connection()).socket() instanceof SSLSocket socket) {
            try {
                ((X509Certificate) socket.getSession().getPeerCertificates()[0]).checkValidity();
            } catch (CertificateException e) {
                throw new SSLException(e);
            }
        }
        return chain.proceed(chain.request());
    }

    private boolean isPinned(SSLSession session) {
        try {
            return isPinned(session.getPeerCertificates()[0]);
        } catch (SSLPeerUnverifiedException e) {
            return false;
        }
    }

    private boolean isPinned(Certificate certificate) {
        String wanted = thumbprint.orElseThrow();
        try {
            MessageDigest digest = MessageDigest.getInstance(wanted.length() == 40 ? "SHA-1" : "SHA-256");
            return HexFormat.of()
                    .formatHex(digest.digest(certificate.getEncoded()))
                    .equalsIgnoreCase(wanted);
        } catch (GeneralSecurityException e) {
            return false;
        }
    }
}
