package io.nodeaddr.openstack;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.EffectiveSetting;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CloudsYamlTest {
    private static final String YAML = """
            clouds:
              one:
                region_name: North
                interface: internal
                auth:
                  auth_url: https://keystone.test
                  user_id: u
                  password: hunter2
                  project_id: 007
            """;
    private static final String LOGIN = "password user{id=u password=hunter2} project{id=007}";

    @TempDir
    private Path home;

    private Path folder;
    private Path yaml;
    private ConfFile conf;
    private Environment environment;

    @BeforeEach
    void makeFolder() throws IOException {
        folder = Files.createDirectories(home.resolve(".config/openstack"));
        yaml = home.resolve("clouds.yaml");
        environment = new Environment(Map.of("HOME", home.toString()));
    }

    /** The extra lines start at line 4. */
    private OpenStackConfig read(String text, String... extraLines) throws IOException {
        Files.writeString(yaml, text);
        return readAgain(extraLines);
    }

    private OpenStackConfig readAgain(String... extraLines) {
        conf = Rig.parse("[Global]\nuse-clouds = true\nclouds-file = " + yaml + "\n" + String.join("\n", extraLines));
        return OpenStackConfig.read(conf, environment);
    }

    @Test
    void fillsOnlyWhatCloudConfLeavesEmpty() throws IOException {
        OpenStackConfig config = read(YAML, "region = South", "password = own");

        assertThat(Rig.login(config)).isEqualTo(LOGIN.replace("hunter2", "own"));
        assertThat(config.connection().region()).isEqualTo("South");
        assertThat(config.connection().endpointType()).hasToString("internal");
        assertThat(conf.effectiveSettings())
                .contains(new EffectiveSetting("clouds.yaml", "interface", "internal", new Origin(yaml.toString(), 4)));
    }

    @Test
    void aNamedCloudSuppliesTheWholeLogin() throws IOException {
        OpenStackConfig config = read(YAML, "cloud = one", "password = own", "auth-url = https://other.test");

        assertThat(Rig.login(config)).isEqualTo(LOGIN);
        assertThat(config.connection().keystone()).isEqualTo("https://other.test/v3");
        assertThat(conf.warnings()).singleElement().asString().startsWith("cloud.conf:5: password has no effect");
        assertThat(conf.effectiveSettings().toString()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0123", "yes", "1e3", "1_000", "0x1F", "2024-01-01", "12:30", "a#b"})
    void scalarsStayText(String password) throws IOException {
        assertThat(Rig.login(read(YAML.replace("hunter2", password)))).isEqualTo(LOGIN.replace("hunter2", password));
    }

    @Test
    void readsWindowsFilesJsonAndAnchors() throws IOException {
        String json = """
                {"clouds": {"one": {"auth": {
                  "auth_url": "https://k.test", "user_id": "u", "password": "hunter2", "project_id": "007", "token": null}}}}
                """;
        String merged = """
                base: &base {auth_url: "https://k.test", user_id: other, password: hunter2, project_id: 007, <<: *base}
                clouds:
                  one:
                    auth: {user_id: u, <<: [*base]}
                """;
        for (String text : List.of("\uFEFF" + YAML.strip().replace("\n", "\r\n"), json, merged)) {
            assertThat(Rig.login(read(text))).isEqualTo(LOGIN);
        }
    }

    @Test
    void laysSecureYamlOverAndTheProfileUnder() throws IOException {
        Files.writeString(folder.resolve("secure.yaml"), "clouds: {one: {auth: {password: safe}}}");
        Files.writeString(
                folder.resolve("clouds-public.yml"),
                "public-clouds: {big: {region_name: West, auth: {auth_url: 'https://big.test', default_domain: d}}}");

        OpenStackConfig config = read(
                "clouds: {one: {profile: big, region_name: East, auth: {username: n, password: old, project_id: 1}}}");

        assertThat(Rig.login(config)).isEqualTo("password user{domain{id=d} name=n password=safe} project{id=1}");
        assertThat(List.of(config.connection().keystone(), config.connection().region()))
                .containsExactly("https://big.test/v3", "East");
    }

    @Test
    void noticesAChangeAndAnOverlayThatAppears() throws IOException {
        read(YAML);
        assertThat(environment.filesChanged()).isFalse();
        Files.writeString(yaml, YAML + "#");
        assertThat(environment.filesChanged()).isTrue();

        read(YAML);
        assertThat(environment.filesChanged()).isFalse();
        Files.writeString(folder.resolve("secure.yaml"), "# nothing yet");
        assertThat(environment.filesChanged()).isTrue();
        assertThat(Rig.login(readAgain())).isEqualTo(LOGIN);
    }

    @Test
    void anAbsentFileFallsThroughToTheSearchWithAWarning() throws IOException {
        Files.writeString(folder.resolve("clouds.yaml"), YAML);

        assertThat(Rig.login(readAgain())).isEqualTo(LOGIN);
        assertThat(conf.warnings())
                .singleElement()
                .asString()
                .startsWith("cloud.conf:3: ")
                .contains("is read in its place");
    }

    @Test
    void choosesAmongSeveralCloudsOnlyWhenTold() throws IOException {
        String two = YAML + "  two: {}\n";
        assertThatThrownBy(() -> read(two))
                .hasMessageStartingWith("cloud.conf:2: ")
                .hasMessageContaining("\"one\", \"two\"");
        assertThatThrownBy(() -> read(two, "cloud = three"))
                .hasMessageStartingWith("cloud.conf:4: ")
                .hasMessageContaining("no cloud \"three\"");

        Environment variables = new Environment(Map.of("OS_CLOUD", "one", "OS_CLIENT_CONFIG_FILE", yaml.toString()));
        assertThat(Rig.login(OpenStackConfig.read(Rig.parse("[Global]\nuse-clouds"), variables)))
                .isEqualTo(LOGIN);
    }

    @Test
    void warnsOfWhatDoesNotMeanWhatItSeemsTo() throws IOException {
        read(YAML.replace("hunter2", "“hunter2”") + "      trust_id: r\n    verify: false\n");

        assertThat(conf.warnings().stream().map(warning -> warning.origin().line() + " " + warning.message()))
                .satisfiesExactly(
                        first -> assertThat(first)
                                .startsWith("8 auth.password is in typographic quotes")
                                .doesNotContain("hunter2"),
                        second -> assertThat(second).startsWith("10 trust_id has no effect"),
                        third -> assertThat(third).startsWith("11 verify has no effect"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            hunter2 #rest                      | :8: an unquoted # may cut auth.password short
            hunter2\\u200b                     | :8: auth.password has the invisible character U+200B
            hunter2/      region_name: South   | :9: region_name has no effect under auth
            hunter2/      cacert: ca.pem       | :9: cacert has no effect under auth
            hunter2/      project_id: 1/    regions: [A, B]/    other: | :10: regions has no effect
            'hunter2' # quoted                 |
            hunter2#all                        |
            """)
    void warnsOfASlipThatBothProgramsPassOver(String password, String warning) throws IOException {
        read(YAML.replace("hunter2", password.replace('/', '\n').replace("\\u200b", "\u200b")));

        assertThat(conf.warnings())
                .hasSize(warning == null ? 0 : 1)
                .allSatisfy(each ->
                        assertThat(each).asString().startsWith(yaml + warning).doesNotContain("hunter2"));
    }

    static Stream<Arguments> mangled() {
        return Stream.of(
                row(":1: the file is empty", ""),
                row(":1: the file is empty", "# to be filled in\n"),
                Arguments.of(":1: this is not UTF-8", YAML.getBytes(UTF_16)),
                Arguments.of(
                        ":1: the file has no top-level", Base64.getMimeEncoder().encode(YAML.getBytes(UTF_8))),
                row(": the file is larger than 1 MiB", YAML + "#".repeat(TextFile.LARGEST)),
                row(":1: the file has no top-level", "kind: Secret\nstringData:\n  clouds.yaml: |\n" + YAML.indent(4)),
                row(":1: this is a cloud.conf", "# ours\n[Global]\npassword = hunter2\n"),
                row(":1: the file has no top-level", "hunter2"),
                row(":8: this is not valid YAML", YAML.replace("hunter2", "\"hunter2")),
                row(":8: this is not valid YAML", YAML.replace("hunter2", "*hunter2")),
                row(":8: this is not valid YAML", YAML.replace("hunter2", "%hunter2")),
                row(":8: this is not valid YAML", YAML.replace("hunter2", "hunter2: x")),
                row(":8: this is not valid YAML", YAML.replace("      password", "\tpassword")),
                row(":8: the line has a control character", YAML.replace("hunter2", "hunter2\u0007")),
                row(":8: password is not plain text", YAML.replace("hunter2", "{hunter2}")),
                row(":8: password starts with !", YAML.replace("hunter2", "!hunter2")),
                row(":2: this key needs indented", "clouds:\n  one: hunter2"),
                row(":2: there is no password", YAML.replace("password", "pasword")),
                row(":1: the YAML is nested too deeply", "clouds: " + "[".repeat(5000)));
    }

    private static Arguments row(String message, String text) {
        return Arguments.of(message, text.getBytes(UTF_8));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mangled")
    void namesTheCauseAndNeverQuotesTheLine(String message, byte[] bytes) throws IOException {
        Files.write(yaml, bytes);

        assertThatThrownBy(this::readAgain)
                .isInstanceOf(ConfException.class)
                .hasMessageContaining(yaml + message)
                .hasMessageNotContainingAny("hunter2", "\n");
    }

    @Test
    void namesADirectory() throws IOException {
        Files.createDirectory(yaml);

        assertThatThrownBy(this::readAgain).hasMessageStartingWith("cloud.conf:3: " + yaml + ": this is a directory.");
    }

    @Test
    void anyDamageEndsInAValueOrInAnErrorWithItsPlace() throws IOException {
        Random random = new Random(1);
        String punctuation = "\"'\\:{}[]&*!|>%@#-?<\t\n xU";
        for (int round = 0; round < 500; round++) {
            StringBuilder text = new StringBuilder(YAML);
            for (int edit = 0; edit < 3; edit++) {
                text.insert(random.nextInt(text.length()), punctuation.charAt(random.nextInt(punctuation.length())));
            }
            try {
                assertThat(read(text.toString()).connection().keystone()).startsWith("https://");
            } catch (ConfException e) {
                assertThat(e.getMessage()).matches(".+:\\d+: .+").doesNotContain("hunter2");
            }
        }
    }
}
