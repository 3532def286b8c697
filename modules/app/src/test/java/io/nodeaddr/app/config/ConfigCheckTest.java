package io.nodeaddr.app.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.app.Invocation;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.ec2.FakeEc2;
import io.nodeaddr.testkit.gce.FakeGce;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import io.nodeaddr.testkit.vsphere.FakeVsphere;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

class ConfigCheckTest {
    private static final String OPENSTACK = """
            [Global]
            auth-url = http://127.0.0.1:1/v3
            application-credential-id = 1234
            application-credential-secret = hunter2#x
            [Networking]
            internal-network-name = k8\u009bs
            """;

    @TempDir
    Path folder;

    static List<FakeCloud> clouds() {
        return List.of(new FakeOpenStack(), new FakeEc2(), new FakeGce());
    }

    @Test
    void showsTheSettingsAndWarnsOnStderr() throws IOException {
        Invocation result = check(Map.of(), OPENSTACK);

        assertThat(result.exit()).isZero();
        assertThat(result.out()).isEqualTo("""
                SECTION     KEY                            VALUE                  FROM
                Global      auth-url                       http://127.0.0.1:1/v3  cloud.conf:2
                Global      application-credential-id      1234                   cloud.conf:3
                Global      application-credential-secret  (hidden)               cloud.conf:4
                Networking  internal-network-name          k8\\u009bs              cloud.conf:6

                The settings for openstack can be used, with 2 warnings.
                """);
        assertThat(result.err()).startsWith("cloud.conf:4: an unquoted # or ;").doesNotContain("hunter2");
    }

    @Test
    void jsonAndYamlSayTheSame() throws IOException {
        String json = check(Map.of(), OPENSTACK, "-o", "json").out();
        JsonNode report = JsonMapper.shared().readTree(json);

        assertThat(report.propertyNames())
                .containsExactly("apiVersion", "kind", "provider", "usable", "settings", "warnings", "checks");
        assertThat(report.at("/warnings/0/line").asInt()).isEqualTo(4);
        assertThat(json).doesNotContain("hunter2", "\u009b");
        assertThat(new YAMLMapper()
                        .readTree(check(Map.of(), OPENSTACK, "-oyaml").out()))
                .isEqualTo(report);
    }

    @Test
    void aFileThatCannotBeUsedGivesOneLine() throws IOException {
        assertThat(check(Map.of(), OPENSTACK + "exclude-cidr = 10.0.0.0/33"))
                .isEqualTo(
                        new Invocation(
                                1,
                                "",
                                "cloud.conf:7: exclude-cidr cannot be \"10.0.0.0/33\". Use a CIDR such as 10.0.0.0/16 or 2001:db8::/32.\n"));
    }

    @Test
    void networkingMayStandInAFileOfItsOwnAndAloneWhereTheCloudNeedsNoOther() throws IOException {
        Path own = Files.writeString(folder.resolve("own.conf"), "[Networking]\ninternal-network-name = storage\n");

        assertThat(check(Map.of(), OPENSTACK, "--networking-config=" + own).out())
                .containsPattern("storage +\\S*own.conf:2")
                .doesNotContain("k8");
        assertThat(Invocation.of("config", "check", "--cloud-provider=gce", "--networking-config=" + own)
                        .out())
                .contains("storage", "can be used");
    }

    @Test
    void aFileThatIsOnlyOnTheHostCanBeSupplied() throws IOException {
        String conf = "[Global]\nuse-clouds = true\nclouds-file = /only/on/the/host.yaml\n";
        Path copy = Files.writeString(
                folder.resolve("copy"),
                "clouds: {a: {auth: {auth_url: 'http://127.0.0.1:1', token: t, project_id: p}}}");

        assertThat(check(Map.of(), conf).err()).contains("/only/on/the/host.yaml\" does not exist");
        assertThat(check(Map.of(), conf, "--cloud-file=/only/on/the/host.yaml=" + copy)
                        .out())
                .contains("can be used, with 0 warnings");
    }

    @Test
    void anEmptyFileIsCalledEmpty() throws IOException {
        assertThat(check(Map.of(), "").err()).contains("cloud.conf is empty");
    }

