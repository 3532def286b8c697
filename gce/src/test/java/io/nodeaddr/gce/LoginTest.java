package io.nodeaddr.gce;

import static io.nodeaddr.testkit.Clouds.find;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.gson.Gson;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.gce.GceLogins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginTest extends AgainstFakeGce {
    private static final String VM_TOKEN = "/service-accounts/default/token";

    private final NodeIdentity node = byId(fake.add(Machine.worker(0)));

    @TempDir
    Path folder;

    @Test
    void asksTheMetadataServerOnlyForWhatTheFileLacksAndOnlyOnce() {
        connect().logIn();
        assertThat(requestsTo("/computeMetadata/")).hasSize(1);
        fake.forgetRequests();

        Cloud cloud = connect("project-id =", "local-zone =");
        assertThat(fake.requests()).isEmpty();

        assertThat(cloud.logIn()).isEqualTo("the VM's service account, project acme-prod, region europe-west1");
        assertThat(find(cloud, byName("worker-0"))).isInstanceOf(Lookup.Found.class);
        assertThat(requestsTo("/computeMetadata/")).hasSize(3);
    }

    @Test
    void anUnknownLocalZoneHoldsUpOnlyLookUpsByName() {
        fake.fault((request, reply) -> request.path().endsWith("/zone") ? Reply.html(404, "") : reply);

        Map<NodeIdentity, Lookup> answers = find(connect("local-zone ="), List.of(node, byName("worker-0")));

        assertThat(answers.get(node)).isInstanceOf(Lookup.Found.class);
        assertThat(causeOf(answers.get(byName("worker-0")))).endsWith("Set local-zone in [global].");
    }

    @Test
    void concurrentCallersShareOneLoginAndOneRenewal() {
        Cloud cloud = connect();
        List<NodeIdentity> nodes = fleet(0, 12, "a");

        find(cloud, nodes);
        fake.revokeTokens();

        assertThat(find(cloud, nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(requestsTo(VM_TOKEN)).hasSize(2);
    }

    @Test
    void renewsEarlyAndKeepsAValidTokenIfThatFails() {
        Cloud cloud = connect();
        find(cloud, node);
        now = now.plusSeconds(3300);
        find(cloud, node);
        assertThat(requestsTo(VM_TOKEN)).hasSize(1);

        fake.fault((request, reply) -> fake.isLogin(request) ? Reply.html(404, "") : reply);
        now = now.plusSeconds(100);
        assertThat(find(cloud, node)).isInstanceOf(Lookup.Found.class);
        assertThat(find(cloud, node)).isInstanceOf(Lookup.Found.class);
        await().untilAsserted(() -> assertThat(requestsTo(VM_TOKEN)).hasSize(2));

        now = now.plusSeconds(201);
        assertThat(causeOf(find(cloud, node))).contains("Attach a service account");
    }

    @Test
    void aVmWithoutAServiceAccountIsNotAskedAtEachLookUp() {
        Cloud cloud = connect();
        fake.fault((request, reply) -> Reply.html(404, ""));

        assertThat(causeOf(find(cloud, node))).contains("Attach a service account");
        assertThat(causeOf(find(cloud, node))).contains("Attach a service account");
        assertThat(fake.requests()).hasSize(1);
    }

    @Test
    void signsInWithAServiceAccountKey() throws Exception {
        assertThat(withKey(privateKey()).logIn()).startsWith("nodeaddr@acme.test, project acme-prod");

        assertThat(requestsTo(GceLogins.OAUTH).get(0).first("grant_type")).endsWith("jwt-bearer");
        assertThat(requestsTo("/computeMetadata/")).isEmpty();
    }

    @Test
    void aFederatedLoginReadsItsSubjectTokenEachTime() throws IOException {
        Path subject = Files.writeString(folder.resolve("token"), "projected");
        Cloud cloud = withCredentials(Map.of(
                "type", "external_account",
                "audience", "//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/p/providers/k8s",
                "subject_token_type", "urn:ietf:params:oauth:token-type:jwt",
                "token_url", fake.url().replace("http:", "https:") + GceLogins.OAUTH,
                "credential_source", Map.of("file", subject.toString())));

        // The library insists on https, which the fake lacks, so the exchange ends at the handshake.
        assertThatThrownBy(cloud::logIn).hasMessageContaining("the TLS handshake with Google's token endpoint");
        Files.delete(subject);
        assertThatThrownBy(cloud::logIn).hasMessageContaining("Check the URLs and files that they name");
    }

    @Test
    void namesADamagedKeyWithoutQuotingIt() throws IOException {
        Cloud cloud = withKey(FakeCloud.SECRET);

        assertThatThrownBy(cloud::logIn).hasMessageContaining("damaged key").hasMessageNotContaining(FakeCloud.SECRET);
    }

    @Test
    void aRefusedLoginIsTriedLessAndLessOften() throws Exception {
        Cloud cloud = withKey(privateKey());
        fake.fault((request, reply) ->
                Reply.json(400, Map.of("error", "invalid_grant", "error_description", FakeCloud.SECRET)));

        for (int second = 0; second < 60; second++) {
            assertThat(causeOf(find(cloud, node))).contains("refused nodeaddr@acme.test (invalid_grant)");
            now = now.plusSeconds(1);
        }
        assertThat(fake.requests()).as("at 0, 5, 15 and 35 s").hasSize(4);

        fake.heal();
        now = now.plusSeconds(15);
        assertThat(find(cloud, node)).isInstanceOf(Lookup.Found.class);
    }

    @Test
    void aTokenEndpointOutageGetsNoRetriesFromTheLibraryAndNoBackOff() throws Exception {
        Cloud cloud = withKey(privateKey());
        fake.fault((request, reply) -> Reply.html(503, ""));

        assertThat(causeOf(find(cloud, node))).contains("HTTP 503");
        assertThat(fake.requests()).hasSize(3);
        fake.heal();
        assertThat(find(cloud, node)).isInstanceOf(Lookup.Found.class);
    }

    @Test
    void aTokenThatComputeEngineRefusesFailsTheLoginAndBacksOff() {
        Cloud cloud = connect();
        failCompute(reply -> Reply.json(401, Map.of()));

        assertThatThrownBy(cloud::logIn).hasMessageContaining("refused the access token");
        assertThat(causeOf(find(cloud, node))).contains("refused the access token");
        assertThat(requestsTo(VM_TOKEN)).hasSize(2);
    }

    @Test
    void asksTheTokenServiceThriceAndThenEveryTwentySeconds() {
        Cloud cloud =
                connect("token-url = " + fake.url() + GceLogins.TOKEN_SERVICE, "token-body = " + FakeCloud.SECRET);
        for (int turn = 0; turn < 3; turn++) {
            assertThat(find(cloud, node)).isInstanceOf(Lookup.Found.class);
            fake.revokeTokens();
        }

        assertThat(causeOf(find(cloud, node))).contains("at most once in 20s");
        now = now.plusSeconds(20);
        assertThat(find(cloud, node)).isInstanceOf(Lookup.Found.class);
        assertThat(requestsTo(GceLogins.TOKEN_SERVICE)).hasSize(4);
    }

    @Test
    void theTokenServicesRefusalDoesNotShowTheBody() {
        Cloud cloud =
                connect("token-url = " + fake.url() + GceLogins.TOKEN_SERVICE, "token-body = old-" + FakeCloud.SECRET);

        assertThat(causeOf(find(cloud, node)))
                .endsWith("Check token-url and token-body.")
                .doesNotContain(FakeCloud.SECRET);
    }

    private Cloud withKey(String privateKey) throws IOException {
        return withCredentials(Map.of(
                "type", "service_account",
                "client_id", "1",
                "client_email", "nodeaddr@acme.test",
                "private_key_id", "1",
                "private_key", privateKey,
                "token_uri", fake.url() + GceLogins.OAUTH));
    }

    private Cloud withCredentials(Map<String, Object> json) throws IOException {
        Path file = Files.writeString(folder.resolve("key.json"), new Gson().toJson(json));
        variables.put(CredentialSource.KEY_VARIABLE, file.toString());
        return connect("token-url = nil");
    }

    private static String privateKey() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(1024);
        String der = Base64.getMimeEncoder()
                .encodeToString(generator.generateKeyPair().getPrivate().getEncoded());
        return "-----BEGIN PRIVATE KEY-----\n" + der + "\n-----END PRIVATE KEY-----\n";
    }
}
