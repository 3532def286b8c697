package io.nodeaddr.azure;

import static io.nodeaddr.testkit.Clouds.find;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoginTest extends AgainstFakeAzure {
    private static final String NO_SECRET = "\"aadClientSecret\": \"\"";

    @TempDir
    Path folder;

    @Test
    void aRefusedSecretIsSentOnceAndNeverQuoted() {
        Cloud cloud = connect("\"aadClientSecret\": \"mistyped\"");

        for (int i = 0; i < 3; i++) {
            assertThatThrownBy(cloud::logIn)
                    .hasMessageContaining("invalid_client, AADSTS7000215")
                    .hasMessageNotContaining("mistyped");
        }
        assertThat(fake.requests())
                .filteredOn(request -> request.method().equals("POST"))
                .hasSize(1);
    }

    @Test
    void aRevokedTokenIsReplaced() {
        NodeIdentity node = byId(fake.add(Machine.worker(0)));
        Cloud cloud = connect();
        cloud.logIn();
        fake.revokeTokens();

        assertThat(find(cloud, node)).isInstanceOf(Lookup.Found.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/metadata/endpoints", "/token"})
    void aLoginThatIsNotFoundMakesNoVmMissing(String path) {
        fake.fault((request, reply) -> request.path().endsWith(path) ? Reply.html(404, "Not Found") : reply);

        assertThat(causeOf(find(connect(), byId(fake.add(Machine.worker(0)))))).contains("HTTP 404");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "<html>Please sign in</html>"})
    void aLoginThatGivesNoTokenSaysSo(String body) {
        fake.fault((request, reply) -> request.path().endsWith("/token") ? Reply.of(200, "text/plain", body) : reply);

        assertThatThrownBy(connect()::logIn).isInstanceOf(CloudException.class).hasMessageContaining("gave no token");
    }

    @Test
    void aWorkloadIdentityComesFirstAndIsReadAtEachLogin() throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "first\n");
        variables.put("AZURE_FEDERATED_TOKEN_FILE", file.toString());
        Cloud cloud = connect("\"useManagedIdentityExtension\": true");
        assertThat(cloud.logIn()).contains("workload identity");
        assertThat(lastLogin().first("client_assertion")).isEqualTo("first");

        Files.writeString(file, "second");
        fake.revokeTokens();
        cloud.logIn();

        assertThat(lastLogin().first("client_assertion")).isEqualTo("second");
    }

    @ParameterizedTest
    @CsvSource({"'', client_id", "1d000000-0000-4000-8000-000000000001, client_id", "/subscriptions/s/id, mi_res_id"})
    void aManagedIdentityAsksTheMetadataService(String id, String parameter) {
        connect("\"useManagedIdentityExtension\": true", "\"userAssignedIdentityID\": \"" + id + "\"")
                .logIn();

        assertThat(lastLogin().path()).isEqualTo("/metadata/identity/oauth2/token");
        assertThat(lastLogin().first(parameter)).isEqualTo(id);
    }

    @Test
    void aCertificateMayBePemOrPkcs12() throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        X500Name name = new X500Name("CN=nodeaddr");
        Date now = Date.from(Instant.now());
        Certificate certificate = new JcaX509CertificateConverter()
                .getCertificate(new JcaX509v3CertificateBuilder(name, BigInteger.ONE, now, now, name, keys.getPublic())
                        .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate())));
        StringWriter pem = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(pem)) {
            writer.writeObject(keys.getPrivate()); // as PKCS #1, which the SDK cannot read
            writer.writeObject(certificate);
        }
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("own", keys.getPrivate(), "open".toCharArray(), new Certificate[] {certificate});
        ByteArrayOutputStream pfx = new ByteArrayOutputStream();
        store.store(pfx, "open".toCharArray());
        String pemPath =
                "\"aadClientCertPath\": \"" + Files.writeString(folder.resolve("own.pem"), pem.toString()) + "\"";
        String pfxPath = "\"aadClientCertPath\": \"" + Files.write(folder.resolve("own.pfx"), pfx.toByteArray()) + "\"";

        for (String members : List.of(pemPath, pfxPath + ", \"aadClientCertPassword\": \"open\"")) {
            assertThat(connect(NO_SECRET, members).logIn()).contains("the certificate of client");
            assertThat(lastLogin().first("client_assertion")).startsWith("ey");
        }
        assertThatThrownBy(() -> connect(NO_SECRET, pfxPath)).hasMessageContaining("that aadClientCertPassword opens");
    }

    @Test
    void azureStackGetsItsOlderApiVersions() {
        NodeIdentity node = byId(fake.add(Machine.worker(0)));
        String stack = "\"cloud\": \"AzureStackCloud\"";

        find(connect(stack), node);
        assertThat(reads())
                .extracting(request -> request.first("api-version"))
                .containsOnly("2020-06-01", "2018-11-01");

        fake.forgetRequests();
        find(connect(stack, "\"disableAzureStackCloud\": true"), node);
        assertThat(reads())
                .hasSize(3)
                .allMatch(request -> request.first("api-version").compareTo("2025") > 0);
    }
}
