package io.nodeaddr.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AzureConfigTest {
    private static final String YAML = """
            subscriptionId: sub
            resourceGroup: nodes
            tenantId: tenant
            aadClientId: client
            aadClientSecret: hunter2
            """;

    private final Map<String, String> variables = new HashMap<>();
    private ConfFile file;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"SUBSCRIPTIONID\":\"sub\",\"resourcegroup\":\"nodes\",\"tenantID\":\"t\",\"aadClientId\":\"c\",\"aadClientSecret\":\"a/\\\\/b\"}",
                "{\r\n\t\"subscriptionId\":\t\"sub\",\r\n\t\"resourceGroup\": \"nodes\",\r\n\t\"tenantId\": \"t\", \"aadClientId\": \"c\",\r\n\t\"aadClientSecret\": \"a\\/\\\\\\/b\", \"tagsMap\": {\"a\": 1}, \"cloud\": null\r\n}",
                "subscriptionId: sub\nresourceGroup: nodes\ntenantId: t\naadClientId: c\naadClientSecret: a/\\/b\n"
            })
    void jsonAndYamlMeanTheSame(String text) {
        AzureConfig config = read(text);

        assertThat(config.cluster()).isEqualTo(new ClusterScope("sub", "nodes", true));
        assertThat(((Credential.Secret) config.credential()).secret().value()).isEqualTo("a/\\/b");
        assertThat(new AzureProvider().recognises(file)).isTrue();
        assertThat(file.warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'', https://management.azure.com, https://login.microsoftonline.com",
        "AZUREUSGOVERNMENTCLOUD, https://management.usgovcloudapi.net, https://login.microsoftonline.us",
        "AzureChinaCloud, https://management.chinacloudapi.cn, https://login.chinacloudapi.cn"
    })
    void sovereignCloudsHaveTheirOwnEndpoints(String cloud, String resourceManager, String login) {
        Endpoints endpoints = read(YAML + "cloud: " + cloud).cloud().endpoints(Endpoints.NONE);

        assertThat(List.of(endpoints.resourceManager(), endpoints.login())).containsExactly(resourceManager, login);
    }

    @Test
    void azureStackReadsItsEnvironmentFile(@TempDir Path folder) throws IOException {
        String text = """
                {"resourceManagerEndpoint": "https://arm.test/", "activeDirectoryEndpoint": "https://login.test/", "tokenAudience": "aud"}""";
        Path path = Files.writeString(folder.resolve("stack.json"), text);
        variables.put("AZURE_ENVIRONMENT_FILEPATH", path.toString());

        assertThat(read(YAML + "cloud: AzureStackCloud").cloud().endpoints(Endpoints.NONE))
                .isEqualTo(new Endpoints("https://arm.test", "https://login.test", "aud"));
        assertThat(file.warnings()).isEmpty();

        Files.writeString(path, text.replace("activeDirectoryEndpoint", "other"));
        assertThat(read(YAML + "cloud: AzureStackCloud").cloud().endpoints(Endpoints.NONE))
                .isEqualTo(new Endpoints("https://arm.test", "https://login.microsoftonline.com", "aud"));
        assertThat(file.warnings()).singleElement().asString().contains("stack.json", "public Azure's is used");

        Files.writeString(path, text.replace("https://login", "http://login"));
        assertThatThrownBy(() -> read(YAML + "cloud: AzureStackCloud")).hasMessageContaining("HTTPS URLs");

        Files.writeString(path, "{}");
        assertThatThrownBy(() -> read(YAML + "cloud: AzureStackCloud")).hasMessageContaining("no usable endpoints");
    }

    @Test
    void variablesOverrideKeysAndSecretsStayHidden() {
        variables.putAll(Map.of("AZURE_TENANT_ID", "t2", "AZURE_CLIENT_ID", "c2", "AZURE_CLIENT_SECRET", "hunter3\n"));

        AzureConfig config = read(YAML);

        Credential.Secret secret = (Credential.Secret) config.credential();
        assertThat(secret.app()).isEqualTo(new Credential.App("t2", "c2"));
        assertThat(secret.secret().value()).isEqualTo("hunter3");
        assertThat(config + " " + file.effectiveSettings()).doesNotContain("hunter");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [Global]~region = one                   | 1: this is a gcfg file
            eyJ0ZW5hbnRJZCI6ICJ0In0K                | 1: the file has no keys
            {}                                      | 1: the file has no keys
            kind: Secret~data: {}                   | 1: subscriptionId is not set
            {"subscriptionId": "s"}~[Networking]    | 2: azure.json cannot hold [Networking]
            subscriptionId: s~resource_group: g     | 1: resourceGroup is not set. Correct the key "resource_group"
            subscriptionId: s~resourceGroup: g      | 1: no credentials are set
            +resourceGroup: /subscriptions/s        | 6: resourceGroup cannot be
            +useManagedIdentityExtension: maybe     | 6: useManagedIdentityExtension cannot be
            +cloud: AzureStackCloud                 | 6: AzureStackCloud has no fixed endpoints
            +resourceManagerEndpoint: arm.test      | 6: resourceManagerEndpoint is not a usable URL
            """)
    void aFileThatCannotWorkIsRefused(String text, String message) {
        assertThatThrownBy(() -> read(text.replace("~", "\n").replace("+", YAML)))
                .isInstanceOf(ConfException.class)
                .hasMessageStartingWith("azure.json:" + message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cloud: AzureChina                        | so AzurePublicCloud is used
            vmType: scaleset                         | so it is taken as vmss
            useManagedIdentityExtention: true        | Did you mean "useManagedIdentityExtension"?
            Networking: {internal-cidr: 10.0.0.0/8}  | --networking-config
            resourceManagerEndpoint: http://arm.test | plain HTTP
            aadClientSecret: hunter #2               | may cut aadClientSecret short
            aadClientSecret: “hunter”                | typographic quotes
            aadClientSecret: "hunter\\u00a0"         | U+00A0
            """)
    void aLikelyMistakeGetsAWarning(String line, String message) {
        read(YAML + line);

        assertThat(file.warnings())
                .singleElement()
                .asString()
                .contains("azure.json:6", message)
                .doesNotContain("hunter");
    }

    private AzureConfig read(String text) {
        file = ConfFile.open("azure.json", text.getBytes(UTF_8));
        return AzureConfig.read(file, new Environment(variables), Duration.ofSeconds(1));
    }
}
