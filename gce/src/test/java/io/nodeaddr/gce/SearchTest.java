package io.nodeaddr.gce;

import static io.nodeaddr.testkit.Clouds.find;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.gce.GceResources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest extends AgainstFakeGce {
    @Test
    void fiveThousandNodesCostTenPagesAndAreAnsweredAsTheyCome() {
        Set<NodeIdentity> nodes = Set.copyOf(fleet(0, 5000, "a"));
        AtomicInteger pagesAtFirstAnswer = new AtomicInteger();
        List<Instance> found = Collections.synchronizedList(new ArrayList<>());

        connect().find(nodes, (node, lookup) -> {
            if (found.isEmpty()) {
                pagesAtFirstAnswer.set(requestsTo(LIST).size());
            }
            found.add(instanceOf(lookup));
        });

        assertThat(found).hasSize(5000);
        assertThat(requestsTo("/compute/")).hasSize(10);
        assertThat(pagesAtFirstAnswer).hasValue(1);
        assertThat(found.get(0).placement()).isSameAs(found.get(4999).placement());
        assertThat(found.get(0).nics().get(0).network())
                .isSameAs(found.get(4999).nics().get(0).network());
    }

    @ParameterizedTest
    @CsvSource({"10, 0", "20, 2"})
    void aSmallClusterDoesNotPayForALargeProject(int size, int pages) {
        List<NodeIdentity> nodes = fleet(0, 10_000, "a").subList(0, size);

        assertThat(find(connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(requestsTo(LIST)).hasSize(pages);
        assertThat(requestsTo(GET)).hasSizeLessThanOrEqualTo(size);
    }

    @Test
    void namesAreLookedForFiftyAtATime() {
        List<NodeIdentity> nodes = fleet(0, 120, "b").stream()
                .map(node -> byName(node.name() + ".c.acme-prod.internal"))
                .toList();

        assertThat(find(connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(requestsTo("/compute/")).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 40})
    void aSilentZoneMakesItsOwnInstancesUnknownAndNoOthers(int size) {
        List<NodeIdentity> healthy = fleet(0, size, "a");
        List<NodeIdentity> cutOff = fleet(size, 2 * size, "b");
        fake.silence("europe-west1-b");

        Map<NodeIdentity, Lookup> answers =
                find(connect(), Stream.concat(healthy.stream(), cutOff.stream()).toList());

        assertThat(healthy).extracting(answers::get).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(cutOff).extracting(answers::get).hasOnlyElementsOfType(Lookup.Unknown.class);
        assertThat(requestsTo("/compute/")).hasSizeLessThanOrEqualTo(16);
    }

    @Test
    void aNameIsUnknownWhileASilentZoneCouldHideItOrItsTwin() {
        Cloud cloud = connect();
        fake.add(Machine.worker(0));

        fake.silence("europe-west1-c");
        assertThat(causeOf(find(cloud, byName("worker-0")))).contains("europe-west1-c did not answer");
        assertThat(find(cloud, byName("worker-1"))).isInstanceOf(Lookup.Unknown.class);

        fake.silence("us-east1-b");
        assertThat(find(cloud, byName("worker-0"))).isInstanceOf(Lookup.Found.class);
        assertThat(find(cloud, byName("worker-1"))).isInstanceOf(Lookup.Missing.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'unreachables': ['europe-west1-b']",
                "'unreachables': ['projects/acme-prod/zones/europe-west1-b']",
                "'unreachables': ['regions/europe-west1']",
                "'unreachables': ['somewhere']",
                "'warning': {'code': 'PARTIAL_SUCCESS'}",
                "'items': {'zones/europe-west1-b': {'warning': {'code': 'UNREACHABLE'}}}",
                "'items': {'zones/europe-west1-b': {}}",
                "'items': {'zones/europe-west1-b': null}",
                "'items': {'zones/europe-west1-b': {'instances': [{}]}}"
            })
    void everySignOfAGapCountsOnAnyPage(String sign) {
        String page = "{'kind': 'compute#instanceAggregatedList', 'nextPageToken': '1', " + sign + "}";
        fake.fault((request, reply) -> fake.isLogin(request) || fake.isLaterPage(request)
                ? reply
                : Reply.of(200, "application/json", page.replace('\'', '"')));

        assertThat(causeOf(find(connect(), byName("worker-0")))).contains("did not answer");
    }

    @Test
    void onlyTheManagedZonesAreSearchedByName() {
        Machine machine = fake.add(Machine.worker(0).inZone("b"));
        fake.add(fake.twinOf(machine).inZone("us-east1-b"));
        Machine abroad = fake.add(Machine.worker(1).inZone("us-east1-b"));

        assertThat(instanceOf(find(connect(), byName("worker-0"))).id()).isEqualTo("europe-west1-b/worker-0");
        assertThat(find(connect(), byName("worker-1"))).asString().contains("Missing", "one in us-east1-b is");
        assertThat(find(connect(), byId(abroad))).isInstanceOf(Lookup.Found.class);
        assertThat(find(connect("multizone = false"), byName("worker-0")))
                .asString()
                .contains("Missing", "multizone = true");
        assertThat(find(connect("multizone = false", "local-zone = europe-west1-b"), byName("worker-0")))
                .isInstanceOfSatisfying(
                        Lookup.Found.class, found -> assertThat(found.match()).isEqualTo(Lookup.Match.NAME));
    }

    @ParameterizedTest
    @CsvSource({
        "u-france-east1-a, u-france-east1",
        "us-central1-ai1a, us-central1",
        "northamerica-northeast2-c, northamerica-northeast2"
    })
    void everyFormOfZoneWorksEverywhere(String zone, String region) {
        Machine machine = fake.add(Machine.worker(0).inZone(zone));
        fake.fault((request, reply) ->
                request.path().endsWith("/zone") ? Reply.of(200, "text/plain", "projects/1/zones/" + zone) : reply);

        for (Cloud cloud : List.of(connect("local-zone = " + zone), connect("local-zone ="))) {
            assertThat(cloud.logIn()).endsWith("region " + region);
            assertThat(instanceOf(find(cloud, byId(machine))).placement().region())
                    .isEqualTo(region);
            assertThat(find(cloud, byName("worker-0." + zone + ".c.acme-prod.internal")))
                    .isInstanceOf(Lookup.Found.class);
        }

        fake.silence(region + "-b");
        assertThat(causeOf(find(connect("local-zone = " + zone), byName("worker-0"))))
                .contains(region + "-b did not answer");
        assertThat(find(connect(), byName("worker-1"))).isInstanceOf(Lookup.Missing.class);
    }

    @Test
    void aProviderIdIsReadAsUpstreamReadsItAndWrittenWithTheProjectsId() {
        Machine machine = fake.add(Machine.worker(0));
        Cloud cloud = connect("project-id = " + GceResources.PROJECT_NUMBER);

        Instance instance =
                instanceOf(find(cloud, new NodeIdentity("n", "gce://other/europe-west1-a/worker-0.acme.test", "")));

        assertThat(instance.providerId()).isEqualTo(fake.providerId(machine));
        assertThat(find(cloud, new NodeIdentity("n", "gce://acme-prod/worker-0", "")))
                .asString()
                .contains("Missing", "gce://PROJECT/ZONE/NAME");
    }

    @Test
    void absenceFromTheListIsCheckedWithAGet() {
        List<NodeIdentity> nodes = fleet(0, 20, "a");
        fake.fault((request, reply) -> Reply.of(
                reply.status(),
                "application/json",
                request.path().endsWith(LIST) ? reply.body().replace("\"worker-7\"", "\"stranger\"") : reply.body()));

        assertThat(find(connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(requestsTo(GET))
                .singleElement()
                .extracting(Request::path)
                .asString()
                .endsWith("/worker-7");
    }

    @Test
    void theGetsAfterAListStopWhenTheyKeepFailing() {
        List<NodeIdentity> nodes = IntStream.range(0, 300)
                .mapToObj(Machine::worker)
                .map(this::byId)
                .toList();
        fake.fault((request, reply) -> request.path().contains(GET) ? Reply.html(503, "") : reply);

        assertThat(find(connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Unknown.class);
        assertThat(requestsTo(GET)).hasSizeLessThanOrEqualTo(3 * (16 + 3));
    }

    @Test
    void oneBrokenInstanceSpoilsNoOther() {
        List<NodeIdentity> nodes = fleet(0, 20, "a");
        fake.add(Machine.worker(0).withPorts(Port.on("k8s", "10.0.0.999")));
        fake.add(Machine.worker(1).withPorts());

        Map<NodeIdentity, Lookup> answers = find(connect(), nodes);

        assertThat(causeOf(answers.get(nodes.get(0)))).contains("the address \"10.0.0.999\"");
        assertThat(causeOf(answers.get(nodes.get(1)))).contains("no network interface");
        assertThat(nodes.subList(2, 20)).extracting(answers::get).hasOnlyElementsOfType(Lookup.Found.class);
    }

    @Test
    void aListThatNeverEndsIsUnknown() {
        failCompute(reply -> Reply.json(200, Map.of("kind", "compute#instanceAggregatedList", "nextPageToken", "1")));

        assertThat(causeOf(find(connect(), byName("worker-0"))))
                .contains("the pages of compute.instances.list do not end");
    }

    @Test
    void networksComeFromTheInstancesWhenTheNetworkProjectIsClosed() {
        fake.add(Machine.worker(0));
        assertThat(connect().networks())
                .extracting(Network::title)
                .containsExactlyInAnyOrder("default", "deploy", "k8s");

        fake.fault((request, reply) -> request.path().contains("/acme-host/") ? fake.forbidden() : reply);
        Cloud cloud = connect("network-project-id = acme-host");

        assertThat(cloud.networks()).extracting(Network::title).containsExactlyInAnyOrder("deploy", "k8s");
        assertThat(cloud.checkPermissions())
                .filteredOn(permission -> permission.problem().isPresent())
                .singleElement()
                .matches(permission ->
                        !permission.required() && permission.problem().get().contains("acme-host"));
    }
}
