package io.nodeaddr.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.ec2.FakeEc2;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The SDK's own sources read system properties as they read variables, and each is pointed at the fake. */
class AwsSdkSourceTest extends Ec2Fixture {
    private static final String ROLES = "/latest/meta-data/iam/security-credentials/";
    private static final String START_URL = "https://sso.test/start";
    private static final String SSO_ROLE = "[profile dev]\nsso_account_id = 1\nsso_role_name = read\n";
    private static final String PORTAL = "sso_region = eu-west-1\nsso_start_url = " + START_URL + "\n";

    private final Properties before = (Properties) System.getProperties().clone();
    private final Path ssoCache = Path.of(System.getenv("HOME"), ".aws/sso/cache");
    private volatile int status = 200;

    @TempDir
    Path folder;

    @BeforeEach
    void serve() throws IOException {
        assumeTrue(ssoCache.toString().contains("target"), "the module's POM gives the tests a home of their own");
        MoreFiles.deleteDirectoryContents(Files.createDirectories(ssoCache), RecursiveDeleteOption.ALLOW_INSECURE);
        variables.remove("AWS_ACCESS_KEY_ID");
        Stream.of("ec2MetadataServiceEndpoint", "endpointUrlSso", "endpointUrlSsoOidc", "endpointUrl")
                .forEach(name -> System.setProperty("aws." + name, fake.url()));
        System.setProperty("aws.disableEc2Metadata", "false");
        fake.fault((request, reply) -> switch (request.path()) {
            case "/latest/api/token" -> Reply.of(200, "text/plain", "t");
            case ROLES -> Reply.of(200, "text/plain", "node");
            case ROLES + "node" -> temporary("of-the-node");
            case "/pod" ->
                status == 200 ? temporary("of-the-pod") : Reply.json(status, Map.of("message", FakeCloud.SECRET));
            case "/federation/credentials" ->
                status == 200
                        ? Reply.json(
                                200,
                                Map.of(
                                        "roleCredentials",
                                        Map.of(
                                                "accessKeyId",
                                                FakeEc2.ACCESS_KEY_ID,
                                                "secretAccessKey",
                                                FakeCloud.SECRET,
                                                "sessionToken",
                                                "of-sso",
                                                "expiration",
                                                Instant.now().plusSeconds(3600).toEpochMilli())))
                        : Reply.json(status, Map.of("message", FakeCloud.SECRET))
                                .withHeader("x-amzn-ErrorType", "ForbiddenException");
            default -> reply;
        });
    }

    @AfterEach
    void restore() {
        System.setProperties(before);
    }

    @Test
    void theInstancesRoleServesWhereNothingElseIsSet() throws IOException {
        useProfile("[profile dev]\nregion = eu-west-1\n");

        assertThat(connect().logIn()).endsWith("with the instance's role");
        assertThat(sessionTokens()).containsExactly("of-the-node");
    }

    @Test
    void aDeniedPodIdentityDoesNotFallThroughToTheNodesRole() {
        usePodIdentity();
        status = 403;
        assertRefused("from the container endpoint (HTTP 403). Check the Pod Identity agent");

        status = 200;
        assertThat(connect().logIn()).endsWith("with the container endpoint");
        assertThat(sessionTokens()).containsExactly("of-the-pod");
    }

    @Test
    void validCredentialsServeWhileTheSdksRenewalHangs() throws InterruptedException {
        usePodIdentity();
        Cloud cloud = connect();
        cloud.logIn();
        CountDownLatch renewing = new CountDownLatch(1);
        CountDownLatch served = new CountDownLatch(1);
        fake.fault((request, reply) -> {
            if (request.path().equals("/pod")) {
                renewing.countDown();
                var unused = Uninterruptibles.awaitUninterruptibly(served, Duration.ofSeconds(10));
                return Reply.json(403, Map.of()); // fails any caller that waited for it
            }
            return reply;
        });

        for (int tries = 0; tries < 100 && !renewing.await(100, TimeUnit.MILLISECONDS); tries++) {
            cloud.logIn();
        }

        assertThat(renewing.getCount()).as("a renewal began").isZero();
        assertThat(cloud.logIn()).endsWith("with the container endpoint");
        served.countDown();
    }

