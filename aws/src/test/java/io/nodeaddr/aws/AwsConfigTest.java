package io.nodeaddr.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.common.base.Splitter;
import io.nodeaddr.aws.Endpoints.Service;
import io.nodeaddr.cloud.CloudConfig;
import io.nodeaddr.cloud.http.Proxies;
import io.nodeaddr.core.config.ConfException;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.testkit.FakeCloud;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.ec2.Ec2Client;

class AwsConfigTest {
    private static final String OVERRIDE =
            "[ServiceOverride \"%s\"]\nService=%s\nRegion=%s\nURL=%s\nSigningRegion=r-1\n";

    private final Map<String, String> variables = new HashMap<>();
    private ConfFile file;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kops      |               | ''               | [IPv6, IPv4] |
            kubespray | us-east-1     | prod             | [IPv4]       |
            gardener  | us-west-2     | shoot--team--one | [IPv4]       |
            openshift | us-gov-west-1 | ''               | [IPv4]       | https://vpce-1.ec2.example.com
            """)
    void readsWhatInstallersWrite(String installer, String region, String cluster, String families, URI endpoint)
            throws IOException {
        AwsConfig config = read(Files.readString(Path.of("src/test/resources/installers", installer + ".conf")));

        assertThat(new AwsProvider().recognises(file)).isTrue();
        assertThat(file.warnings()).isEmpty();
        assertThat(config.region()).isEqualTo(Optional.ofNullable(region));
        assertThat(config.cluster().clusterId()).isEqualTo(cluster);
        assertThat(config.nodeFamilies().value()).hasToString(families);
        assertThat(config.endpoints().find(Service.EC2, region).map(Endpoints.Endpoint::url))
                .isEqualTo(Optional.ofNullable(endpoint));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ipv4,ipv6   | [IPv4, IPv6] | is read as ipv4, then ipv6, but the CCM drops it
            [ipv6 ipv4] | [IPv6, IPv4] | is read as ipv6, then ipv4
            IPv6        | [IPv6]       | is read as ipv6,
            dual        | [IPv4]       | has no effect
            """)
    void readsFamiliesAsMeant(String value, String families, String warning) {
        assertThat(read("[Global]\nNodeIPFamilies = " + value)
                        .families()
                        .orElseThrow()
                        .value())
                .hasToString(families);
        assertThat(file.warnings())
                .singleElement()
                .asString()
                .startsWith("cloud.conf:2: ")
                .contains(warning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Zone = nova                                         | 2: Zone cannot be "nova"
            Region = eu-west-1a                                 | 2: Region cannot be "eu-west-1a"
            Region = example.com/                               | 2: Region cannot be
            RoleARN = nodeaddr                                  | 2: RoleARN cannot be "nodeaddr"
            RoleARN = arn:aws:iam::1:role/a~SourceARN = cluster | 3: SourceARN cannot be
            KubernetesClusterID = a~KubernetesClusterTag = b    | 3: KubernetesClusterTag cannot be "b"
            SupportedTopologyInstanceTypePattern = (p5          | 2: SupportedTopologyInstanceTypePattern cannot be
            [ServiceOverride "1"]~Service = s3                  | 2: [ServiceOverride "1"] has no Region
            """)
    void refusesWhatCannotBeRight(String lines, String error) {
        assertRefused("[Global]\n" + lines.replace('~', '\n'), "cloud.conf:" + error);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Region = us-east-1~Zone = eu-west-1a | Region has no effect, since Zone is in eu-west-1
            role-arn = arn:aws:iam::1:role/a     | Did you mean RoleARN?
            SourceARN = arn:aws:eks:::cluster/a  | has no effect without RoleARN
            """)
    void warnsOfLikelyMistakes(String lines, String warning) {
        read("[Global]\n" + lines.replace('~', '\n'));

        assertThat(file.warnings())
                .singleElement()
                .asString()
                .startsWith("cloud.conf:2: ")
                .contains(warning);
    }

    @Test
    void anOverrideHoldsInItsOwnRegionAndBeatsTheVariables() {
        variables.putAll(Map.of("AWS_ENDPOINT_URL", "https://all.test", "AWS_ENDPOINT_URL_EC2", "https://ec2.test"));
        Endpoints endpoints = read("[Global]\nRegion=r-2\n" + OVERRIDE.formatted(1, "EC2", "r-1", "https://own.test"))
                .endpoints();

        assertThat(endpoints.find(Service.EC2, "r-1").orElseThrow().url()).hasHost("own.test");
        assertThat(endpoints.find(Service.EC2, "r-2").orElseThrow().url()).hasHost("ec2.test");
        assertThat(endpoints.find(Service.STS, "r-1").orElseThrow().url()).hasHost("all.test");
        assertThat(file.warnings()).singleElement().asString().contains("cloud.conf:5: ", "the region in use is r-2");
    }

    @Test
    void refusesOverridesThatCannotWork() {
        assertRefused(OVERRIDE.formatted(1, "ec2", "r-1", "ec2.test"), "cloud.conf:4: the URL cannot be \"ec2.test\"");
        assertRefused(
                OVERRIDE.formatted(1, "ec2", "r-1", "https://a:" + FakeCloud.SECRET + "@b"),
                "cloud.conf:4: the URL holds");
        assertRefused(
                OVERRIDE.formatted(1, "s3", "r-1", "a") + OVERRIDE.formatted(2, "s3", "r-1", "b"),
                "cloud.conf:6: \"s3\" in \"r-1\" is overridden twice");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            AWS_ACCESS_KEY_ID           | AKID                                     | AWS_SECRET_ACCESS_KEY is not
            AWS_ACCESS_KEY_ID           | AKID s3cr3t-of-the-fake-cloud            | holds white space
            AWS_WEB_IDENTITY_TOKEN_FILE | token                                    | AWS_ROLE_ARN is not
            AWS_CA_BUNDLE               | pom.xml                                  | AWS_CA_BUNDLE holds no certificate
            HTTPS_PROXY                 | ftp://me:s3cr3t-of-the-fake-cloud@proxy  | this proxy cannot be used
            AWS_EC2_METADATA_DISABLED   | true                                     | Set Region in [Global]
            """)
    void refusesVariablesThatCannotWork(String name, String value, String error) {
        variables.put(name, value);

        assertRefused("", error);
    }

    @Test
    void warnsWhereNothingCanGiveAClusterId() {
        variables.put("AWS_EC2_METADATA_DISABLED", "true");
        read("[Global]\nRegion = r-1\nKubernetesClusterID = a");
        assertThat(file.warnings()).isEmpty();

        read("[Global]\nRegion = r-1");

        assertThat(file.warnings())
                .singleElement()
                .asString()
                .contains("no cluster ID is set", "Set KubernetesClusterID");
    }

    @Test
    void printsNoSecret() {
        variables.putAll(Map.of(
                "AWS_ACCESS_KEY_ID",
                "AKID",
                "AWS_SECRET_ACCESS_KEY",
                FakeCloud.SECRET,
                "AWS_SESSION_TOKEN",
                FakeCloud.SECRET));

        assertThat(read("") + " " + file.effectiveSettings())
                .contains("AWS_SESSION_TOKEN")
                .doesNotContain(FakeCloud.SECRET);
    }

    @Test
    void watchesTheCredentialsFile(@TempDir Path folder) throws IOException {
        Path credentials = Files.writeString(folder.resolve("credentials"), "[default]\n");
        Environment environment = new Environment(Map.of("AWS_SHARED_CREDENTIALS_FILE", credentials.toString()));
        new AwsProvider().read(ConfFile.empty(), environment);
        assertThat(environment.filesChanged()).isFalse();

        Files.writeString(credentials, "[rotated]\n");

        assertThat(environment.filesChanged()).isTrue();
    }

    @Test
    void proxiesOnlyHttps() {
        variables.putAll(Map.of("https_proxy", "proxy.test:3128", "HTTP_PROXY", "proxy.test:3128"));
        Proxies proxies = read("").transport().proxies();

        assertThat(proxies.to(URI.create("https://api.test"))).isPresent();
        assertThat(proxies.to(URI.create("http://metadata.test"))).isEmpty();
    }

    @Test
    void readsItsSettingsWithoutTheSdk() throws Exception {
        List<URL> withoutSdk = new ArrayList<>();
        for (String entry : Splitter.on(File.pathSeparator).split(System.getProperty("java.class.path"))) {
            if (!entry.contains("awssdk")) {
                withoutSdk.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(withoutSdk.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Supplier<?> reader = (Supplier<?>)
                    loader.loadClass(Reader.class.getName()).getConstructor().newInstance();

            assertThat(reader.get()).isEqualTo("[IPv4]");
            assertThatThrownBy(() -> loader.loadClass(Ec2Client.class.getName()))
                    .isInstanceOf(ClassNotFoundException.class);
        }
    }

    private void assertRefused(String conf, String error) {
        assertThatThrownBy(() -> read(conf))
                .isInstanceOf(ConfException.class)
                .hasMessageContaining(error)
                .hasMessageNotContaining(FakeCloud.SECRET);
    }

    private AwsConfig read(String conf) {
        file = ConfFile.parse("cloud.conf", conf.getBytes(UTF_8));
        return (AwsConfig) new AwsProvider().read(file, new Environment(variables));
    }

    public static final class Reader implements Supplier<String> {
        @Override
        public String get() {
            String conf =
                    "[Global]\nRoleARN=arn:aws:iam::1:role/a\n" + OVERRIDE.formatted(1, "ec2", "r-1", "https://a.test");
            CloudConfig config = new AwsProvider()
                    .read(ConfFile.parse("cloud.conf", conf.getBytes(UTF_8)), new Environment(Map.of()));
            return config.families().orElseThrow().value().toString();
        }
    }
}
