package io.nodeaddr.controller.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.http.ProxyUrl;
import io.nodeaddr.core.UserFacingException;
import io.nodeaddr.core.config.Environment;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeConfigTest {
    private static final Environment NO_VARIABLES = new Environment(Map.of());

    @TempDir
    Path folder;

    @Test
    void theFlagBeatsKubeconfigWhichBeatsTheHomeFolder() throws IOException {
        Files.move(
                kubeconfig("home"),
                Files.createDirectory(folder.resolve(".kube")).resolve("config"));
        Environment home = new Environment(Map.of("HOME", folder.toString()));
        Environment both = new Environment(Map.of(
                "HOME", folder.toString(), "KUBECONFIG", kubeconfig("variable").toString()));

        assertUses("flag", KubeConfig.find(kubeconfig("flag"), null, null, both));
        assertUses("variable", KubeConfig.find(null, null, null, both));
        assertUses("home", KubeConfig.find(null, null, null, home));
    }

    @Test
    void inAListTheFirstFileSetsTheContextAndTheFlagPicksFromAnyOfThem() throws IOException {
        String list = String.join(
                File.pathSeparator,
                folder.resolve("absent").toString(),
                "",
                kubeconfig("one").toString(),
                kubeconfig("two").toString());
        Environment environment = new Environment(Map.of("KUBECONFIG", list));

        assertUses("one", KubeConfig.find(null, null, null, environment));
        assertUses("two", KubeConfig.find(null, "two", null, environment));
    }

    @Test
    void aMistypedContextDoesNotFallBackToAnotherCluster() throws IOException {
        Path file = kubeconfig("staging");

        assertThatThrownBy(() -> KubeConfig.find(file, "stagin", null, NO_VARIABLES))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining("no context \"stagin\". It has: staging.");
        assertThatThrownBy(() -> KubeConfig.find(null, "staging", null, NO_VARIABLES))
                .hasMessageStartingWith("--context needs a kubeconfig");
    }

    @Test
    void aKubeconfigVariableThatNamesNothingIsAnError() {
        Environment environment =
                new Environment(Map.of("KUBECONFIG", folder.resolve("absent").toString()));

        assertThatThrownBy(() -> KubeConfig.find(null, null, null, environment))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining("absent: no such kubeconfig file");
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1:6443, https://127.0.0.1:6443", "http://127.0.0.1:8080/, http://127.0.0.1:8080"})
    void masterReplacesOnlyTheAddress(String master, String url) throws IOException {
        KubeConfig config = KubeConfig.find(kubeconfig("one"), null, master, NO_VARIABLES);

        assertThat(config.server()).isEqualTo(url);
        assertThat(token(config)).isEqualTo("token-of-one");
    }

    @ParameterizedTest
    @CsvSource({"https://127.0.0.1:99999", "127.0.0.1:0", "https://127.0.0.1:64x3", "https:///api"})
    void anAddressThatCannotBeDialledIsRefusedAtOnce(String master) {
        assertThatThrownBy(() -> KubeConfig.find(kubeconfig("one"), null, master, NO_VARIABLES))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining("address is not a URL");
    }

    @ParameterizedTest
    @CsvSource({"ftp://127.0.0.1", "htps://127.0.0.1:6443", "://127.0.0.1"})
    void anotherSchemeIsRefusedInTheFlagAndInTheKubeconfig(String server) throws IOException {
        Path file = kubeconfig("one");
        assertThatThrownBy(() -> KubeConfig.find(file, null, server, NO_VARIABLES))
                .hasMessageContaining("neither https:// nor http://");

        Files.writeString(file, Files.readString(file).replace("https://one.invalid", server));
        assertThatThrownBy(() -> KubeConfig.find(file, null, null, NO_VARIABLES))
                .hasMessageContaining("neither https:// nor http://");
    }

    @ParameterizedTest
    @CsvSource({"10.96.0.1, https://10.96.0.1:443", "fd00::1, https://[fd00::1]:443"})
    void aServiceAccountsTokenIsReadAgainAfterItIsRotated(String host, String url) throws IOException {
        Files.writeString(folder.resolve("token"), "first\n");
        KubeConfig config =
                KubeConfig.ofServiceAccount(folder, new Environment(Map.of("KUBERNETES_SERVICE_HOST", host)));
        Login login = config.user().login(config);

        assertThat(config.server()).startsWith(url);
        assertThat(config.cluster().getCertificateAuthority())
                .isEqualTo(folder.resolve("ca.crt").toString());
        assertThat(login.credential().authorization()).isEqualTo("Bearer first");
        Files.writeString(folder.resolve("token"), "second\n");
        assertThat(login.credential().authorization()).isEqualTo("Bearer second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"users: [{user: {token: s3cret", "s3cret", "clusters: s3cret", "{\"users\": s3cret}", ""})
    void aBrokenFileGivesOneLineThatDoesNotQuoteIt(String content) throws IOException {
        Path file = Files.writeString(folder.resolve("broken"), content);

        assertThatThrownBy(() -> KubeConfig.find(file, null, null, NO_VARIABLES))
                .isInstanceOf(UserFacingException.class)
                .hasNoCause()
                .hasMessageContaining("kubeconfig")
                .hasMessageNotContainingAny("s3cret", "\n");
    }

    @Test
    void aTokenFileIsFoundBesideTheKubeconfig() throws IOException {
        Path file = kubeconfig("shoot");
        Files.writeString(file, Files.readString(file).replace("token: token-of-shoot", "tokenFile: token"));
        Files.writeString(folder.resolve("token"), "from-the-file\n");

        assertThat(token(KubeConfig.find(file, null, null, NO_VARIABLES))).isEqualTo("from-the-file");
    }

    @Test
    void theProxyVariablesApplyAsInKubectl() throws IOException {
        Environment environment =
                new Environment(Map.of("HTTPS_PROXY", "me:a:b@proxy.invalid:3128", "NO_PROXY", "near.invalid"));

        KubeConfig far = KubeConfig.find(kubeconfig("far"), null, null, environment);

        assertThat(far.proxy().map(ProxyUrl::text)).contains("http://me:a:b@proxy.invalid:3128");
        assertThat(KubeConfig.find(kubeconfig("near"), null, null, environment).proxy())
                .isEmpty();
    }

    @Test
    void aCredentialPluginMayTalkOnStderr() throws IOException {
        Path file = withPlugin("echo deprecated >&2; echo '{\"status\": {\"token\": \"'$1$WHO'\"}}'");

        assertThat(token(KubeConfig.find(file, null, null, NO_VARIABLES))).isEqualTo("for-me");
    }

    @ParameterizedTest
    @CsvSource({"echo s3cret; exit 3, exited with 3", "echo s3cret, no ExecCredential", "echo {}, gave no credential"})
    void aFailingPluginIsNamedAndItsOutputIsNot(String script, String cause) throws IOException {
        Path file = withPlugin(script);

        assertThatThrownBy(() -> token(KubeConfig.find(file, null, null, NO_VARIABLES)))
                .hasMessageContainingAll("./plugin", cause)
                .hasMessageNotContaining("s3cret");
    }

    private Path withPlugin(String script) throws IOException {
        assertThat(Files.writeString(folder.resolve("plugin"), "#!/bin/sh\n" + script)
                        .toFile()
                        .setExecutable(true))
                .isTrue();
        Path file = kubeconfig("eks");
        return Files.writeString(
                file,
                Files.readString(file)
                        .replace(
                                "token: token-of-eks",
                                "exec: {command: ./plugin, args: [for-], env: [{name: WHO, value: me}]}"));
    }

    private static String token(KubeConfig config) {
        return config.user().login(config).credential().authorization().replace("Bearer ", "");
    }

    private static void assertUses(String name, KubeConfig config) {
        assertThat(config.server()).isEqualTo("https://" + name + ".invalid");
        assertThat(token(config)).isEqualTo("token-of-" + name);
    }

    private Path kubeconfig(String name) throws IOException {
        return Files.writeString(folder.resolve(name), """
                apiVersion: v1
                kind: Config
                current-context: NAME
                contexts: [{name: NAME, context: {cluster: NAME, user: NAME}}]
                clusters: [{name: NAME, cluster: {server: "https://NAME.invalid"}}]
                users: [{name: NAME, user: {token: token-of-NAME}}]
                """.replace("NAME", name));
    }
}
