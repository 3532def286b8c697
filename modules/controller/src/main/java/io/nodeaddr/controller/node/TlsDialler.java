package io.nodeaddr.controller.node;

import com.google.common.hash.Hashing;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.policy.move.Handshake;
import io.nodeaddr.core.policy.move.Handshake.Connection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** Shakes hands to read the kubelet's certificate. It verifies nothing, and sends no credential and no request. */
public final class TlsDialler implements Dialler {
    private static final int TIMEOUT_MILLIS = 2000;
    private static final Pattern COMMON_NAME = Pattern.compile("(?:^|,)CN=([^,+]*)");
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;

    @Override
    public Handshake shakeHands(IpAddress address, int port) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(address.toInetAddress(), port), TIMEOUT_MILLIS);
            return new Handshake(Connection.OPEN, certificateOn(socket));
        } catch (SocketTimeoutException e) {
            return Handshake.withoutCertificate(Connection.TIMEOUT);
        } catch (IOException e) {
            boolean refused = e instanceof ConnectException
                    && String.valueOf(e.getMessage()).contains("refused");
            return Handshake.withoutCertificate(refused ? Connection.REFUSED : Connection.UNREACHABLE);
        }
    }

    private static Optional<Handshake.Certificate> certificateOn(Socket socket) {
        // A read timeout would let a peer that sends a byte now and then hold the thread.
        CompletableFuture.delayedExecutor(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> close(socket));
        try {
            // A context of its own, since a resumed session would show the certificate of an earlier handshake.
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[0], new TrustManager[] {new AnyServer()}, null);
            try (SSLSocket tls = (SSLSocket) context.getSocketFactory()
                    .createSocket(socket, socket.getInetAddress().getHostAddress(), socket.getPort(), false)) {
                tls.startHandshake();
                return Optional.of(read((X509Certificate) tls.getSession().getPeerCertificates()[0]));
            }
        } catch (IOException | GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    private static Handshake.Certificate read(X509Certificate certificate) throws GeneralSecurityException {
        Matcher subject =
                COMMON_NAME.matcher(certificate.getSubjectX500Principal().getName());
        return new Handshake.Certificate(
                Hashing.sha256().hashBytes(certificate.getEncoded()).toString(),
                subject.find() ? subject.group(1) : "",
                names(certificate, DNS_NAME).collect(Collectors.toSet()),
                names(certificate, IP_ADDRESS)
                        .flatMap(name -> IpAddress.parse(name).stream())
                        .collect(Collectors.toSet()));
    }

    private static Stream<String> names(X509Certificate certificate, int type) throws CertificateParsingException {
        return Stream.ofNullable(certificate.getSubjectAlternativeNames())
                .flatMap(Collection::stream)
                .filter(name -> name.get(0).equals(type))
                .map(name -> name.get(1).toString());
    }

    private static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class AnyServer implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
