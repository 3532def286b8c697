package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Also what only a client that keeps running can show. */
class KubeconfigInNodeaddrTest extends KubeconfigRules {
    @Override
    boolean listNodes() {
        try (KubeApi api = connect()) {
            return new KubeReader(api).listNodes("").isEmpty();
        } catch (UserFacingException e) {
            assertThat(e.getMessage()).doesNotContain("BEGIN", "typo", "\n");
            return false;
        }
    }

    @Test
    void aCertificateThatIsRenewedOnDiskIsShownOnceItsKeyIsThereToo() throws IOException {
        Pki former = Pki.CA.issue("former", "EC");
        Pki renewed = Pki.CA.issue("renewed", "EC");
        Path certificate = Files.writeString(folder.resolve("me.crt"), former.pem());
        Path key = Files.writeString(folder.resolve("me.key"), former.pkcs8());
        kubeconfig("client-certificate: me.crt, client-key: me.key");

        try (KubeApi api = connect()) {
            new KubeReader(api).listNodes("");
            Files.writeString(certificate, renewed.pem());
            new KubeReader(api).listNodes("");
            Files.writeString(key, renewed.pkcs8());
            new KubeReader(api).listNodes("");
        }

        assertThat(server.calls)
                .extracting(StubApi.Call::caller)
                .containsExactly("CN=former", "CN=former", "CN=renewed");
        assertThat(server.calls.get(1).connection())
                .isEqualTo(server.calls.get(0).connection());
    }

    @Test
    void aCaThatChangesOnDiskCountsFromTheNextRequest() throws IOException {
        String other = Pki.root("other").pem();
        Path ca = Files.writeString(folder.resolve("ca.crt"), other);
        kubeconfig("https://127.0.0.1:" + server.port(), "certificate-authority: ca.crt", "token: t");

        try (KubeApi api = connect()) {
            KubeReader reader = new KubeReader(api);
            assertThatThrownBy(() -> reader.listNodes("")).hasMessageContaining("the cluster's CA");
            Files.writeString(ca, other + Pki.CA.pem());
            assertThat(reader.listNodes("")).isEmpty();
            Files.writeString(ca, "half written");
            assertThat(reader.listNodes("")).isEmpty();
            Files.delete(ca);
            assertThat(reader.listNodes("")).isEmpty();
            Files.writeString(ca, other);
            assertThatThrownBy(() -> reader.listNodes("")).hasMessageContaining("the cluster's CA");
        }
    }

    @Test
    void tlsServerNameMayHaveAnUnderscore() throws IOException {
        Files.writeString(folder.resolve("ca.crt"), Pki.CA.pem());
        try (StubApi named = new StubApi("kube_api")) {
            kubeconfig(
                    "https://127.0.0.1:" + named.port(),
                    "certificate-authority: ca.crt, tls-server-name: kube_api",
                    "token: t");

            assertThat(listNodes()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPluginRunsAgainAfterA401AndNotBefore(boolean withCertificate) throws IOException {
        kubeconfig(plugin(status("former", withCertificate)));

        try (KubeApi api = connect()) {
            plugin(status("renewed", withCertificate));
            new KubeReader(api).listNodes("");
            server.answer =
                    call -> call.caller().contains("former") ? new StubApi.Reply(401, "{}") : StubApi.EMPTY_LIST;
            new KubeReader(api).listNodes("");
        }

        assertThat(server.calls)
                .map(call -> call.caller().replaceAll(".*[= ]", ""))
                .containsExactly("former", "former", "renewed");
    }

    @Test
    void aRequestThroughFabric8IsRepeatedAfterA401Too() throws IOException {
        kubeconfig(plugin(status("former", false)));

        try (KubeApi api = connect()) {
            plugin(status("renewed", false));
            server.answer =
                    call -> call.caller().contains("former") ? new StubApi.Reply(401, "{}") : StubApi.EMPTY_LIST;

            assertThat(api.client().raw("/api/v1/nodes")).isEqualTo(StubApi.EMPTY_LIST.body());
        }
    }

    @Test
    void aPluginRunsAgainWhenItsCertificateExpires() throws IOException {
        Map<String, String> expired = new HashMap<>(status("former", true));
        expired.put("expirationTimestamp", "2020-01-01T00:00:00Z");
        kubeconfig(plugin(expired));

        try (KubeApi api = connect()) {
            plugin(status("renewed", true));
            new KubeReader(api).listNodes("");
        }

        assertThat(server.calls).extracting(StubApi.Call::caller).containsExactly("CN=renewed");
    }

    @Test
    void anOidcTokenThatIsRefusedIsRenewedByItsProvider() throws IOException {
        try (StubApi provider = new StubApi()) {
            String issuer = "https://127.0.0.1:" + provider.port();
            provider.answer = call -> new StubApi.Reply(
                    200,
                    call.line().startsWith("GET")
                            ? "{\"token_endpoint\": \"%s/token\"}".formatted(issuer)
                            : "{\"id_token\": \"renewed\", \"refresh_token\": \"next\"}");
            server.answer =
                    call -> call.caller().contains("renewed") ? StubApi.EMPTY_LIST : new StubApi.Reply(401, "{}");
            kubeconfig("""
                    auth-provider: {name: oidc, config: {id-token: former, refresh-token: r, client-id: c, \
                    client-secret: s, idp-issuer-url: "%s", idp-certificate-authority-data: %s}}""".formatted(
                    issuer, Base64.getEncoder().encodeToString(Pki.CA.pem().getBytes(UTF_8))));

            try (KubeApi api = connect()) {
                new KubeReader(api).listNodes("");
                new KubeReader(api).listNodes("");
            }

            assertThat(provider.calls)
                    .hasSize(2)
                    .noneMatch(call -> call.caller().contains("Bearer"));
            assertThat(folder.resolve("kubeconfig")).content().contains("renewed", "next");
        }
        assertThat(server.calls)
                .map(call -> call.caller().replaceAll(".*[= ]", ""))
                .containsExactly("former", "renewed", "renewed");
    }

    @Test
    void aCredentialThatIsGoneForAWhileFailsOnlyTheCallsMeanwhile() throws IOException {
        Path token = Files.writeString(folder.resolve("token"), "t");
        kubeconfig("tokenFile: token");

        try (KubeApi api = connect()) {
            Files.delete(token);
            assertThatThrownBy(() -> new KubeReader(api).listNodes(""))
                    .isInstanceOf(ClusterException.class)
                    .hasMessageContaining("token: no such file");
            Files.writeString(token, "t");
            assertThat(new KubeReader(api).listNodes("")).isEmpty();
        }
    }

    @Test
    void aServerWithoutASchemeIsHttpsIfItHasACa() throws IOException {
        Path file = kubeconfig("token: t");
        Files.writeString(file, Files.readString(file).replace("https://", ""));

        assertThat(listNodes()).isTrue();
    }

    private static Map<String, String> status(String name, boolean withCertificate) {
        Pki own = Pki.CA.issue(name, "EC");
        return withCertificate
                ? Map.of("clientCertificateData", own.pem(), "clientKeyData", own.pkcs8())
                : Map.of("token", name);
    }

    private KubeApi connect() {
        return new KubeApi(KubeConfig.find(null, null, null, new Environment(variables)));
    }
}
