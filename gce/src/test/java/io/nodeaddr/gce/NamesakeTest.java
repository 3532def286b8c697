package io.nodeaddr.gce;

import static io.nodeaddr.testkit.Clouds.find;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.gce.GceResources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Instances that share a Node's first label, and may or may not be its own. */
class NamesakeTest extends AgainstFakeGce {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            web             | web                                      | name
            web             | web.europe-west1-a.c.acme-prod.internal  | name
            web             | web.c.acme-prod.internal                 | name
            web             | web.site-a.test                          | first-label
            web             | web.europe-west1-b.c.acme-prod.internal  | places it in zone europe-west1-b
            web             | web.u-france-east1-a.c.acme-prod.internal | places it in zone u-france-east1-a
            web             | web.europe-west1-a.c.acme-test.internal  | places it in project "acme-test"
            web             | web.c.acme-prod.example.com.internal     | places it in project "acme-prod.example.com"
            web.site-a.test | web.site-a.test                          | name
            web.site-a.test | web                                      | name
            web.site-a.test | web.c.acme-prod.internal                 | name
            web.site-a.test | web.site-b.test                          | another domain than the instance's hostname "web.site-a.test"
            """)
    void theDomainMustAgreeInEverySearch(String instance, String name, String expected) {
        add(instance, "a");
        List<NodeIdentity> crowd = new ArrayList<>(fleet(0, 20, "a"));
        crowd.add(byName(name));
        List<Lookup> answers = new ArrayList<>();

        answers.add(find(connect(), byName(name)));
        answers.add(find(connect("project-id = " + GceResources.PROJECT_NUMBER), byName(name)));
        answers.add(find(connect("multizone = false"), byName(name)));
        answers.add(find(connect("multizone = false"), crowd).get(byName(name)));

        assertThat(answers).allSatisfy(answer -> {
            if (answer instanceof Lookup.Found found) {
                assertThat(found.match()).hasToString(expected);
            } else {
                assertThat(((Lookup.Missing) answer).detail())
                        .contains("europe-west1-a/web")
                        .endsWith(" " + expected);
            }
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            web             | web             | web.europe-west1-b.c.acme-prod.internal | europe-west1-b/web
            web.site-a.test | web.site-b.test | web.site-b.test                         | europe-west1-b/web
            web             | web.site-b.test | web.site-b.test                         | europe-west1-b/web
            web.site-a.test | web             | web.site-b.test                         | europe-west1-b/web
            web             | web             | web.c.acme-prod.internal                | Ambiguous
            web             | web             | web.site-b.test                         | Ambiguous
            web.site-a.test | web.site-b.test | web                                     | Ambiguous
            web.site-a.test | web.site-b.test | web.site-c.test                         | Missing
            web             | web             | web.europe-west1-c.c.acme-prod.internal | Missing
            """)
    void aDomainMaySayWhichOfTwoIsMeant(String inA, String inB, String name, String expected) {
        add(inA, "a");
        add(inB, "b");
        Lookup listed = find(connect(), byName(name));
        failLists(Reply.html(500, ""));

        assertThat(List.of(listed, find(connect(), byName(name))))
                .extracting(answer -> answer instanceof Lookup.Found found
                        ? found.instance().id()
                        : answer.getClass().getSimpleName())
                .containsOnly(expected);
    }

    @Test
    void aZonalNameDependsOnItsOwnZoneAlone() {
        add("web", "b");
        NodeIdentity node = byName("web.europe-west1-b.c.acme-prod.internal");
        fake.silence("europe-west1-c");
        assertThat(find(connect(), node)).isInstanceOf(Lookup.Found.class);

        fake.fault(
                (request, reply) -> fake.isLogin(request) || request.path().contains(GET) ? reply : fake.forbidden());
        assertThat(find(connect(), node)).isInstanceOf(Lookup.Found.class);

        fake.heal();
        fake.silence("europe-west1-b");
        assertThat(find(connect(), node)).isInstanceOf(Lookup.Unknown.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            web                      | acme-prod/europe-west1-b | true  | europe-west1-a/web
            web.c.acme-prod.internal | acme-prod/europe-west1-b | true  | europe-west1-a/web
            web                      | acme-prod/europe-west1-b | false | europe-west1-a/web
            web.site-b.test          | acme-prod/europe-west1-b | true  |
            web                      | acme-prod/us-east1-b     | true  |
            web                      | acme-test/europe-west1-b | true  |
            """)
    void anInstanceMadeAgainInAnotherZoneIsNamed(String name, String place, boolean multizone, String replacement) {
        add("web", "a");

        Lookup answer =
                find(connect("multizone = " + multizone), new NodeIdentity(name, "gce://" + place + "/web", ""));

        assertThat(((Lookup.Missing) answer).replacement()).isEqualTo(Optional.ofNullable(replacement));
    }

    @Test
    void aGoneInstanceStaysMissingWhenNoSuccessorCanBeLookedFor() {
        NodeIdentity node = byId(Machine.worker(0));
        assertThat(find(connect("multizone = false"), node)).isInstanceOf(Lookup.Missing.class);
        assertThat(requestsTo("/compute/")).hasSize(1);

        failLists(fake.throttled());
        assertThat(find(connect(), node)).isInstanceOf(Lookup.Missing.class);

        List<NodeIdentity> gone =
                IntStream.range(0, 30).mapToObj(Machine::worker).map(this::byId).toList();
        fake.fault((request, reply) -> request.path().endsWith("/zone") ? Reply.html(404, "") : reply);
        assertThat(find(connect("local-zone ="), gone).values()).hasOnlyElementsOfType(Lookup.Missing.class);
        assertThat(requestsTo("/instance/zone")).hasSizeBetween(1, 8);
    }

    private void add(String name, String zone) {
        fake.add(Machine.named(name, Machine.Port.on("k8s", "10.0.0.2"))
                .withUuid(Machine.stableUuid(name, zone))
                .inZone(zone));
    }
}
