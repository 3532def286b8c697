package io.nodeaddr.controller.kube;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** What a kubeconfig means. The same cases run against nodeaddr and against kubectl, which defines it. */
abstract class KubeconfigRules {
    private static final String CA = "certificate-authority-data: " + data(Pki.CA.pem());
    private static final String CURVE =
            "-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n";
    private static final String REFUSED = "refused";
    private static final String NOBODY = "no certificate";

    @TempDir
    Path folder;

    final StubApi server = new StubApi();
    final Map<String, String> variables = new HashMap<>();

    /** Whether the Nodes could be listed with {@link #variables}. */
    abstract boolean listNodes() throws Exception;

    @AfterEach
    void stop() {
        server.close();
    }

    static Stream<Arguments> keys() {
        Pki rsa = Pki.CA.issue("me", "RSA");
        Pki ec = Pki.CA.issue("me", "EC");
        Pki ed = Pki.CA.issue("me", "Ed25519");
        String both = ec.pkcs8() + ec.pem();
        return Stream.of(
                arguments("PKCS #1", rsa.pem(), rsa.traditional(), "CN=me"),
                arguments("PKCS #8 RSA", rsa.pem(), rsa.pkcs8(), "CN=me"),
                arguments("SEC 1", ec.pem(), ec.traditional(), "CN=me"),
                arguments("PKCS #8 EC", ec.pem(), ec.pkcs8(), "CN=me"),
                arguments("Ed25519", ed.pem(), ed.pkcs8(), "CN=me"),
                arguments("after EC PARAMETERS", ec.pem(), CURVE + ec.traditional(), "CN=me"),
                arguments("both in one", both, both, "CN=me"),
                arguments(
                        "a chain, comments and CRLF",
                        "# ours\n" + ec.pem() + Pki.CA.pem(),
                        ec.pkcs8().replace("\n", "\r\n"),
                        "CN=me"),
                arguments("another's key", ec.pem(), Pki.CA.pkcs8(), REFUSED));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("keys")
    void aKeyWorksInlineInAFileAndFromAPlugin(String kind, String certificate, String key, String expected)
            throws Exception {
        Files.writeString(folder.resolve("me.crt"), certificate);
        Files.writeString(folder.resolve("me.key"), key);
        String plugin = plugin(Map.of("clientCertificateData", certificate, "clientKeyData", key));

        assertThat(caller(
                        CA, "client-certificate-data: %s, client-key-data: %s".formatted(data(certificate), data(key))))
                .isEqualTo(expected);
        assertThat(caller(CA, "client-certificate: me.crt, client-key: me.key")).isEqualTo(expected);
        assertThat(caller(CA, plugin)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            token: t                                | Authorization=Bearer t
            username: me, password: pass            | Authorization=Basic bWU6cGFzcw==
            token: t, tokenFile: token              | Authorization=Bearer from-file
            token: t, tokenFile: absent             | Authorization=Bearer t
            token: t, PLUGIN                        | Authorization=Bearer t
            PLUGIN                                  | Authorization=Bearer from-plugin
            token: t, as: zoë, as-groups: [a, b]    | Authorization=Bearer t, Impersonate-group=a+b, Impersonate-user=zoë
            token: t, as: u, as-uid: "7"            | Authorization=Bearer t, Impersonate-uid=7, Impersonate-user=u
            token: t, as: u, as-user-extra: {a.io/b: [c, d]} | Authorization=Bearer t, Impersonate-extra-a.io%2fb=c+d, Impersonate-user=u
            """)
    void aUserIsSentAs(String user, String headers) throws Exception {
        Files.writeString(folder.resolve("token"), "from-file\n");

        assertThat(caller(CA, user.replace("PLUGIN", plugin(Map.of("token", "from-plugin")))))
                .isEqualTo(NOBODY + ", " + headers);
    }

    static Stream<Arguments> trust() {
        String other = Pki.root("other").pem();
        String damaged = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
        return Stream.of(
                arguments(
                        "the second of a bundle",
                        "certificate-authority-data: " + data(other + damaged + Pki.CA.pem()),
                        true),
                arguments("the system's roots, for want of a CA", "disable-compression: true", true),
                arguments("no verification", "insecure-skip-tls-verify: true, tls-server-name: 192.0.2.1", true),
                arguments("YAML 1.1", "insecure-skip-tls-verify: yes", true),
                arguments(
                        "extensions",
                        CA + ", extensions: [{name: e, extension: {kind: Node, spec: 1}}], unknown: 1",
                        true),
                arguments("the system's roots beside a CA", "certificate-authority-data: " + data(other), false),
                arguments(
                        "an expired CA",
                        "certificate-authority-data: " + data(Pki.CA.expired().pem()),
                        false),
                arguments("a CA and no verification", CA + ", insecure-skip-tls-verify: true", false),
                arguments("another name", CA + ", tls-server-name: other.invalid", false));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("trust")
    void trustsTheServerBy(String kind, String cluster, boolean trusted) throws Exception {
        variables.put(
                "SSL_CERT_FILE",
                Files.writeString(folder.resolve("roots"), Pki.CA.pem()).toString());

        assertThat(caller(cluster, "token: t")).startsWith(trusted ? NOBODY : REFUSED);
    }

    @Test
    void aServerThatNoRootVouchesForIsRefused() throws Exception {
        assertThat(caller("", "token: t")).isEqualTo(REFUSED);
    }

    @Test
    void tlsServerNameIsAskedForAndVerified() throws Exception {
        try (StubApi named = new StubApi("api.invalid")) {
            String url = "https://127.0.0.1:" + named.port();

            assertThat(caller(named, url, CA, "token: t")).isEqualTo(REFUSED);
            assertThat(caller(named, url, CA + ", tls-server-name: api.invalid", "token: t"))
                    .startsWith("SNI=api.invalid, ");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https", "socks5"})
    void aProxyUrlIsUsedWhateverNoProxySays(String scheme) throws Exception {
        variables.put("NO_PROXY", "*");
        try (StubApi named = new StubApi("api.invalid");
                StubProxy proxy = new StubProxy(scheme, named.port())) {
            String cluster = CA + ", proxy-url: '" + proxy.url() + "'";

            assertThat(caller(named, "https://api.invalid", cluster, "token: t"))
                    .startsWith("SNI=api.invalid, ");
            assertThat(caller(named, "https://api.invalid", cluster.replace("me:pass", "me:typo"), "token: t"))
                    .isEqualTo(REFUSED);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https", "socks5"})
    void httpsProxyTakesTheSameSchemes(String scheme) throws Exception {
        try (StubApi named = new StubApi("api.invalid");
                StubProxy proxy = new StubProxy(scheme, named.port())) {
            variables.put("HTTPS_PROXY", proxy.url());

            assertThat(caller(named, "https://api.invalid", CA, "token: t")).startsWith("SNI=api.invalid, ");
        }
    }

    @Test
    void aServersNameMayHaveAnUnderscore() throws Exception {
        try (StubApi named = new StubApi("api.invalid");
                StubProxy proxy = new StubProxy("http", named.port())) {
            variables.put("HTTPS_PROXY", proxy.url());

            assertThat(caller(named, "https://kube_api.invalid", CA + ", tls-server-name: api.invalid", "token: t"))
                    .startsWith("SNI=api.invalid, ");
        }
    }

    @Test
    void aPluginIsToldOfTheClusterIfItAsks() throws Exception {
        Files.writeString(folder.resolve("ca.crt"), Pki.CA.pem());
        String cluster = "certificate-authority: ca.crt, tls-server-name: 127.0.0.1,"
                + " extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: a}}]";

        caller(cluster, plugin(Map.of("token", "t")).replace("command:", "provideClusterInfo: true, command:"));

        assertThat(JsonMapper.shared().readTree(folder.resolve("asked")).path("spec"))
                .isEqualTo(JsonMapper.shared().readTree("""
                {"interactive": false, "cluster": {"server": "https://127.0.0.1:%d", "tls-server-name": "127.0.0.1",
                 "certificate-authority-data": "%s", "config": {"audience": "a"}}}""".formatted(server.port(), data(Pki.CA.pem()))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                  | true
            `# nothing yet`                     | true
            `{"clusters": null, "users": []}`   | true
            `{\t"users":\t[]\t}`              | true
            `preferences: {colors: true}`       | true
            `current-context: gone`             | false
            """)
    void anEarlierFileInTheListCountsFirst(String earlier, boolean works) throws Exception {
        Path file = kubeconfig("https://127.0.0.1:" + server.port(), CA, "token: t");
        variables.put("KUBECONFIG", Files.writeString(folder.resolve("earlier"), earlier) + File.pathSeparator + file);

        assertThat(listNodes()).isEqualTo(works);
    }

    @Test
    void aFileMayHaveAByteOrderMarkAndMergeKeys() throws Exception {
        Path file = kubeconfig("https://127.0.0.1:" + server.port(), CA, "<<: *login");
        Files.writeString(file, "\uFEFF---\nlogin: &login {token: shared}\n" + Files.readString(file));

        assertThat(listNodes()).isTrue();
        assertThat(server.calls.get(0).caller()).endsWith("Bearer shared");
    }

    @Test
    void aFileMayBeUtf16AsPowerShellWritesIt() throws Exception {
        Path file = kubeconfig("token: t");
        Files.writeString(file, "\uFEFF" + Files.readString(file), UTF_16LE);

        assertThat(listNodes()).isTrue();
    }

    private String caller(String cluster, String user) throws Exception {
        return caller(server, "https://127.0.0.1:" + server.port(), cluster, user);
    }

    /** How the server saw the request. */
    private String caller(StubApi stub, String url, String cluster, String user) throws Exception {
        kubeconfig(url, cluster, user);
        stub.calls.clear();
        boolean listed = listNodes();
        assertThat(stub.calls.isEmpty()).isEqualTo(!listed);
        return listed ? stub.calls.get(0).caller() : REFUSED;
    }

    Path kubeconfig(String user) throws IOException {
        return kubeconfig("https://127.0.0.1:" + server.port(), CA, user);
    }

    Path kubeconfig(String url, String cluster, String user) throws IOException {
        Path file = Files.writeString(folder.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                current-context: c
                contexts: [{name: c, context: {cluster: c, user: u}}]
                clusters: [{name: c, cluster: {server: "%s", %s}}]
                users: [{name: u, user: {%s}}]
                """.formatted(url, cluster, user));
        variables.put("KUBECONFIG", file.toString());
        return file;
    }

    /** A user whose plugin gives this status from now on, and leaves its question in the file "asked". */
    String plugin(Map<String, String> status) throws IOException {
        String version = "client.authentication.k8s.io/v1";
        JsonMapper.shared()
                .writeValue(
                        folder.resolve("answer"),
                        Map.of("apiVersion", version, "kind", "ExecCredential", "status", status));
        return "exec: {apiVersion: %s, interactiveMode: Never, command: sh, args: [-c, 'cd %s; printenv KUBERNETES_EXEC_INFO > asked; cat answer']}"
                .formatted(version, folder);
    }

    private static String data(String pem) {
        return Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
    }
}
