package io.nodeaddr.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.cloud.config.Variables;
import io.nodeaddr.cloud.http.Http;
import io.nodeaddr.cloud.http.SystemRoots;
import io.nodeaddr.cloud.http.Tls;
import io.nodeaddr.cloud.http.Transport;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.azure.FakeAzure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stops short of the login, since the built-in endpoints are the real Azure's. */
class DiscoveryTest {
    private final FakeAzure fake = new FakeAzure();
    private final Map<String, String> variables = new HashMap<>();

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        fake.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            public Azure's other name  | AzurePublicCloud | AzureCloud      | https://arm.test | https://arm.test
            no entry for a known cloud | AzureChinaCloud  | AzureCloud      | https://arm.test | https://management.chinacloudapi.cn
            a Stack's own name         | AzureStackCloud  | AzureStack-User | DIRECTORY/       | DIRECTORY
            a Stack that omits its URL | AzureStackCloud  | AzureStack-User | ''               | DIRECTORY
            """)
    void theDirectoryNeedNotUseTheNameInCloud(
            String situation, String cloud, String entry, String listed, String expected) {
        list(entry, listed.replace("DIRECTORY", fake.url()), "https://login.test/");

        assertThat(endpoints(cloud).resourceManager()).isEqualTo(expected.replace("DIRECTORY", fake.url()));
    }

    @Test
    void anEntryWithoutALoginKeepsTheBuiltInOne() {
        list("AzureChinaCloud", "https://arm.test", "");

        assertThat(endpoints("AzureChinaCloud"))
                .isEqualTo(new Endpoints("https://arm.test", "https://login.chinacloudapi.cn", "listed"));
    }

    @Test
    void theEnvironmentFileLiesOverTheDirectory() throws IOException {
        list("AzureStack-User", "", "https://login.test/");
        Path file = Files.writeString(folder.resolve("stack.json"), "{\"tokenAudience\": \"written\"}");
        variables.put("AZURE_ENVIRONMENT_FILEPATH", file.toString());

        assertThat(endpoints("AzureStackCloud")).isEqualTo(new Endpoints(fake.url(), "https://login.test", "written"));
    }

    @Test
    void aStackThatNothingDescribesIsNotTakenForPublicAzure() {
        list("AzureCloud", "https://arm.test", "https://login.test/");

        assertThatThrownBy(() -> endpoints("AzureStackCloud")).hasMessageContaining("for cloud \"AzureStackCloud\"");
    }

    @Test
    void aReplyThatIsNoListIsAFailure() {
        fake.fault((request, reply) -> Reply.html(200, "Please sign in"));

        assertThatThrownBy(() -> endpoints("AzurePublicCloud")).hasMessageContaining("gives no HTTPS endpoints");
    }

    private void list(String name, String resourceManager, String login) {
        Map<String, Object> authentication = Map.of("loginEndpoint", login, "audiences", List.of("listed"));
        fake.fault((request, reply) -> Reply.json(
                200,
                List.of(Map.of("name", name, "resourceManager", resourceManager, "authentication", authentication))));
    }

    private Endpoints endpoints(String cloud) {
        String conf = fake.conf().replace("\n}", ", \"cloud\": \"" + cloud + "\"}");
        ConfFile file = ConfFile.open("azure.json", conf.getBytes(UTF_8));
        Variables given = new Variables(file, new Environment(variables));
        AzureJson json = AzureJson.of(file);
        try (Http http = new Http(new Transport(
                Duration.ofSeconds(30),
                Tls.trusting(SystemRoots.read(new Environment(Map.of()))),
                given.httpsProxy(),
                ""))) {
            return new Login(CloudChoice.read(json, given), Credential.read(json, given), http, CloudCalls.unobserved())
                    .endpoints();
        }
    }
}
