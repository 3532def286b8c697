package io.nodeaddr.aws;

import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.ec2.FakeEc2;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** A fake EC2, and clouds that are connected to it. */
abstract class Ec2Fixture {
    final FakeEc2 fake = new FakeEc2();
    final Map<String, String> variables = new HashMap<>(fake.environment());
    private final List<Cloud> clouds = new ArrayList<>();

    @AfterEach
    void stop() {
        clouds.forEach(Cloud::close);
        fake.close();
    }

    Cloud connect() {
        return connect(fake.conf());
    }

    Cloud connect(String conf) {
        return connect(conf, Duration.ofSeconds(20));
    }

    Cloud connect(String conf, Duration timeout) {
        Cloud cloud = Clouds.connect(new AwsProvider(timeout), conf, variables);
        clouds.add(cloud);
        return cloud;
    }

    NodeIdentity byId(Machine machine) {
        return new NodeIdentity(fake.nodeName(machine), fake.providerId(machine), "");
    }

    NodeIdentity named(Machine machine) {
        return new NodeIdentity(fake.nodeName(machine), "", "");
    }

    Lookup lookUp(Machine machine) {
        return Clouds.find(connect(), byId(machine));
    }

    Instance found(Machine machine) {
        return instanceOf(lookUp(machine));
    }

    List<NodeIdentity> fleet(int size, String... zones) {
        return IntStream.range(0, size)
                .mapToObj(number -> byId(fake.add(Machine.worker(number).inZone(zones[number % zones.length]))))
                .toList();
    }

    List<Request> calls(String action) {
        return fake.requests().stream()
                .filter(request -> request.first("Action").equals(action))
                .toList();
    }

    /** Replaces a regular expression in each reply, for what a {@link Machine} cannot say. */
    void rewrite(String regex, String replacement) {
        fake.fault((request, reply) -> rewritten(reply, regex, replacement));
    }

    static Reply rewritten(Reply reply, String regex, String replacement) {
        return Reply.of(reply.status(), "text/xml", reply.body().replaceAll(regex, replacement));
    }

    /** STS's reply. */
    static Reply credentials(Request request, Duration lifetime) {
        String body = """
                <%1$sResponse><%1$sResult><Credentials>
                  <AccessKeyId>%2$s</AccessKeyId><SecretAccessKey>%3$s</SecretAccessKey>
                  <SessionToken>from-%1$s</SessionToken><Expiration>%4$s</Expiration>
                </Credentials></%1$sResult></%1$sResponse>""";
        return Reply.of(
                200,
                "text/xml",
                body.formatted(
                        request.first("Action"),
                        FakeEc2.ACCESS_KEY_ID,
                        FakeCloud.SECRET,
                        Instant.now().plus(lifetime)));
    }

    void assertMissing(NodeIdentity node, String detail) {
        assertThat(Clouds.find(connect(), node))
                .isInstanceOfSatisfying(
                        Lookup.Missing.class,
                        missing -> assertThat(missing.detail()).contains(detail));
    }

    static String causeOf(Lookup lookup) {
        assertThat(lookup).isInstanceOf(Lookup.Unknown.class);
        return ((Lookup.Unknown) lookup).cause();
    }
}
