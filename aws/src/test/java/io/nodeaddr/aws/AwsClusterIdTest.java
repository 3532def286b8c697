package io.nodeaddr.aws;

import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Instance.Membership;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.ec2.Ec2Xml;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** No cluster ID is set, and instance metadata is the fake's. */
class AwsClusterIdTest extends Ec2Fixture {
    private static final String OWN_TAG = "<key>kubernetes.io/cluster/demo</key><value>owned</value>";

    private final Machine host = fake.add(Machine.worker(0));
    private final Machine stranger = fake.add(Machine.worker(1));
    private final Logger logger = (Logger) LoggerFactory.getLogger("io.nodeaddr.aws");
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();
    private volatile Reply instanceId = Reply.of(200, "text/plain", Ec2Xml.instanceId(host));
    private volatile String hostTags = OWN_TAG;

    @BeforeEach
    void serve() {
        variables.remove("AWS_EC2_METADATA_DISABLED");
        variables.put("AWS_EC2_METADATA_SERVICE_ENDPOINT", fake.url());
        fake.fault((request, reply) -> switch (request.path()) {
            case "/latest/api/token" -> Reply.of(200, "text/plain", "t");
            case "/latest/meta-data/instance-id" -> instanceId;
            default ->
                reply.body().contains(Ec2Xml.instanceId(host))
                        ? rewritten(reply, OWN_TAG, hostTags)
                        : rewritten(reply, "cluster/demo", "cluster/other");
        });
        log.start();
        logger.setLevel(Level.WARN);
        logger.addAppender(log);
    }

    @AfterEach
    void detach() {
        logger.detachAppender(log);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                OWN_TAG,
                "<key>KubernetesCluster</key><value>demo</value>",
                OWN_TAG + "</item><item><key>KubernetesCluster</key><value>demo</value>"
            })
    void comesFromTheHostsInstanceOnce(String tags) {
        hostTags = tags;
        Cloud cloud = connectWithoutId();
        String origin = "taken from this host's instance " + Ec2Xml.instanceId(host) + ": \"demo\"";

        assertThat(Clouds.find(cloud, named(stranger)))
                .isInstanceOf(Lookup.Missing.class)
                .asString()
                .contains(origin);
        assertThat(instanceOf(Clouds.find(cloud, byId(stranger))).membership()).isEqualTo(Membership.UNTAGGED);
        cloud.expireCaches();
        assertThat(instanceOf(Clouds.find(cloud, named(host))).membership()).isEqualTo(Membership.ACCEPTED);
        assertThat(cloud.logIn()).endsWith(origin);
        assertThat(metadataRequests()).hasSize(2);
        assertThat(log.list).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            404 | ''                  | instance metadata names no instance
            503 | ''                  | instance metadata names no instance
            200 | i-*                 | instance metadata names no instance
            200 | i-00000000000000001 | does not list this host's instance i-00000000000000001
            """)
    void withoutOneNoNodeIsMatchedByNameAndEachSweepAsksAgain(int status, String body, String reason) {
        Reply right = instanceId;
        instanceId = Reply.of(status, "text/plain", body);
        Cloud cloud = connectWithoutId();

        assertThat(cloud.logIn()).contains(reason, "Set KubernetesClusterID");
        assertThat(Clouds.find(cloud, named(stranger)))
                .isInstanceOf(Lookup.Missing.class)
                .asString()
                .contains(Ec2Xml.instanceId(stranger), "Set KubernetesClusterID");
        assertThat(Clouds.find(cloud, byId(stranger))).isInstanceOf(Lookup.Found.class);
        assertThat(Clouds.find(cloud, new NodeIdentity(Ec2Xml.instanceId(stranger), "", "")))
                .isInstanceOf(Lookup.Found.class);
        assertThat(metadataRequests()).hasSize(2);
        cloud.expireCaches();
        cloud.logIn();
        assertThat(log.list).singleElement().asString().contains("[WARN]", reason);

        instanceId = right;
        cloud.expireCaches();
        assertThat(Clouds.find(cloud, named(stranger))).isInstanceOf(Lookup.Missing.class);
        assertThat(Clouds.find(cloud, named(host))).isInstanceOf(Lookup.Found.class);
    }

    @Test
    void metadataThatHangsIsAskedOnce() {
        instanceId = instanceId.after(Duration.ofSeconds(4));

        assertThat(Clouds.find(connectWithoutId(), byId(stranger))).isInstanceOf(Lookup.Found.class);
        assertThat(metadataRequests()).hasSize(2);
    }

    @Test
    void anUntaggedHostGivesAWarning() {
        hostTags = "<key>team</key><value>a</value>";

        assertThat(connectWithoutId().logIn()).contains("has no cluster's tag");
        assertThat(log.list).hasSize(1);
    }

    @Test
    void aHostOfTwoClustersStillRulesOutAThird() {
        hostTags = OWN_TAG + "</item><item>" + OWN_TAG.replace("demo", "second");

        assertThat(Clouds.find(connectWithoutId(), named(stranger))).isInstanceOf(Lookup.Missing.class);
        assertThat(log.list).singleElement().asString().contains("\"demo\"", "\"second\"", "Set KubernetesClusterID");
    }

    @Test
    void aFailureOfEc2IsNotTakenForNoTag() {
        hostTags = "<half";
        Cloud cloud = connectWithoutId();
        assertThat(Clouds.find(cloud, named(stranger))).isInstanceOf(Lookup.Unknown.class);

        hostTags = OWN_TAG;
        assertThat(Clouds.find(cloud, named(stranger))).isInstanceOf(Lookup.Missing.class);
    }

    @Test
    void metadataIsNotAskedWhereAnIdIsSetOrItIsDisabled() {
        connect().logIn();
        variables.put("AWS_EC2_METADATA_DISABLED", "true");
        connectWithoutId().logIn();

        assertThat(metadataRequests()).isEmpty();
        assertThat(fake.requests()).hasSize(2);
    }

    private Cloud connectWithoutId() {
        return connect(fake.conf().replace("KubernetesClusterID = demo", ""));
    }

    private List<Request> metadataRequests() {
        return fake.requests().stream()
                .filter(request -> request.path().startsWith("/latest/"))
                .toList();
    }
}
