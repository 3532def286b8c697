package io.nodeaddr.gce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.http.Proxies;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.IpFamily;
import io.nodeaddr.core.model.Setting;
import io.nodeaddr.testkit.FakeCloud;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GceConfigTest {
    private final Map<String, String> variables = new HashMap<>();
    private ConfFile file;
    private Environment environment;

    @TempDir
    Path folder;

    @Test
    void needsNoFile() {
        GceConfig config = read("");

        assertThat(config.project()).isEmpty();
        assertThat(config.multizone()).isFalse();
        assertThat(config.endpoint()).hasToString("https://compute.googleapis.com/compute/v1/");
        assertThat(config.credentials()).isInstanceOf(CredentialSource.VmAccount.class);
        assertThat(config.families()).isEmpty();
    }

    @Test
    void readsOpenShiftsFile() throws IOException {
        GceConfig config = sample("openshift");

        assertThat(config.project()).contains("shop-service");
        assertThat(config.networkProject()).contains("shop-host");
        assertThat(config.zone()).isEmpty();
        assertThat(config.multizone()).isTrue();
    }

    @Test
    void readsAFileWithATokenService() throws IOException {
        GceConfig config = sample("token-service");

        assertThat(config.project()).contains("481516234200");
        assertThat(config.multizone()).isTrue();
        assertThat(config.families().map(Setting::value)).contains(List.of(IpFamily.IPV6, IpFamily.IPV4));
        assertThat(((CredentialSource.TokenUrl) config.credentials()).body().map(Setting::value))
                .contains("{\"projectNumber\":481516234200,\"clusterId\":\"" + FakeCloud.SECRET + "\"}");
        assertThat(config + " " + file.effectiveSettings()).doesNotContain(FakeCloud.SECRET);
    }

    @Test
    void readsAFileForAHostOutsideGce() throws IOException {
        variables.put(CredentialSource.KEY_VARIABLE, key("key.json", "a@shop.test"));

        GceConfig config = sample("outside-gce");

        assertThat(config.project()).contains("example.com:shop");
        assertThat(config.zone()).contains("us-east1-b");
        assertThat(config.endpoint()).hasToString("https://compute-shop.p.googleapis.com/compute/v1/");
        assertThat(config.credentials().title()).isEqualTo("a@shop.test");
        assertThat(config + " " + file.effectiveSettings()).doesNotContain(FakeCloud.SECRET);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            project-id = My Project                | project-id cannot be "My Project"
            local-zone = europe-west1              | Give a zone
            multizone = maybe                      | Use true or false
            api-endpoint = compute.googleapis.com  | Give the whole base URL
            token-url = Nil                        | the word nil
            token-url = https://u:hunter2@t.test/  | token-url is not a usable URL
            """)
    void refusesWhatCannotWork(String line, String message) {
        assertThatThrownBy(() -> read("[global]\n" + line))
                .isInstanceOf(ConfException.class)
                .hasMessageStartingWith("gce.conf:2: ")
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            stack-type = ipv6                    | Use one of: IPV4, IPV4_IPV6, IPV6
            token-body = x                       | unless token-url is a URL
            api-endpoint = https://compute.test  | does not end like /compute/v1/
            multi-zone = true                    | Did you mean multizone?
            """)
    void warnsOfWhatIsProbablyAMistake(String line, String message) {
        assertThat(read("[global]\n" + line).families()).isEmpty();
        assertThat(file.warnings()).singleElement().asString().contains(message);
    }

    @Test
    void usesAKeyFileOnlyWhenTokenUrlIsNil() throws IOException {
        variables.put(CredentialSource.KEY_VARIABLE, key("key.json", "a@shop.test"));

        assertThat(read("").credentials()).isInstanceOf(CredentialSource.VmAccount.class);
        assertThat(file.warnings()).singleElement().asString().contains("set token-url = nil");
    }

    @Test
    void looksForCredentialsInGooglesOrderAndNoticesChanges() throws IOException {
        String nil = "[global]\ntoken-url = nil";
        variables.put("HOME", folder.toString());
        assertThat(read(nil).credentials()).isInstanceOf(CredentialSource.VmAccount.class);

        variables.put("NO_GCE_CHECK", "true");
        assertThatThrownBy(() -> read(nil)).hasMessageContaining("Set GOOGLE_APPLICATION_CREDENTIALS");

        key(".config/gcloud/application_default_credentials.json", "gcloud@shop.test");
        assertThat(read(nil).credentials().title()).isEqualTo("gcloud@shop.test");

        variables.put(CredentialSource.KEY_VARIABLE, key("key.json", "a@shop.test"));
        assertThat(read(nil).credentials().title()).isEqualTo("a@shop.test");
        assertThat(environment.filesChanged()).isFalse();
        key("key.json", "b@shop.test");
        assertThat(environment.filesChanged()).isTrue();
    }

    @Test
    void namesAMissingOrWrongKeyFile() throws IOException {
        Path key = folder.resolve("key.json");
        variables.put(CredentialSource.KEY_VARIABLE, key.toString());
        assertThatThrownBy(() -> read("[global]\ntoken-url = nil"))
                .hasMessageContainingAll("gce.conf:2", key + ": no such file");

        Files.writeString(key, "{\"private_key\": \"" + FakeCloud.SECRET);
        assertThatThrownBy(() -> read("[global]\ntoken-url = nil"))
                .hasMessageStartingWith(key + ":1: this is not a Google credentials file")
                .hasMessageNotContaining(FakeCloud.SECRET);
    }

    @Test
    void proxiesOnlyHttps() {
        variables.putAll(Map.of("https_proxy", "proxy.test:3128", "HTTP_PROXY", "proxy.test:3128"));
        Proxies proxies = read("").transport().proxies();

        assertThat(proxies.to(URI.create("https://api.test"))).isPresent();
        assertThat(proxies.to(URI.create("http://metadata.test"))).isEmpty();
    }

    @Test
    void doesNotClaimAnOpenStackFileWithAStrayProjectId() {
        assertThat(new GceProvider().recognises(parse("[Global]\nproject-id = a\nauth-url = b")))
                .isFalse();
        assertThat(new GceProvider().recognises(parse("[Global]\nproject-id = a")))
                .isTrue();
    }

    private String key(String name, String email) throws IOException {
        Path path = folder.resolve(name);
        Files.createDirectories(path.getParent());
        String json = "{\"type\": \"service_account\", \"client_email\": \"%s\", \"private_key\": \"%s\"}"
                .formatted(email, FakeCloud.SECRET);
        return Files.writeString(path, json).toString();
    }

    private GceConfig sample(String name) throws IOException {
        GceConfig config = read(Files.readString(Path.of("src/test/resources/conf", name + ".conf")));
        assertThat(file.warnings()).isEmpty();
        assertThat(new GceProvider().recognises(file)).isTrue();
        return config;
    }

    private GceConfig read(String text) {
        file = parse(text);
        environment = new Environment(variables);
        return (GceConfig) new GceProvider().read(file, environment);
    }

    private static ConfFile parse(String text) {
        return ConfFile.parse("gce.conf", text.getBytes(UTF_8));
    }
}
