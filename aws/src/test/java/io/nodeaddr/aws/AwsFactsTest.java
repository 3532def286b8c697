package io.nodeaddr.aws;

import static io.nodeaddr.testkit.Clouds.describe;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Machine.Role;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.Request;
import io.nodeaddr.testkit.ec2.Ec2Filters;
import io.nodeaddr.testkit.ec2.Ec2Xml;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AwsFactsTest extends Ec2Fixture {
    private static final String TOPOLOGY = "DescribeInstanceTopology";

    private final Machine worker = fake.add(Machine.worker(0));

    @Test
    void marksAddressesAndListsOnlyTheInstancesOwnPublicOne() {
        Machine machine = fake.add(worker.withPorts(
                Port.on("k8s", "10.0.0.9", "10.0.0.2", "2001:db8::9", "2001:db8::2")
                        .withPublic("203.0.113.1")
                        .withPublic("10.0.0.2", "203.0.113.2"),
                Port.on("storage", "10.1.0.9").withPublic("203.0.113.3").routing("2001:db8:1::/80"),
                Port.on("old", "10.2.0.9").as(Role.DOWN)));

        Instance instance = found(machine);

        assertThat(addresses(instance))
                .containsExactlyInAnyOrder(
                        "10.0.0.9 PRIMARY 203.0.113.1=true",
                        "10.0.0.2 SECONDARY 203.0.113.2=false",
                        "2001:db8::9 PRIMARY",
                        "2001:db8::2 SECONDARY",
                        "10.1.0.9 PRIMARY 203.0.113.3=false");
        assertThat(describe(instance).get(1)).endsWith("routes 2001:db8:1::/80");
        assertThat(instance.nicsAreIndexed()).isTrue();

        rewrite("<isPrimaryIpv6>true", "<isPrimaryIpv6>false");
        assertThat(addresses(found(machine))).contains("2001:db8::9 UNMARKED", "2001:db8::2 UNMARKED");

        rewrite("publicIp>", "carrierIp>");
        assertThat(addresses(found(machine)))
                .contains("10.0.0.9 PRIMARY 203.0.113.1=true", "10.1.0.9 PRIMARY 203.0.113.3=false");
    }

    @Test
    void ordersByCardBeforeDevice() {
        Machine machine = fake.add(
                worker.withPorts(Port.on("a", "10.0.0.1"), Port.on("a", "10.0.0.2"), Port.on("a", "10.0.0.3")));
        rewrite("<deviceIndex>1</deviceIndex><networkCardIndex>0", "<deviceIndex>0</deviceIndex><networkCardIndex>1");

        assertThat(describe(found(machine))).containsExactly("10.0.0.1", "10.0.0.3", "10.0.0.2");
    }

    @ParameterizedTest
    @CsvSource({
        "description, aws-K8S-i-0abc, POD",
        "description, Cilium-CNI (i-0abc), POD",
        "description, aws-k8s-trunk-eni, POD",
        "description, aws-k8s-branch-eni, POD",
        "interfaceType, trunk, POD",
        "interfaceType, branch, POD",
        "interfaceType, efa, PLAIN",
        "description, k8s control plane, PLAIN"
    })
    void knowsTheEnisOfACniButNeverTheFirst(String element, String value, Nic.Kind kind) {
        rewrite("<" + element + ">[^<]*", "<" + element + ">" + value);

        assertThat(found(worker).nics())
                .extracting(Nic::position, Nic::kind)
                .containsExactlyInAnyOrder(tuple(0, Nic.Kind.PLAIN), tuple(1, kind));
    }

    @Test
    void anEniNeedNotHaveIpv4OrAnyAddress() {
        Machine machine = fake.add(worker.withPorts(Port.on("v6", "2001:db8::1"), Port.on("efa-only")));
        rewrite("<privateIpAddressesSet></privateIpAddressesSet>", "");

        assertThat(describe(found(machine))).containsExactly("2001:db8::1", "");
    }

    @Test
    void namesANetworkByTagAndId() {
        String subnet = Ec2Xml.subnetId("k8s");
        Network named = new Network("k8s", List.of("k8s", subnet, "demo-vpc", Ec2Xml.VPC));
        assertThat(found(worker).nics()).extracting(Nic::network).contains(named);
        assertThat(connect().networks()).contains(named);

        rewrite("<key>Name<", "<key>name<");
        assertThat(found(worker).nics())
                .extracting(Nic::network)
                .contains(new Network(subnet, List.of(subnet, Ec2Xml.VPC)));
    }

    @Test
    void aSubnetThatIsNotListedIsUnknownAndAskedForAgain() {
        Cloud cloud = connect();
        fake.fault((request, reply) -> rewritten(reply, "<subnetSet>.*</subnetSet>", "<subnetSet/>"));
        assertThat(causeOf(Clouds.find(cloud, byId(worker)))).startsWith("EC2 does not list \"subnet-");

        fake.heal();
        assertThat(Clouds.find(cloud, byId(worker))).isInstanceOf(Lookup.Found.class);
    }

    @Test
    void givesNamesAndLabelsAsUpstream() {
        Instance instance = found(
                fake.add(worker.inZone("b").withPorts(Port.on("k8s", "10.0.0.1").withPublic("203.0.113.1"))));
        String own = "ip-10-0-0-1.eu-west-1.compute.internal";
        String outside = "ec2-203-0-113-1.eu-west-1.compute.amazonaws.com";

        assertThat(instance.names().published())
                .map(NodeAddress::toString)
                .containsExactly("InternalDNS " + own, "Hostname " + own, "ExternalDNS " + outside);
        assertThat(instance.names().proven())
                .containsExactly(own, outside, instance.id(), instance.id() + ".eu-west-1.compute.internal");
        assertThat(instance.placement())
                .isEqualTo(new Instance.Placement(
                        "m5.large", "eu-west-1b", "eu-west-1", Map.of("topology.k8s.aws/zone-id", "euw1-az2")));
        assertThat(calls(TOPOLOGY)).isEmpty();
    }

    @Test
    void takesTheZoneIdFromTheInstanceWhereItIsGiven() {
        rewrite("</placement>", "<availabilityZoneId>euw1-az3</availabilityZoneId></placement>");

        assertThat(found(worker).placement().extraLabels()).containsValue("euw1-az3");
        assertThat(calls("DescribeAvailabilityZones")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "instanceState,",
        "instanceType,",
        "placement,",
        "networkInterfaceSet,",
        "status,",
        "attachment,",
        "subnetId,",
        "privateIpAddressesSet,",
        "privateIpAddressesSet, <privateIpAddressesSet><item><privateIpAddress>junk</privateIpAddress></item></privateIpAddressesSet>"
    })
    void aBrokenInstanceSpoilsNoOther(String element, String replacement) {
        Machine other = fake.add(Machine.worker(1));
        rewrite(
                "(%1$s.*?)<%2$s>.*?</%2$s>".formatted(Ec2Xml.instanceId(worker), element),
                "$1" + Objects.toString(replacement, ""));

        Map<NodeIdentity, Lookup> answers = Clouds.find(connect(), List.of(byId(worker), byId(other)));

        assertThat(causeOf(answers.get(byId(worker)))).startsWith("EC2 ");
        assertThat(answers.get(byId(other))).isInstanceOf(Lookup.Found.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"p5.48xlarge", "g6e.xlarge"})
    void fetchesTopologyInBatchesAndOnce(String type) {
        serveTopology(
                type,
                request -> Ec2Xml.listing(
                        request,
                        "instanceSet",
                        Ec2Filters.numbered(request, "InstanceId").stream()
                                .map(
                                        id -> "<instanceId>" + id
                                                + "</instanceId><networkNodeSet><item>nn-1</item><item>nn-2</item></networkNodeSet>")
                                .toList(),
                        ""));
        Cloud cloud = connect();
        List<NodeIdentity> nodes = fleet(150, "a");
        Clouds.find(cloud, nodes);
        cloud.expireCaches();

        assertThat(Clouds.find(cloud, nodes).values())
                .allSatisfy(lookup -> assertThat(instanceOf(lookup).placement().extraLabels())
                        .contains(
                                entry("topology.k8s.aws/network-node-layer-1", "nn-1"),
                                entry("topology.k8s.aws/network-node-layer-2", "nn-2")));
        assertThat(calls(TOPOLOGY)).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UnauthorizedOperation", "UnsupportedOperation"})
    void remembersThatTopologyIsRefused(String code) {
        serveTopology("p5.48xlarge", request -> Ec2Xml.error(400, code, ""));
        Cloud cloud = connect();

        assertThat(Clouds.find(cloud, byId(worker))).isInstanceOf(Lookup.Found.class);
        assertThat(Clouds.find(cloud, byId(fake.add(Machine.worker(1))))).isInstanceOf(Lookup.Found.class);
        assertThat(calls(TOPOLOGY)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"p5.48xlarge, '', false", "g6e.xlarge, '', true", "p5.48xlarge, ^x9, true", "x9.large, ^x9, false"})
    void anotherFailureOfTopologyHoldsOnlyTheTypesThatNeedIt(String type, String pattern, boolean canJoin) {
        serveTopology(type, request -> fake.throttled());
        Cloud cloud = connect(fake.conf() + "[Global]\nSupportedTopologyInstanceTypePattern = " + pattern);

        assertThat(instanceOf(Clouds.find(cloud, byId(worker)))
                        .placement()
                        .problem()
                        .isEmpty())
                .isEqualTo(canJoin);
    }

    @Test
    void theHoldForTopologyNamesTheSettingThatFreesIt() {
        serveTopology("p5.48xlarge", request -> fake.throttled());
        String setting = "SupportedTopologyInstanceTypePattern = ^$";

        assertThat(found(worker).placement().problem().orElseThrow())
                .contains("is throttling ec2:DescribeInstanceTopology", setting);
        assertThat(instanceOf(Clouds.find(connect(fake.conf() + "[Global]\n" + setting), byId(worker)))
                        .placement()
                        .problem())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {TOPOLOGY, "DescribeAvailabilityZones"})
    void aLabelThatCannotBeFetchedIsAProblemOfThePlacementAlone(String action) {
        fake.fault((request, reply) -> request.first("Action").equals(action)
                ? fake.throttled()
                : rewritten(reply, "m5.large", "p5.48xlarge"));
        Map<String, String> labels =
                Map.of("topology.k8s.aws/zone-id", "euw1-az1", "topology.k8s.aws/network-node-layer-1", "nn-1");
        NodeIdentity labelled = new NodeIdentity(fake.nodeName(worker), fake.providerId(worker), "", labels);

        assertThat(instanceOf(Clouds.find(connect(), labelled)).placement().problem())
                .isEmpty();
        assertThat(calls(action)).isEmpty();
        Instance unlabelled = found(worker);
        assertThat(unlabelled.nics()).isNotEmpty();
        assertThat(unlabelled.placement().problem().orElseThrow()).contains(action);
    }

    private void serveTopology(String type, Function<Request, Reply> topology) {
        fake.fault((request, reply) -> request.first("Action").equals(TOPOLOGY) && reply.status() == 200
                ? topology.apply(request)
                : rewritten(reply, "m5.large", type));
    }

    private static Stream<String> addresses(Instance instance) {
        return instance.nics().stream()
                .flatMap(nic -> nic.addresses().stream())
                .map(each -> each.ip() + " " + each.mark()
                        + each.publicAddresses().stream()
                                .map(bound -> " " + bound.ip() + "=" + bound.listed())
                                .collect(Collectors.joining()));
    }
}
