package io.nodeaddr.testkit.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A proxy that wants a password for a tunnel, and then stands in for the TLS of the cloud behind it. */
final class TlsProxy {
    static final String HOST = "cloud_api.behind-the-proxy.test";

    private static final String STORE_PASSWORD = "changeit";

    private final SSLContext tls = SSLContext.getInstance("TLS");
    private final String userAndPassword;
    private final byte[] certificate;

    TlsProxy(Path folder, String userAndPassword) throws IOException, GeneralSecurityException, InterruptedException {
        this.userAndPassword = userAndPassword;
        Path file = folder.resolve("keys.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=cloud",
                        "-ext",
                        "san=dns:*.behind-the-proxy.test,ip:127.0.0.1",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .start()
                .waitFor();
        KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, STORE_PASSWORD.toCharArray());
        tls.init(keys.getKeyManagers(), null, null);
        certificate = store.getCertificate(store.aliases().nextElement()).getEncoded();
    }

    /** The self-signed certificate of both the proxy and the cloud. */
    String pem() {
        return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                .formatted(Base64.getMimeEncoder().encodeToString(certificate));
    }

    Relay.Handshake speaking(String scheme) {
        return client -> {
            Socket near = scheme.equals("https") ? secure(client) : client;
            if (!(scheme.equals("socks5") ? socksHandshake(near) : greetHttp(near))) {
                throw new IOException("not admitted");
            }
            return secure(near);
        };
    }

    private Socket secure(Socket client) throws IOException {
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(client, null, client.getPort(), true);
        socket.setUseClientMode(false);
        return socket;
    }

    private boolean greetHttp(Socket client) throws IOException {
        // The client sends nothing more until it has the reply, so the reader takes none of the handshake.
        BufferedReader reader = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        List<String> head = reader.lines().takeWhile(line -> !line.isEmpty()).toList();
        boolean admitted = head.contains("CONNECT " + HOST + ":443 HTTP/1.1")
                && head.contains("Proxy-Authorization: Basic "
                        + Base64.getEncoder().encodeToString(userAndPassword.getBytes(UTF_8)));
        String status = admitted ? "200 OK" : "407 Proxy Authentication Required";
        client.getOutputStream().write(("HTTP/1.1 " + status + "\r\nContent-Length: 0\r\n\r\n").getBytes(UTF_8));
        return admitted;
    }

    /** RFC 1928, with the login of RFC 1929. */
    private boolean socksHandshake(Socket client) throws IOException {
        DataInputStream in = new DataInputStream(client.getInputStream());
        OutputStream out = client.getOutputStream();
        in.skipNBytes(1);
        counted(in);
        out.write(new byte[] {5, 2});
        in.skipNBytes(1);
        boolean known = (counted(in) + ":" + counted(in)).equals(userAndPassword);
        out.write(new byte[] {1, (byte) (known ? 0 : 1)});
        in.skipNBytes(4);
        boolean admitted = known && (counted(in) + ":" + in.readUnsignedShort()).equals(HOST + ":443");
        out.write(new byte[] {5, (byte) (admitted ? 0 : 2), 0, 1, 0, 0, 0, 0, 0, 0});
        return admitted;
    }

    private static String counted(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readUnsignedByte()), UTF_8);
    }
}