    @Test
    void aMisspeltProfileDoesNotFallThrough() throws IOException {
        useProfile("[profile production]\nregion = eu-west-1\n");
        variables.put("AWS_PROFILE", "prodcution");

        assertRefused("AWS_PROFILE is \"prodcution\"", "no such profile. Did you mean", "production");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            aws_access_key_id = AKID                              | Profile property 'aws_secret_access_key' was not configured
            role_arn = arn:aws:iam::1:role/a~source_profile = no  | The source profile of 'dev' was configured to be 'no'
            credential_process = echo s3cr3t-of-the-fake-cloud >&2 && exit 3 | non-zero exit value (3)
            credential_process = echo s3cr3t-of-the-fake-cloud    | from the profile "dev" (
            sso_account_id = 1~sso_role_name = a~sso_session = no | Sso-session section not found
            s3cr3t-of-the-fake-cloud                              | on line 2
            """)
    void aBrokenProfileDoesNotFallThrough(String lines, String cause) throws IOException {
        useProfile("[profile dev]\n" + lines.replace('~', '\n') + "\n");

        assertRefused(cause);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void logsInWithSso(boolean hasSession) throws IOException {
        useProfile(SSO_ROLE + (hasSession ? "sso_session = corp\n[sso-session corp]\n" : "") + PORTAL);
        String cacheKey = hasSession ? "corp" : START_URL;
        assertRefused(hasSession ? "Unable to load SSO token" : "cannot be read", "Run aws sso login");

        cacheToken(cacheKey, Instant.now().minusSeconds(3600));
        assertRefused("expired", "Run aws sso login");

        cacheToken(cacheKey, Instant.now().plusSeconds(3600));
        status = 403;
        assertRefused("(ForbiddenException)");

        status = 200;
        assertThat(connect().logIn()).endsWith("with the profile \"dev\"");
        assertThat(sessionTokens()).containsExactly("of-sso");
    }

    private void assertRefused(String... words) {
        assertThatThrownBy(connect()::logIn)
                .isInstanceOf(CloudException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContaining(FakeCloud.SECRET);
        assertThat(fake.requests()).noneMatch(request -> request.path().startsWith(ROLES));
    }

    private void usePodIdentity() {
        variables.put("AWS_CONTAINER_CREDENTIALS_FULL_URI", fake.url() + "/pod");
        System.setProperty("aws.containerCredentialsFullUri", fake.url() + "/pod");
    }

    private void useProfile(String config) throws IOException {
        System.setProperty(
                "aws.configFile",
                Files.writeString(folder.resolve("config"), config).toString());
        variables.put("AWS_PROFILE", "dev");
    }

    @SuppressWarnings("deprecation") // the AWS CLI names its files by SHA-1
    private void cacheToken(String key, Instant expiry) throws IOException {
        Files.writeString(
                ssoCache.resolve(Hashing.sha1().hashString(key, UTF_8) + ".json"),
                Reply.json(200, Map.of("accessToken", FakeCloud.SECRET, "expiresAt", expiry.toString()))
                        .body());
    }

    private Stream<String> sessionTokens() {
        return calls("DescribeInstances").stream().map(request -> request.header("X-Amz-Security-Token"));
    }

    /** So near their end that the SDK would make each caller wait for new ones. */
    private static Reply temporary(String token) {
        return Reply.json(
                200,
                Map.of(
                        "AccessKeyId",
                        FakeEc2.ACCESS_KEY_ID,
                        "SecretAccessKey",
                        FakeCloud.SECRET,
                        "Token",
                        token,
                        "Expiration",
                        Instant.now().plusSeconds(50).toString()));
    }
}
