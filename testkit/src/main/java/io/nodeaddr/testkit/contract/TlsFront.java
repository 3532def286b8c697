package io.nodeaddr.testkit.contract;

import com.google.common.io.Resources;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Gives a fake cloud HTTPS, with WireMock's self-signed certificate, which names no host. It passes plain HTTP on as it
 * is, for a proxy that has ended the TLS itself.
 */
public final class TlsFront implements AutoCloseable {
    private static final char[] STORE_PASSWORD = "password".toCharArray();
    private static final int TLS_HANDSHAKE = 0x16;

    private final SSLContext tls;
    private final byte[] certificate;
    private final Relay relay;

    public TlsFront(String targetUrl) {
        try (InputStream in = Resources.getResource("keystore").openStream()) {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(in, STORE_PASSWORD);
            certificate = store.getCertificate(store.aliases().nextElement()).getEncoded();
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, STORE_PASSWORD);
            tls = SSLContext.getInstance("TLS");
            tls.init(keys.getKeyManagers(), null, null);
            relay = new Relay("127.0.0.1", targetUrl, this::greet);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("cannot serve HTTPS on loopback", e);
        }
    }

    public String url() {
        return "https://127.0.0.1:" + relay.port();
    }

    /** In DER. */
    public byte[] certificate() {
        return certificate.clone();
    }

    @Override
    public void close() {
        try {
            relay.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Socket greet(Socket client) throws IOException {
        int first = client.getInputStream().read();
        InputStream consumed = new ByteArrayInputStream(new byte[] {(byte) first});
        if (first == TLS_HANDSHAKE) {
            return tls.getSocketFactory().createSocket(client, consumed, true);
        }
        InputStream whole = new SequenceInputStream(consumed, client.getInputStream());
        return new Socket() {
            @Override
            public InputStream getInputStream() {
                return whole;
            }

            @Override
            public OutputStream getOutputStream() throws IOException {
                return client.getOutputStream();
            }
        };
    }
}
