package io.nodeaddr.openstack;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.model.IpAddress;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
    /** The test server answers every request with this status, so a message that has it proves a handshake. */
    private static final String REACHED = "HTTP 418";

    @TempDir
    private Path folder;

    private final List<HttpsServer> servers = new ArrayList<>();

    @AfterEach
    void stop() {
        servers.forEach(server -> server.stop(0));
    }

    @Test
    void trustsOnlyTheConfiguredCa() throws Exception {
        Party server = party("EC", "127.0.0.1");
        Party stranger = party("EC", "127.0.0.1");
        int port = serve(server, Optional.empty());
        String bundle =
                "# roots\n" + pem(stranger.certificate(), stranger.keys().getPrivate(), server.certificate());

        assertThat(outcome(port, "ca-file = " + file(bundle))).contains(REACHED);
        assertThat(outcome(port, "CAFileContents = \"" + bundle.replace("\n", "\\n") + "\""))
                .contains(REACHED);
        assertThat(outcome(port, "ca-file = " + file(pem(stranger.certificate()))))
                .contains("not from a trusted CA");
        assertThat(outcome(port, "")).contains("not from a trusted CA");
    }

    @Test
    void onlyExactlyTrueSkipsTheCaAndTheHostName() throws Exception {
        Party server = party("EC", "127.0.0.9");
        int port = serve(server, Optional.empty());

        assertThat(outcome(port, "ca-file = " + file(pem(server.certificate()))))
                .contains("not valid for that host");
        assertThat(outcome(port, "tls-insecure = yes")).contains("the certificate of Keystone");
        assertThat(outcome(port, "tls-insecure = true")).contains(REACHED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"RSA", "EC"})
    void showsAClientCertificate(String algorithm) throws Exception {
        Party client = party(algorithm, "127.0.0.2");
        int port = serve(party("EC", "127.0.0.1"), Optional.of(client));
        String start = "tls-insecure = true\ncert-file = " + file(pem(client.certificate())) + "\nkey-file = ";
        PrivateKey key = client.keys().getPrivate();

        assertThat(outcome(port, "tls-insecure = true")).doesNotContain(REACHED);
        assertThat(outcome(port, start + file(pem(key)))).contains(REACHED);
        assertThat(outcome(port, start + file(pem(client.certificate(), new JcaPKCS8Generator(key, null)))))
                .contains(REACHED);
        assertThat(outcome(
                        port,
                        start + file(pem(party(algorithm, "127.0.0.2").keys().getPrivate()))))
                .startsWith("cloud.conf:7: key-file is not the key");
        assertThat(outcome(port, start + file("junk"))).startsWith("cloud.conf:7: key-file holds no usable");
    }

    @Test
    void takesAnEd25519Key() throws Exception {
        Party client = party("Ed25519", "127.0.0.2");
        String key = file(pem(new JcaPKCS8Generator(client.keys().getPrivate(), null)))
                .toString();
        int port = serve(party("EC", "127.0.0.1"), Optional.of(client));

        assertThat(outcome(
                        port,
                        "tls-insecure = true\ncert-file = " + file(pem(client.certificate())) + "\nkey-file = " + key))
                .contains(REACHED);
    }

    private static String outcome(int port, String lines) {
        String conf = "[Global]\nauth-url = https://127.0.0.1:" + port + "\ntoken = k\ntenant-id = 1\n" + lines;
        try (Cloud cloud = Rig.connect(conf, Map.of())) {
            return cloud.logIn();
        } catch (UserFacingException e) {
            return e.getMessage();
        }
    }

    private int serve(Party own, Optional<Party> client) throws GeneralSecurityException, IOException {
        char[] password = {};
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("own", own.keys().getPrivate(), password, new Certificate[] {own.certificate()});
        store.setCertificateEntry("client", client.orElse(own).certificate());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        HttpsServer server = HttpsServer.create(
                new InetSocketAddress(IpAddress.of("127.0.0.1").toInetAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = context.getDefaultSSLParameters();
                parameters.setNeedClientAuth(client.isPresent());
                connection.setSSLParameters(parameters);
            }
        });
        server.createContext("/", exchange -> {
            exchange.getRequestBody().close();
            exchange.sendResponseHeaders(418, -1);
            exchange.close();
        });
        server.start();
        servers.add(server);
        return server.getAddress().getPort();
    }

    private static Party party(String algorithm, String address) throws Exception {
        boolean isEdwards = algorithm.equals("Ed25519");
        KeyPairGenerator generator = isEdwards
                ? KeyPairGenerator.getInstance(algorithm)
                : KeyPairGenerator.getInstance(algorithm, new BouncyCastleProvider());
        generator.initialize(isEdwards ? 255 : algorithm.equals("EC") ? 256 : 2048);
        KeyPair keys = generator.generateKeyPair();
        X500Name name = new X500Name("CN=" + UUID.randomUUID());
        Instant now = Instant.now();
        var signed = new JcaX509v3CertificateBuilder(
                        name,
                        BigInteger.ONE,
                        Date.from(now.minusSeconds(60)),
                        Date.from(now.plusSeconds(3600)),
                        name,
                        keys.getPublic())
                .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.iPAddress, address)))
                .build(new JcaContentSignerBuilder(
                                isEdwards ? algorithm : algorithm.equals("EC") ? "SHA256withECDSA" : "SHA256withRSA")
                        .build(keys.getPrivate()));
        return new Party(keys, new JcaX509CertificateConverter().getCertificate(signed));
    }

    /** A bare private key is written in OpenSSL's traditional form. */
    private static String pem(Object... blocks) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            for (Object block : blocks) {
                writer.writeObject(block);
            }
        }
        return text.toString();
    }

    private Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "", ".pem"), text);
    }

    private record Party(KeyPair keys, X509Certificate certificate) {}
}
