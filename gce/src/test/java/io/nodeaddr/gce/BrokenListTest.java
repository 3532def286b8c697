package io.nodeaddr.gce;

import static io.nodeaddr.testkit.Clouds.find;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.gce.GceResources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The aggregated list fails or is incomplete. */
class BrokenListTest extends AgainstFakeGce {
    private static final String KIND = "compute#instanceAggregatedList";

    @ParameterizedTest
    @ValueSource(ints = {200, 403, 500})
    void aNameIsAskedForInEachZoneOfTheRegion(int status) {
        fake.add(Machine.worker(0).inZone("c"));
        fake.add(fake.twinOf(fake.add(Machine.worker(1))));
        fake.add(Machine.worker(2).inZone("us-east1-b"));
        failLists(Reply.html(status, ""));

        Map<NodeIdentity, Lookup> answers =
                find(connect(), List.of(byName("worker-0"), byName("worker-1"), byName("worker-2")));

        assertThat(instanceOf(answers.get(byName("worker-0"))).id()).isEqualTo("europe-west1-c/worker-0");
        assertThat(answers.get(byName("worker-1"))).isInstanceOf(Lookup.Ambiguous.class);
        assertThat(answers.get(byName("worker-2"))).isInstanceOf(Lookup.Missing.class);
        assertThat(requestsTo(GET)).hasSize(9);
    }

    @Test
    void aNameStaysUnknownUnlessEveryZoneIsKnownAndAnswers() {
        fake.add(Machine.worker(0));
        fake.fault((request, reply) -> request.path().endsWith(LIST)
                ? Reply.html(500, "")
                : request.path().endsWith("/zones") ? fake.forbidden() : reply);
        assertThat(causeOf(find(connect(), byName("worker-0")))).contains("HTTP 500");

        failLists(Reply.html(500, ""));
        fake.silence("europe-west1-c");
        assertThat(causeOf(find(connect(), byName("worker-0")))).contains("HTTP 503");
    }

    @Test
    void throttlingIsNotAnsweredWithMoreRequests() {
        failLists(fake.throttled());

        assertThat(causeOf(find(connect(), byName("worker-0")))).contains("throttling");
        assertThat(requestsTo("/zones")).isEmpty();
    }

    @Test
    void aZoneThatOnlyTheListLacksIsServed() {
        List<NodeIdentity> nodes = fleet(0, 20, "b");
        failLists(Reply.json(
                200,
                Map.of("items", Map.of("zones/europe-west1-b", Map.of("warning", Map.of("code", "UNREACHABLE"))))));

        assertThat(find(connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(requestsTo(GET)).hasSize(20);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LIST_OVERHEAD_QUOTA_EXCEED",
                "PAGE_MISSING_RESULTS",
                "RATE_LIMIT_EXCEEDED",
                "NOT_CRITICAL_ERROR",
                "NEW_CODE"
            })
    void aWarningThatMayHideInstancesIsUnknownWhereverItStands(String code) {
        Map<String, String> warning = Map.of("code", code);
        List<Object> some = List.of(GceResources.instance(Machine.worker(1)));
        for (Map<String, ?> page : List.<Map<String, ?>>of(
                Map.of("kind", KIND, "warning", warning),
                Map.of("kind", KIND, "warning", warning, "unreachables", List.of("zones/us-east1-b")),
                Map.of("items", Map.of("zones/europe-west1-a", Map.of("warning", warning))),
                Map.of("items", Map.of("zones/europe-west1-a", Map.of("warning", warning, "instances", some))))) {
            failLists(Reply.json(200, page));

            assertThat(causeOf(find(connect(), byName("worker-0")))).contains("incomplete", code);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"NO_RESULTS_ON_PAGE", "DEPRECATED_RESOURCE_USED", "PARTIAL_SUCCESS"})
    void aWarningThatHidesNothingInTheRegionIsPassedOver(String code) {
        failLists(Reply.json(
                200, Map.of("kind", KIND, "warning", Map.of("code", code), "unreachables", List.of("us-east1-b"))));

        assertThat(find(connect(), byName("worker-0"))).isInstanceOf(Lookup.Missing.class);
    }

    @Test
    void aUrlThatIsTooLongShrinksTheBatchForGood() {
        List<NodeIdentity> nodes =
                fleet(0, 50, "a").stream().map(node -> byName(node.name())).toList();
        fake.fault((request, reply) -> request.first("filter").length() > 300 ? Reply.html(414, "") : reply);
        Cloud cloud = connect();

        assertThat(find(cloud, nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        fake.forgetRequests();
        assertThat(find(cloud, nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(fake.requests()).hasSize(2);
    }
}
