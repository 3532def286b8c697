package io.nodeaddr.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Lists;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudException;
import io.nodeaddr.cloud.CloudException.Kind;
import io.nodeaddr.core.config.TextFile;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.ec2.Ec2Xml;
import io.nodeaddr.testkit.ec2.FakeEc2;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwsLoginTest extends Ec2Fixture {
    private static final String ROLE = "arn:aws:iam::111122223333:role/nodeaddr";
    private static final String WITH_ROLE = "[Global]\nRoleARN = " + ROLE + "\n";

    @TempDir
    Path folder;

    @BeforeEach
    void keepStsOnLoopback() {
        variables.put("AWS_ENDPOINT_URL_STS", fake.url());
    }

    @Test
    void connectsWithoutACallAndLogsInWithOne() {
        variables.put("AWS_SESSION_TOKEN", "token\n");
        Cloud cloud = connect(fake.conf().replace("SigningRegion = eu-west-1", "SigningRegion = custom"));
        assertThat(fake.requests()).isEmpty();

        assertThat(cloud.logIn()).isEqualTo("EC2 in eu-west-1, with the key in AWS_ACCESS_KEY_ID");
        assertThat(fake.requests()).singleElement().satisfies(request -> {
            assertThat(request.header("Authorization")).contains("/custom/ec2/");
            assertThat(request.header("X-Amz-Security-Token")).isEqualTo("token");
        });
    }

    @Test
    void aWrongKeyDoesNotLogIn() {
        variables.put("AWS_ACCESS_KEY_ID", "AKIDWRONG");

        assertThatThrownBy(connect()::logIn).hasMessageContaining("did not accept the key in AWS_ACCESS_KEY_ID");
        assertThat(fake.requests()).hasSize(1);
    }

    @Test
    void assumesTheRoleOnceForAllBatches() {
        serveSts(Duration.ofHours(1));
        Cloud cloud = connect(fake.conf() + WITH_ROLE + "SourceARN = arn:aws:eks:eu-west-1:1:cluster/a\n");

        assertThat(Clouds.find(cloud, fleet(250, "a")).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(calls("AssumeRole")).singleElement().satisfies(request -> {
            assertThat(request.first("RoleArn")).isEqualTo(ROLE);
            assertThat(request.header("x-amz-source-account")).isEqualTo("111122223333");
            assertThat(request.header("x-amz-source-arn")).isEqualTo("arn:aws:eks:eu-west-1:1:cluster/a");
        });
        assertThat(calls("DescribeInstances"))
                .extracting(request -> request.header("X-Amz-Security-Token"))
                .containsOnly("from-AssumeRole");
    }

    @Test
    void assumesTheRoleWithAWebIdentity() throws IOException {
        useWebIdentity("first");
        serveSts(Duration.ofHours(1));

        assertThat(connect(fake.conf() + WITH_ROLE).logIn()).endsWith("the role " + ROLE);
        assertThat(fake.requests())
                .extracting(request -> request.header("X-Amz-Security-Token"))
                .containsExactly("", "from-AssumeRoleWithWebIdentity", "from-AssumeRole");
    }

    @Test
    void readsTheTokenAgainAtEachRenewal() throws IOException {
        useWebIdentity("first");
        serveSts(Duration.ZERO); // so that each use renews it
        Cloud cloud = connect();
        cloud.logIn();

        useWebIdentity("second");
        cloud.logIn();

        assertThat(calls("AssumeRoleWithWebIdentity"))
                .extracting(request -> request.first("WebIdentityToken"))
                .startsWith("first")
                .endsWith("second");
    }

    @Test
    void namesATokenFileThatIsGone() throws IOException {
        useWebIdentity("first");
        Files.delete(folder.resolve("token"));

        assertThatThrownBy(connect()::logIn)
                .isInstanceOf(CloudException.class)
                .hasMessageContaining("token\" cannot be read");
    }

    @Test
    void refusesATokenFileThatIsTooLargeToBeOne() throws IOException {
        useWebIdentity("x".repeat(TextFile.LARGEST));
        serveSts(Duration.ofHours(1));

        assertThatThrownBy(connect()::logIn)
                .isInstanceOf(CloudException.class)
                .hasMessageContaining("correct AWS_WEB_IDENTITY_TOKEN_FILE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            403 | AccessDenied       | 1 | STS refused sts:AssumeRole with the key in AWS_ACCESS_KEY_ID. Allow it
            503 | ServiceUnavailable | 3 | failed on sts:AssumeRole (ServiceUnavailable).
            200 | None               | 1 | is not what the API promises
            """)
    void namesAFailureOfSts(int status, String code, int attempts, String message) {
        String body = "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>";
        fake.fault((request, reply) -> Reply.of(status, "text/xml", body.formatted(code, FakeCloud.SECRET)));

        assertThat(causeOf(Clouds.find(connect(fake.conf() + WITH_ROLE), byId(Machine.worker(0)))))
                .contains(message);
        assertThat(fake.requests()).hasSize(attempts);
    }

    /** The module's POM keeps the SDK from this machine's own credentials, and from instance metadata. */
    @Test
    void fallsBackOnTheSdksChain() throws IOException {
        assumeTrue(Boolean.getBoolean("aws.disableEc2Metadata"));
        variables.remove("AWS_ACCESS_KEY_ID");
        assertThatThrownBy(connect()::logIn)
                .isInstanceOf(CloudException.class)
                .hasMessageStartingWith("no AWS credentials came");

        Path profile = Files.writeString(
                folder.resolve("credentials"),
                "[default]\naws_access_key_id = %s\naws_secret_access_key = x\n".formatted(FakeEc2.ACCESS_KEY_ID));
        String before = System.setProperty("aws.sharedCredentialsFile", profile.toString());
        try {
            assertThat(connect().logIn()).contains("the profile");
        } finally {
            System.setProperty("aws.sharedCredentialsFile", before);
        }
    }

    @Test
    void asksInstanceMetadataForTheRegionUntilItAnswers() {
        variables.remove("AWS_EC2_METADATA_DISABLED");
        variables.put("AWS_EC2_METADATA_SERVICE_ENDPOINT", fake.url());
        variables.put("AWS_ENDPOINT_URL_EC2", fake.url());
        Cloud cloud = connect("");
        assertThat(causeOf(Clouds.find(cloud, byId(Machine.worker(0))))).endsWith("Set Region in [Global].");

        fake.fault((request, reply) -> switch (request.path()) {
            case "/latest/api/token" -> Reply.of(200, "text/plain", "t");
            case "/latest/meta-data/placement/region" -> Reply.of(200, "text/plain", "ap-south-2");
            default -> reply;
        });

        assertThat(cloud.logIn()).startsWith("EC2 in ap-south-2");
        assertThat(fake.requests())
                .extracting(request -> request.method() + " " + request.header("X-aws-ec2-metadata-token"))
                .endsWith("PUT ", "GET t", "POST ");
    }

    @Test
    void namesTheOnePermissionThatIsLacking() {
        fake.fault((request, reply) -> request.first("Action").equals("DescribeVpcs") ? fake.forbidden() : reply);
        String problem = "EC2 refused ec2:DescribeVpcs. Add it to the policy behind the key in AWS_ACCESS_KEY_ID.";

        assertThat(connect().checkPermissions())
                .filteredOn(each -> each.problem().isPresent())
                .containsExactly(new Cloud.Permission("ec2:DescribeVpcs", true, Optional.of(problem)));
        assertThat(causeOf(lookUp(fake.add(Machine.worker(0))))).isEqualTo(problem);
    }

    @Test
    void theShippedPolicyAllowsJustWhatIsChecked() throws IOException {
        String policy = Files.readString(Path.of("../deploy/permissions/aws-policy.json"));

        assertThat(Pattern.compile("ec2:\\w+").matcher(policy).results().map(each -> each.group()))
                .containsExactlyInAnyOrderElementsOf(
                        Lists.transform(connect().checkPermissions(), Cloud.Permission::name));
    }

    @ParameterizedTest
    @CsvSource({
        "503, RequestLimitExceeded, THROTTLED, 3",
        "400, RequestLimitExceeded, THROTTLED, 3",
        "500, InternalError, SERVER_ERROR, 3",
        "400, RequestExpired, UNAUTHORIZED, 1",
        "403, OptInRequired, UNAUTHORIZED, 1",
        "400, InvalidParameterValue, REJECTED, 1"
    })
    void sortsErrorsByTheirCode(int status, String code, Kind kind, int attempts) {
        fake.fault((request, reply) -> Ec2Xml.error(status, code, FakeCloud.SECRET));

        assertThatThrownBy(connect()::logIn)
                .hasMessageContaining(code)
                .hasMessageNotContaining(FakeCloud.SECRET)
                .hasFieldOrPropertyWithValue("kind", kind);
        assertThat(fake.requests()).hasSize(attempts);
    }

    @Test
    void heedsRetryAfter() {
        fake.fault((request, reply) -> fake.throttled().withHeader("Retry-After", "60"));

        assertThatThrownBy(connect()::logIn).hasMessageContaining("asked for a pause");
        assertThat(fake.requests()).hasSize(1);
    }

    private void useWebIdentity(String token) throws IOException {
        variables.remove("AWS_ACCESS_KEY_ID");
        variables.put("AWS_ROLE_ARN", "arn:aws:iam::1:role/pod");
        variables.put(
                "AWS_WEB_IDENTITY_TOKEN_FILE",
                Files.writeString(folder.resolve("token"), token + "\n").toString());
    }

    private void serveSts(Duration lifetime) {
        fake.fault((request, reply) -> fake.isLogin(request) ? credentials(request, lifetime) : reply);
    }
}