    @ParameterizedTest
    @ValueSource(strings = {"openstack", "azure", "cloudstack", "vsphere"})
    void aCloudThatNeedsAFileCallsAnEmptyOneEmpty(String provider) throws IOException {
        for (String conf : List.of("", "# to be filled in\n[Global]\n")) {
            assertThat(check(Map.of(), conf, "--cloud-provider=" + provider).err())
                    .contains("cloud.conf:1: the file is empty.");
        }
    }

    @Test
    void aVcentersHeaderAloneIsNoEmptyFile() throws IOException {
        Files.writeString(folder.resolve("vc.test.username"), "me");
        Files.writeString(folder.resolve("vc.test.password"), "x");

        assertThat(check(Map.of("VSPHERE_SECRETS_DIRECTORY", folder.toString()), "[VirtualCenter \"vc.test\"]")
                        .out())
                .contains("The settings for vsphere can be used");
    }

    @Test
    void theLastLineCountsWhatWentWrong() throws IOException {
        try (FakeVsphere fake = new FakeVsphere()) {
            fake.add(Machine.worker(0));

            assertThat(check(fake.environment(), fake.conf().replace("= lab", "= lab, gone"), "--connect")
                            .out())
                    .contains("The settings for vsphere can be used, with 1 warning.");
            assertThat(check(fake.environment(), fake.conf().replace("= lab", "= gone"), "--connect")
                            .out())
                    .contains("The settings for vsphere cannot be used, since 1 check failed.");
        }
    }

    @Test
    void theProviderIsNeverGuessed() throws IOException {
        assertThat(check(Map.of(), "[Networking]\nip-families = ipv4").err()).contains("Give --cloud-provider");
        assertThat(check(Map.of(), OPENSTACK, "--cloud-provider=gce").err()).contains("has the keys of openstack");
    }

    @ParameterizedTest
    @MethodSource("clouds")
    void connectTriesTheLoginThePermissionsAndTheNetworks(FakeCloud cloud) throws IOException {
        cloud.add(Machine.worker(0));
        String conf = cloud.conf() + "[Networking]\ninternal-network-name = k8s\n";

        Invocation good = check(cloud.environment(), conf, "--connect");
        Invocation mistyped = check(cloud.environment(), conf + "public-network-name = depoly", "--connect");
        cloud.fault((request, reply) -> cloud.isLogin(request) ? reply : cloud.forbidden());
        Invocation forbidden = check(cloud.environment(), conf, "--connect");

        assertThat(List.of(good.exit(), mistyped.exit(), forbidden.exit())).containsExactly(0, 1, 1);
        assertThat(good.out())
                .contains("ok      login", "ok      permission", "ok      network \"k8s\"", cloud.provider())
                .doesNotContain(FakeCloud.SECRET, "FAILED");
        assertThat(mistyped.out().replaceAll("\\s+", " "))
                .containsPattern("Did you mean \"deploy\"\\? These exist: .*deploy, k8s");
        assertThat(forbidden.out()).contains("FAILED", "cannot be used");
    }

    @Test
    void connectWarnsOfARegionThatWasTakenFromSeveral() throws IOException {
        try (FakeOpenStack cloud = new FakeOpenStack()) {
            String second = "\"endpoints\":[{\"interface\":\"public\",\"region\":\"Two\",\"url\":\"%s\"},";
            cloud.fault((request, reply) -> new Reply(
                    reply.status(),
                    reply.headers(),
                    reply.body().replace("\"endpoints\":[", second.formatted(cloud.url())),
                    reply.items(),
                    reply.delay()));

            assertThat(check(Map.of(), cloud.conf(), "--connect").out()).doesNotContain("warning settings");
            assertThat(check(Map.of(), cloud.conf() + "region =", "--connect")
                            .out()
                            .replaceAll("\\s+", " "))
                    .contains("warning settings Servers are looked for only in region \"Two\"", "Set region");
        }
    }

    private Invocation check(Map<String, String> variables, String conf, String... flags) throws IOException {
        Path file = Files.writeString(folder.resolve("cloud.conf"), conf);
        Object[] arguments = Stream.concat(Stream.of("config", "check", "--cloud-config", file), Stream.of(flags))
                .toArray();
        Invocation result = Invocation.with(variables, arguments);
        return new Invocation(
                result.exit(),
                result.out().replace(folder + "/", ""),
                result.err().replace(folder + "/", ""));
    }
}
