package io.nodeaddr.controller.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.node.TlsDialler;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.policy.move.Handshake;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsDiallerTest {
    private static final IpAddress LOOPBACK = IpAddress.of("127.0.0.1");

    @ParameterizedTest
    @CsvSource({"worker-1, RSA", "10.0.0.5, EC"})
    void itReadsAnyCertificateAndSendsNoRequest(String name, String algorithm) throws Exception {
        try (ServerSocket kubelet = serving(Pki.CA.issue(name, algorithm))) {
            FutureTask<Integer> firstByte = new FutureTask<>(() -> {
                try (Socket accepted = kubelet.accept()) {
                    return accepted.getInputStream().read();
                } catch (IOException e) {
                    return -1; // the dialler may hang up on the server's session ticket
                }
            });
            new Thread(firstByte).start();

            Handshake.Certificate shown = new TlsDialler()
                    .shakeHands(LOOPBACK, kubelet.getLocalPort())
                    .certificate()
                    .orElseThrow();

            assertThat(shown.commonName()).isEqualTo(name);
            assertThat(Stream.concat(
                            shown.dnsNames().stream(), shown.ips().stream().map(IpAddress::toString)))
                    .containsExactly(name);
            assertThat(firstByte.get()).isEqualTo(-1);
        }
    }

    @Test
    void aPeerThatSaysNothingIsOpenAndShowsNoCertificate() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, LOOPBACK.toInetAddress())) {
            assertThat(new TlsDialler().shakeHands(LOOPBACK, silent.getLocalPort()))
                    .isEqualTo(Handshake.withoutCertificate(Handshake.Connection.OPEN));
        }
    }

    @Test
    void aPortOnWhichNothingListensIsRefused() throws IOException {
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(LOOPBACK.toInetAddress(), 0));

            assertThat(new TlsDialler()
                            .shakeHands(LOOPBACK, reserved.getLocalPort())
                            .connection())
                    .hasToString("refused");
        }
    }

    private static ServerSocket serving(Pki pki) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("kubelet", pki.keys().getPrivate(), new char[0], new Certificate[] {pki.certificate()});
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, new char[0]);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context.getServerSocketFactory().createServerSocket(0, 1, LOOPBACK.toInetAddress());
    }
}
