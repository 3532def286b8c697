package io.nodeaddr.openstack;

import static io.nodeaddr.testkit.Clouds.describe;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sweep gives what a fresh search would, and asks Nova for little more than its changes. */
class SweepTest {
    private static final Machine WORKER = Machine.worker(7);
    private static final Port DEPLOY = WORKER.ports().get(0);
    private static final Port K8S = WORKER.ports().get(1);
    private static final String CHANGES = "changes";
    private static final String LIST = "list";

    private final Rig rig = new Rig(); // one for each test, since Nova remembers changes
    private final FakeOpenStack fake = rig.fake;
    private final Cloud cloud = rig.connect();
    private final Set<NodeIdentity> nodes = new HashSet<>();

    @BeforeEach
    void sweepOnce() {
        fake.pageSize(1000);
        fake.shiftClock(Duration.ofDays(1)); // far from our own clock
        rig.fleet(20).forEach(machine -> nodes.add(rig.byId(machine)));
        sweep();
    }

    @AfterEach
    void close() {
        cloud.close();
        fake.close();
    }

    private Map<NodeIdentity, Lookup> sweep() {
        fake.forgetRequests();
        cloud.expireCaches();
        Queue<Map.Entry<NodeIdentity, Lookup>> answers = new ConcurrentLinkedQueue<>();
        cloud.sweep(Set.copyOf(nodes), (node, lookup) -> answers.add(Map.entry(node, lookup)));
        assertThat(answers).extracting(Map.Entry::getKey).containsExactlyInAnyOrderElementsOf(nodes);
        return Maps.transformValues(Maps.uniqueIndex(answers, Map.Entry::getKey), Map.Entry::getValue);
    }

    private Instance sweptWorker() {
        return instanceOf(sweep().get(rig.byId(WORKER)));
    }

    /** Returns what the sweep asked of Nova. */
    private List<String> sweepLikeAFreshSearch() {
        Map<NodeIdentity, Lookup> swept = sweep();
        List<String> asked = askedOfNova();
        try (Cloud fresh = rig.connect()) {
            assertThat(swept).isEqualTo(Clouds.find(fresh, nodes));
        }
        return asked;
    }

    private List<String> askedOfNova() {
        return rig.requestsTo("/servers").stream().map(SweepTest::subjectOf).toList();
    }

    private static String subjectOf(Request request) {
        if (request.path().endsWith("/detail")) {
            return request.first("changes-since").isEmpty() ? LIST : CHANGES;
        }
        return request.path().substring(request.path().lastIndexOf('/') + 1);
    }

    private static Machine renamed(Machine machine) {
        return new Machine("renamed", machine.uuid(), machine.zone(), machine.running(), machine.ports());
    }

    @Test
    void aQuietSweepAsksNovaOnlyForChanges() {
        assertThat(askedOfNova()).containsExactly(LIST);

        assertThat(sweepLikeAFreshSearch()).containsExactly(CHANGES);
    }

