package io.nodeaddr.gce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.cloud.CloudCalls;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Environment;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.gce.FakeGce;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;

/** A fake cloud for each test, and a clock that the test moves. */
abstract class AgainstFakeGce {
    static final String LIST = "/aggregated/instances";
    static final String GET = "/instances/";

    final FakeGce fake = new FakeGce();
    final Map<String, String> variables = new HashMap<>(fake.environment());
    private final List<Cloud> clouds = new ArrayList<>();
    volatile Instant now = Instant.now();

    @AfterEach
    void stop() {
        clouds.forEach(Cloud::close);
        fake.close();
    }

    /** Later lines override the fake's own. */
    Cloud connect(String... lines) {
        ConfFile file = ConfFile.parse("gce.conf", (fake.conf() + String.join("\n", lines)).getBytes(UTF_8));
        Cloud cloud = new GceCloud(
                GceConfig.read(file, new Environment(variables), Duration.ofSeconds(20)),
                "",
                new CloudCalls((operation, result, took) -> {}, Duration.ofMillis(1)),
                () -> now);
        clouds.add(cloud);
        return cloud;
    }

    NodeIdentity byId(Machine machine) {
        return new NodeIdentity(machine.name(), fake.providerId(machine), "");
    }

    static NodeIdentity byName(String name) {
        return new NodeIdentity(name, "", "");
    }

    List<NodeIdentity> fleet(int from, int to, String zone) {
        return IntStream.range(from, to)
                .mapToObj(number -> byId(fake.add(Machine.worker(number).inZone(zone))))
                .toList();
    }

    List<Request> requestsTo(String partOfPath) {
        return fake.requests().stream()
                .filter(request -> request.path().contains(partOfPath))
                .toList();
    }

    void failCompute(UnaryOperator<Reply> fault) {
        fake.fault((request, reply) -> fake.isLogin(request) ? reply : fault.apply(reply));
    }

    void failLists(Reply failure) {
        fake.fault((request, reply) -> request.path().endsWith(LIST) ? failure : reply);
    }

    static String causeOf(Lookup lookup) {
        assertThat(lookup).isInstanceOf(Lookup.Unknown.class);
        return ((Lookup.Unknown) lookup).cause();
    }
}
