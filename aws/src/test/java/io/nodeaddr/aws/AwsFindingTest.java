package io.nodeaddr.aws;

import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Instance.Membership;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.ec2.Ec2Xml;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AwsFindingTest extends Ec2Fixture {
    private final Machine worker = Machine.worker(0);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node                                      | aws:///eu-west-1c/ID | PROVIDER_ID
            node                                      | aws:////ID           | PROVIDER_ID
            node                                      | /eu-west-1a/ID       | PROVIDER_ID
            node                                      | ID                   | PROVIDER_ID
            ID                                        | ''                   | NAME
            ID.eu-west-1.compute.internal             | ''                   | NAME
            ip-192-168-0-2.eu-west-1.compute.internal | ''                   | NAME
            ip-192-168-0-2                            | ''                   | FIRST_LABEL
            ip-192-168-0-2.corp.example.com           | ''                   | FIRST_LABEL
            ip-192-168-0-2.eu-west-1a.example.com     | ''                   | FIRST_LABEL
            ip-192-168-0-2.site-b-2.example.com       | ''                   | FIRST_LABEL
            ID.corp.example.com                       | ''                   | NAME
            ID.us-west-2.compute.internal             | ID                   | PROVIDER_ID
            """)
    void findsTheInstance(String name, String providerId, Lookup.Match match) {
        fleet(25, "a"); // among them ip-192-168-0-20, which only starts alike
        String id = Ec2Xml.instanceId(worker);
        NodeIdentity node = new NodeIdentity(name.replace("ID", id), providerId.replace("ID", id), "");

        Lookup lookup = Clouds.find(connect(), node);

        assertThat(instanceOf(lookup).providerId()).isEqualTo("aws:///eu-west-1a/" + id);
        assertThat(lookup).hasFieldOrPropertyWithValue("match", match);
        assertThat(new AwsProvider().owns(node.providerId())).isEqualTo(node.hasProviderId());
    }

    @Test
    void asksForManagedInstancesToo() {
        fake.add(worker);
        fake.fault((request, reply) -> request.first("IncludeManagedResources").equals("true")
                ? reply
                : rewritten(reply, "<reservationSet>.*</reservationSet>", "<reservationSet/>"));

        assertThat(Clouds.find(connect(), List.of(byId(worker), named(worker))).values())
                .hasOnlyElementsOfType(Lookup.Found.class);
    }

    @Test
    void anEndpointThatKnowsNoManagedInstancesIsAskedForThemOnce() {
        fake.add(worker);
        fake.fault((request, reply) ->
                request.all("IncludeManagedResources").isEmpty() ? reply : Ec2Xml.error(400, "UnknownParameter", ""));
        Cloud cloud = connect();

        assertThat(Clouds.find(cloud, byId(worker))).isInstanceOf(Lookup.Found.class);
        assertThat(Clouds.find(cloud, named(worker))).isInstanceOf(Lookup.Found.class);
        assertThat(calls("DescribeInstances")).hasSize(3);
    }

    @Test
    void saysWhyAnInstanceIsMissing() {
        assertMissing(byId(worker), "may not list a new instance yet");
        assertMissing(new NodeIdentity("a", "aws:///eu-west-1a/1a-2b/fargate-ip-10-0-0-1.ec2.internal", ""), "Fargate");
        assertMissing(
                new NodeIdentity("a", "aws://", ""), "aws:///ZONE/INSTANCE-ID, aws:///INSTANCE-ID or the ID alone");
        fake.add(worker);
        rewrite("running", "terminated");
        assertMissing(byId(worker), "is terminated");
        assertMissing(named(worker), "lists no instance");
    }

    @Test
    void aNameNeedsTheClusterTagAndAnIdDoesNot() {
        fake.add(worker);
        rewrite("cluster/demo", "cluster/other");

        assertMissing(named(worker), "without the tag \"kubernetes.io/cluster/demo\" (" + Ec2Xml.instanceId(worker));
        assertThat(found(worker).membership()).isEqualTo(Membership.UNTAGGED);
        Cloud withoutId = connect(fake.conf().replace("KubernetesClusterID = demo", ""));
        assertThat(Clouds.find(withoutId, named(worker))).isInstanceOf(Lookup.Missing.class);
        assertThat(instanceOf(Clouds.find(withoutId, byId(worker))).membership())
                .isEqualTo(Membership.ACCEPTED);

        rewrite("kubernetes.io/cluster/demo</key><value>owned", "KubernetesCluster</key><value>demo");
        assertThat(found(worker).membership()).isEqualTo(Membership.ACCEPTED);
    }

    @ParameterizedTest
    @CsvSource({"cluster/demo, cluster/other", "running, terminated"})
    void aTwinThatIsGoneOrAnothersIsNoRival(String before, String after) {
        fake.add(worker);
        String twin = Ec2Xml.instanceId(fake.add(fake.twinOf(worker)));
        fake.pageSize(1);
        assertThat(Clouds.find(connect(), new NodeIdentity("ip-192-168-0-2", "", "")))
                .isInstanceOf(Lookup.Ambiguous.class);

        fake.fault((request, reply) -> reply.body().contains(twin) ? rewritten(reply, before, after) : reply);

        assertThat(instanceOf(Clouds.find(connect(), named(worker))).id()).isEqualTo(Ec2Xml.instanceId(worker));
    }

    @Test
    void twoNodesMayClaimOneInstance() {
        fake.add(worker);
        List<NodeIdentity> nodes = List.of(byId(worker), new NodeIdentity("other", fake.providerId(worker), ""));

        assertThat(Clouds.find(connect(), nodes).values()).hasOnlyElementsOfType(Lookup.Found.class);
    }

    @ParameterizedTest
    @CsvSource({"30, a", "30, b", "30, c", "700, a", "700, b"})
    void aZoneInTroubleSpoilsNoOther(int size, String zone) {
        List<NodeIdentity> nodes = fleet(size, "a", "b", "c");
        failWhereAReplyHolds("<availabilityZone>eu-west-1" + zone);

        Clouds.find(connect(), nodes)
                .forEach((node, lookup) -> assertThat(lookup)
                        .isInstanceOf(
                                node.providerId().contains("eu-west-1" + zone)
                                        ? Lookup.Unknown.class
                                        : Lookup.Found.class));
        assertThat(calls("DescribeInstances")).hasSizeLessThan(70);
    }

    @Test
    void anInstanceThatFailsEachCallIsIsolated() {
        List<NodeIdentity> nodes = fleet(100, "a");
        failWhereAReplyHolds(Ec2Xml.instanceId(worker));

        assertThat(Clouds.find(connect(), nodes).values())
                .filteredOn(Lookup.Found.class::isInstance)
                .hasSize(99);
        assertThat(calls("DescribeInstances")).hasSizeLessThanOrEqualTo(3 + 7 * 4);
    }

    @Test
    void anOutageEndsTheSearchEarly() {
        List<NodeIdentity> nodes = IntStream.range(0, 5000)
                .mapToObj(Machine::worker)
                .map(this::byId)
                .toList();
        fake.fault((request, reply) -> Ec2Xml.error(503, "Unavailable", "Try later."));

        assertThat(Set.copyOf(Clouds.find(connect(), nodes).values()))
                .singleElement()
                .isInstanceOf(Lookup.Unknown.class);
        assertThat(fake.requests()).hasSizeLessThanOrEqualTo(4 * 9);
    }

    @Test
    void fiveThousandNodesCostACallForEachHundred() {
        Map<NodeIdentity, Lookup> answers = Clouds.find(connect(), fleet(5000, "a", "b", "c"));

        assertThat(fake.requests()).hasSizeBetween(53, 54); // two pages may each ask for one of the two subnets
        Set<Object> shared = Sets.newIdentityHashSet();
        answers.values().stream().map(Clouds::instanceOf).forEach(instance -> {
            shared.add(instance.placement());
            instance.nics().forEach(nic -> shared.add(nic.network()));
        });
        assertThat(shared).hasSize(3 + 2);
    }

    @Test
    void aJoiningNodeCostsOneCallUntilTheNamesExpire() {
        Cloud cloud = connect();
        Clouds.find(cloud, byId(fake.add(worker)));
        rewrite("<value>k8s<", "<value>renamed<");
        fake.forgetRequests();

        assertThat(Clouds.find(cloud, named(fake.add(Machine.worker(1)))).toString())
                .contains("k8s");
        assertThat(fake.requests()).hasSize(1);

        cloud.expireCaches();
        assertThat(Clouds.find(cloud, byId(worker)).toString()).contains("renamed");
    }

    @Test
    void aPageMayBeEmptyButMayNotComeTwice() {
        fake.add(worker);
        fake.fault((request, reply) ->
                fake.isLaterPage(request) || !request.first("Action").equals("DescribeInstances")
                        ? reply
                        : Ec2Xml.listing(request, "reservationSet", List.of(), "0"));
        assertThat(lookUp(worker)).isInstanceOf(Lookup.Found.class);

        fake.fault((request, reply) -> Ec2Xml.listing(request, "reservationSet", List.of(), "0"));
        assertThat(causeOf(lookUp(worker))).contains("they go round in a circle");
    }

    @ParameterizedTest
    @ValueSource(strings = {"reservationSet", "instancesSet", "instanceId", "privateDnsName"})
    void aReplyThatDoesNotSayWhomItListsIsUnknown(String element) {
        fake.add(worker);
        rewrite("(</?)" + element + ">", "$1other>");

        assertThat(Clouds.find(connect(), named(worker))).isInstanceOf(Lookup.Unknown.class);
    }

    private void failWhereAReplyHolds(String text) {
        fake.fault((request, reply) -> reply.body().contains(text) ? Ec2Xml.error(500, "InternalError", "") : reply);
    }
}
