package io.nodeaddr.openstack;

import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FindingTest {
    @RegisterExtension
    static final Rig rig = new Rig();

    private final FakeOpenStack fake = rig.fake;

    private static String outcome(Lookup lookup) {
        if (lookup instanceof Lookup.Found found) {
            return found.instance().names().proven().get(0) + " by "
                    + found.match().name();
        }
        return lookup.getClass().getSimpleName();
    }

    private Machine add(String name) {
        return fake.add(Machine.named(name, Machine.Port.on("k8s", "10.0.0.1")));
    }

    /** Among 20 others, the Nodes are found from a listing. */
    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void triesTheNameThenTheSystemUuidThenTheFirstLabel(int others) {
        String renamed = add("Prod_1").uuid().toString();
        Machine twin = fake.add(fake.twinOf(add("twin")));
        Stream.of("UPPER", "short", "long.example.test", "both", "both.example.test", "split.a", "split.b")
                .forEach(this::add);
        Map<NodeIdentity, String> expected = new HashMap<>(Map.of(
                new NodeIdentity("upper", "", renamed), "upper by NAME",
                new NodeIdentity("short.novalocal", "", renamed.toUpperCase(Locale.ROOT)), "prod_1 by SYSTEM_UUID",
                new NodeIdentity("short.novalocal", "", new UUID(1, 1).toString()), "short by FIRST_LABEL",
                new NodeIdentity("long", "", ""), "long.example.test by FIRST_LABEL",
                new NodeIdentity("both", "", ""), "both by NAME",
                new NodeIdentity("split", "", ""), "Ambiguous",
                new NodeIdentity("twin", "", "detail"), "Ambiguous",
                new NodeIdentity("sho", "", ""), "Missing"));
        NodeIdentity settled = new NodeIdentity("twin", "", twin.uuid().toString());
        rig.fleet(others).forEach(machine -> expected.put(rig.byId(machine), machine.name() + " by PROVIDER_ID"));

        Map<NodeIdentity, Lookup> answers = Clouds.find(rig.connect(), Sets.union(expected.keySet(), Set.of(settled)));

        expected.forEach((node, outcome) ->
                assertThat(outcome(answers.get(node))).as("%s", node).isEqualTo(outcome));
        assertThat(instanceOf(answers.get(settled)).id()).isEqualTo(twin.uuid().toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            worker.site-a.example | worker.site-b.example           | Missing
            pool-v1.30.2-abcde    | pool-v1.30.2-fghij              | Missing
            worker.site-a         | worker.site-a.example           | FIRST_LABEL
            worker.site-a.example | worker.novalocal                | FIRST_LABEL
            pool-v1.30.2-abcde    | pool-v1-30-2-abcde              | FIRST_LABEL
            pool-v1.30.2-abcde    | pool-v1-30-2-abcde.corp.example | FIRST_LABEL
            Web_1 (old)           | web-1-old                       | FIRST_LABEL
            pool-v1.30.2-abcde    | pool-v1-30                      | Missing
            """)
    void guessesByTheGuestsHostNameAndNeverAcrossSites(String server, String node, String outcome) {
        add(server);
        NodeIdentity wanted = new NodeIdentity(node, "", "");
        List<NodeIdentity> many = Stream.concat(rig.fleet(20).stream().map(rig::byId), Stream.of(wanted))
                .toList();

        assertThat(outcome(rig.find(wanted))).endsWith(outcome);
        assertThat(outcome(Clouds.find(rig.connect(), many).get(wanted))).endsWith(outcome);
    }

    @ParameterizedTest
    @CsvSource({"0, true", "0, false", "20, true", "20, false"})
    void namesTheServerThatWasMadeAgain(int others, boolean isOldOneGone) {
        Machine old = add("control").stopped();
        Machine fresh = fake.add(fake.twinOf(Machine.named("control", Machine.Port.on("k8s", "10.0.0.2"))));
        fake.add(old);
        if (isOldOneGone) {
            fake.remove(old);
        }
        NodeIdentity node =
                new NodeIdentity("control", fake.providerId(old), fresh.uuid().toString());
        List<NodeIdentity> nodes = Stream.concat(rig.fleet(others).stream().map(rig::byId), Stream.of(node))
                .toList();

        assertThat(Clouds.find(rig.connect(), nodes).get(node))
                .isInstanceOfSatisfying(
                        Lookup.Missing.class,
                        missing -> assertThat(missing.replacement())
                                .contains(fresh.uuid().toString()));
    }

    @Test
    void aStoppedServerIsStillItsNodesWhereTheSystemUuidIsNoServers() {
        Machine metal = fake.add(add("metal").stopped());

        assertThat(rig.find(new NodeIdentity("metal", fake.providerId(metal), new UUID(1, 1).toString())))
                .isInstanceOf(Lookup.Found.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            openstack://RegionOne/ID | Found[
            RegionOne/ID | Found[
            /ID | Found[
            openstack://Other/ID | is in region "Other", but cloud.conf names "RegionOne"
            ID | is not of the form
            openstack:///detail | is not of the form openstack:///UUID or openstack://REGION/UUID
            """)
    void readsProviderIdsAsUpstreamDoes(String form, String outcome) {
        String providerId = form.replace("ID", add("a").uuid().toString());

        assertThat(new OpenStackProvider().owns(providerId)).isTrue();
        assertThat(rig.find(new NodeIdentity("a", providerId, ""))).asString().contains(outcome);
    }

    @Test
    void writesARegionalProviderIdOnRequest() {
        Machine machine = add("a");
        Cloud cloud = Rig.connect(fake.conf(), Map.of("OS_CCM_REGIONAL", "true"));

        assertThat(instanceOf(Clouds.find(cloud, rig.byId(machine))).providerId())
                .isEqualTo("openstack://RegionOne/" + machine.uuid());
    }

    @ParameterizedTest
    @CsvSource({"0, DELETED, Missing", "20, SOFT_DELETED, Missing", "0, UNKNOWN, Unknown", "20, UNKNOWN, Unknown"})
    void tellsADeletedServerFromOneInADownCell(int others, String status, String outcome) {
        Machine machine = add("odd");
        rig.fleet(others);
        rig.edit(
                "id",
                machine.uuid().toString(),
                server -> server.put("status", status).remove(List.of("name", "addresses")));

        Map<NodeIdentity, Lookup> answers = Clouds.find(
                rig.connect(), fake.machines().stream().map(rig::byId).toList());

        assertThat(outcome(answers.remove(rig.byId(machine)))).isEqualTo(outcome);
        assertThat(answers.values()).hasSize(others).allMatch(Lookup.Found.class::isInstance);
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 500})
    void whatAListLeavesOutIsAskedForSingly(int status) {
        List<NodeIdentity> nodes = rig.fleet(20).stream().map(rig::byId).toList();
        rig.replace("/servers/detail", Reply.json(status, Map.of("servers", List.of())));

        assertThat(Clouds.find(rig.connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
    }

    @Test
    void fiveThousandNodesCostFewCalls() {
        List<NodeIdentity> nodes = rig.fleet(5000).stream().map(rig::byId).toList();

        assertThat(Clouds.find(rig.connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(fake.requests()).hasSizeLessThanOrEqualTo(120);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void manyNodesWithoutAProviderIdCostFewCallsToo(boolean withSystemUuid) {
        List<NodeIdentity> nodes = rig.fleet(300).stream()
                .map(machine -> new NodeIdentity(
                        machine.name(), "", withSystemUuid ? machine.uuid().toString() : ""))
                .toList();

        assertThat(Clouds.find(rig.connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(fake.requests()).hasSizeLessThanOrEqualTo(15);
    }

    @ParameterizedTest
    @CsvSource({"10, 0", "20, 3"})
    void aSmallClusterDoesNotListALargeProject(int size, int mostPages) {
        List<NodeIdentity> nodes =
                rig.fleet(5000).stream().limit(size).map(rig::byId).toList();

        assertThat(Clouds.find(rig.connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(rig.requestsTo("/servers/detail")).hasSizeLessThanOrEqualTo(mostPages);
    }

    @Test
    void oneDeletedServerDoesNotProlongTheListing() {
        rig.fleet(3000);
        List<NodeIdentity> nodes = Stream.concat(fake.machines().stream().limit(100), Stream.of(Machine.worker(9999)))
                .map(rig::byId)
                .toList();

        assertThat(Clouds.find(rig.connect(), nodes).values())
                .filteredOn(Lookup.Missing.class::isInstance)
                .hasSize(1);
        assertThat(rig.requestsTo("/servers/detail"))
                .filteredOn(request -> request.first("name").isEmpty())
                .hasSize(1);
    }

    @Test
    void answersBeforeTheListingEnds() {
        Set<NodeIdentity> nodes = rig.fleet(200).stream().map(rig::byId).collect(Collectors.toSet());
        CountDownLatch firstAnswer = new CountDownLatch(1);
        AtomicBoolean early = new AtomicBoolean();
        fake.fault((request, reply) -> {
            if (fake.isLaterPage(request)) {
                early.set(Uninterruptibles.awaitUninterruptibly(firstAnswer, Duration.ofSeconds(20)));
            }
            return reply;
        });

        rig.connect().find(nodes, (node, lookup) -> firstAnswer.countDown());

        assertThat(early).isTrue();
    }

    @Test
    void aJoiningNodeCostsThreeCalls() {
        List<Machine> fleet = rig.fleet(2);
        Cloud cloud = rig.connect();
        Clouds.find(cloud, rig.byId(fleet.get(0)));
        fake.forgetRequests();

        instanceOf(Clouds.find(
                cloud, new NodeIdentity("worker-1", "", fleet.get(1).uuid().toString())));

        assertThat(fake.requests()).hasSize(3);
    }
}