    static Stream<Named<Machine>> changes() {
        return Stream.of(
                Named.of("its name", renamed(WORKER)),
                Named.of("its state", WORKER.stopped()),
                Named.of("an address", WORKER.withPorts(DEPLOY, Port.on("k8s", "172.16.9.9"))),
                Named.of("a floating IP", WORKER.withPorts(DEPLOY.withPublic("203.0.113.9"), K8S)),
                Named.of("an address pair", WORKER.withPorts(DEPLOY, K8S.routing("10.9.9.9/32"))),
                Named.of("a port less", WORKER.withPorts(DEPLOY)),
                Named.of(
                        "a subport",
                        WORKER.withPorts(
                                DEPLOY, K8S, Port.on("vlan", "10.9.9.9").as(Machine.Role.SUBPORT))));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void onlyTheServerThatChangedIsRead(Machine changed) {
        fake.add(changed);
        fake.shiftClock(Duration.ofMinutes(5));

        assertThat(sweepLikeAFreshSearch())
                .containsExactly(CHANGES, WORKER.uuid().toString());
        fake.shiftClock(Duration.ofMinutes(5));
        assertThat(sweepLikeAFreshSearch()).containsExactly(CHANGES);
    }

    @Test
    void aDeletedServerIsMissing() {
        fake.remove(WORKER);

        assertThat(sweep().get(rig.byId(WORKER))).isInstanceOf(Lookup.Missing.class);
    }

    @Test
    void moreChangesThanFitOnAPageHaveAllServersRead() {
        fake.pageSize(2);
        fake.machines().stream().limit(5).map(SweepTest::renamed).forEach(fake::add);

        assertThat(sweepLikeAFreshSearch()).containsOnlyOnce(CHANGES).endsWith(LIST);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-PT150S", "-P3D", "P3D"})
    void aChangeArrivesThoughNovasClockJumps(Duration jump) {
        fake.shiftClock(jump);
        fake.add(renamed(WORKER));

        assertThat(sweptWorker().names().proven()).containsExactly("renamed");
    }

    @Test
    void aChangeArrivesThoughAHostWithASlowClockStampedIt() {
        fake.shiftClock(Duration.ofSeconds(-90));
        fake.add(renamed(WORKER));
        fake.shiftClock(Duration.ofSeconds(150));

        assertThat(sweepLikeAFreshSearch())
                .containsExactly(CHANGES, WORKER.uuid().toString());
    }

    @Test
    void aChangeArrivesWhereNovasClockIsFarBehindOurs() {
        fake.shiftClock(Duration.ofDays(-1000));
        sweep();
        fake.add(renamed(WORKER));

        assertThat(sweepLikeAFreshSearch())
                .containsExactly(CHANGES, WORKER.uuid().toString());
    }

    @Test
    void whatNovaDoesNotReportArrivesWithinAnHour() {
        rig.edit("name", WORKER.name(), server -> server.put("name", "unreported"));
        fake.shiftClock(Duration.ofMinutes(55));
        assertThat(sweptWorker().names().proven()).containsExactly(WORKER.name());

        fake.shiftClock(Duration.ofMinutes(5));

        assertThat(sweepLikeAFreshSearch()).containsExactly(CHANGES, LIST);
        assertThat(sweepLikeAFreshSearch()).containsExactly(CHANGES);
    }

    @Test
    void aSearchRepeatsNothingAndNoSweepGoesBackBehindIt() {
        rig.edit("name", WORKER.name(), server -> server.put("name", "unreported"));
        assertThat(instanceOf(Clouds.find(cloud, rig.byId(WORKER))).names().proven())
                .containsExactly("unreported");
        assertThat(sweptWorker().names().proven()).containsExactly("unreported");

        rig.edit("id", WORKER.uuid().toString(), server -> server.put("status", "SOFT_DELETED"));
        assertThat(Clouds.find(cloud, rig.byId(WORKER))).isInstanceOf(Lookup.Missing.class);
        assertThat(sweep().get(rig.byId(WORKER))).isInstanceOf(Lookup.Missing.class);
    }

    static Stream<Named<UnaryOperator<Reply>>> uselessReports() {
        return Stream.of(
                Named.of("an error", reply -> Reply.json(500, Map.of())),
                Named.of("a refused filter", reply -> Reply.json(400, Map.of())),
                Named.of("no list", reply -> withBody(reply, Map.of())),
                Named.of("a server without an ID", reply -> withBody(reply, Map.of("servers", List.of(Map.of())))),
                Named.of("no date", reply -> Reply.json(200, Map.of("servers", List.of()))));
    }

    private static Reply withBody(Reply reply, Object body) {
        return new Reply(200, reply.headers(), Reply.json(200, body).body(), 0, Duration.ZERO);
    }

    @ParameterizedTest
    @MethodSource("uselessReports")
    void withoutAWholeReportAllServersAreRead(UnaryOperator<Reply> fault) {
        fake.add(renamed(WORKER));
        fake.fault((request, reply) -> subjectOf(request).equals(CHANGES) ? fault.apply(reply) : reply);

        assertThat(sweepLikeAFreshSearch()).endsWith(LIST);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/servers", "/ports", "/floatingips", "/networks"})
    void noAnswerIsRepeatedWhileAServiceFails(String path) {
        rig.replace(path, Reply.json(503, Map.of()));

        assertThat(sweep().values()).hasOnlyElementsOfType(Lookup.Unknown.class);
    }

    @Test
    void aPortThatNeutronHidesIsFollowedInNova() {
        rig.edit("device_id", WORKER.uuid().toString(), port -> {
            if (port.toString().contains("172.16.")) {
                port.put("device_id", "hidden");
            }
        });
        assertThat(describe(sweptWorker())).containsExactly("192.168.0.9", "172.16.0.9");

        fake.add(WORKER.withPorts(DEPLOY, Port.on("k8s", "172.16.9.9")));

        assertThat(describe(sweptWorker())).containsExactly("192.168.0.9", "172.16.9.9");
    }

    @Test
    void floatingIpsThatNeutronHidesAreFollowedInNova() {
        rig.replace("/floatingips", fake.forbidden());
        sweep();

        fake.add(WORKER.withPorts(DEPLOY.withPublic("203.0.113.9"), K8S));

        assertThat(describe(sweptWorker())).containsExactly("192.168.0.9 via 203.0.113.9", "172.16.0.9");
    }

    @Test
    void aServerIsReadUntilNovaHasHeardOfItsNewPort() {
        fake.add(WORKER.withPorts(DEPLOY, K8S, Port.on("storage", "10.9.9.9")));
        rig.edit("name", WORKER.name(), server -> server.withObject("addresses").remove("storage"));
        sweep();
        fake.heal();

        assertThat(sweepLikeAFreshSearch())
                .containsExactly(CHANGES, WORKER.uuid().toString());
        assertThat(sweepLikeAFreshSearch()).containsExactly(CHANGES);
    }

    @Test
    void aStoppedServerIsMissingOnceItsNodeRunsOnAnother() {
        fake.add(WORKER.stopped());
        fake.shiftClock(Duration.ofMinutes(5));
        sweep();
        Machine replacement = fake.add(fake.twinOf(WORKER));
        NodeIdentity moved = new NodeIdentity(
                WORKER.name(), fake.providerId(WORKER), replacement.uuid().toString());
        nodes.remove(rig.byId(WORKER));
        nodes.add(moved);

        assertThat(sweep().get(moved)).isInstanceOf(Lookup.Missing.class);
    }

    @Test
    void aNodeWithoutAProviderIdMeetsANewNamesake() {
        NodeIdentity byName = new NodeIdentity(WORKER.name(), "", "");
        nodes.add(byName);
        sweep();

        fake.add(fake.twinOf(WORKER));

        assertThat(sweep().get(byName)).isInstanceOf(Lookup.Ambiguous.class);
    }

    @Test
    void theServerOfADeletedNodeIsForgotten() {
        nodes.remove(rig.byId(WORKER));
        sweep();
        nodes.add(rig.byId(WORKER));

        assertThat(sweepLikeAFreshSearch())
                .containsExactly(CHANGES, WORKER.uuid().toString());
    }
}
