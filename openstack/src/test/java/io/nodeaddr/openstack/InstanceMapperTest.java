package io.nodeaddr.openstack;

import static io.nodeaddr.testkit.Clouds.describe;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.IpAddress;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.openstack.FakeOpenStack;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstanceMapperTest {
    @RegisterExtension
    static final Rig rig = new Rig();

    private static final Machine.Port DEPLOY =
            Machine.Port.on("deploy", "192.168.10.5").withPublic("10.13.250.5");
    private static final Machine.Port K8S = Machine.Port.on("k8s", "172.16.10.5");
    private static final Machine.Port VLAN =
            Machine.Port.on("vlan", "10.7.0.5").withPublic("10.13.250.7").as(Machine.Role.SUBPORT);

    private final FakeOpenStack fake = rig.fake;

    private Machine add(Machine.Port... ports) {
        return fake.add(Machine.named("Web_1.Example", ports));
    }

    private static Nic on(Instance instance, String network) {
        return instance.nics().stream()
                .filter(nic -> nic.network().isCalled(network))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void putsPortsThatNovaLacksAfterItsOwnAndSubportsLast() {
        Machine machine = add(
                DEPLOY,
                VLAN,
                Machine.Port.on("pods", "10.8.0.5").as(Machine.Role.POD),
                K8S,
                Machine.Port.on("idle", "10.9.0.5").as(Machine.Role.DOWN));
        rig.edit(
                "id",
                machine.uuid().toString(),
                server -> server.withObject("addresses").remove("k8s"));

        Instance instance = rig.instance(machine);

        assertThat(instance.nics())
                .extracting(nic -> nic.network().title(), Nic::position, Nic::kind, Nic::up)
                .containsExactlyInAnyOrder(
                        tuple("deploy", 0, Nic.Kind.PLAIN, true),
                        tuple("idle", 1, Nic.Kind.PLAIN, false),
                        tuple("k8s", 2, Nic.Kind.PLAIN, true),
                        tuple("vlan", 3, Nic.Kind.SUBPORT, true),
                        tuple("pods", 3, Nic.Kind.POD, true));
        assertThat(on(instance, "deploy").addresses().get(0).publicAddresses())
                .containsExactly(new Nic.PublicAddress(IpAddress.of("10.13.250.5"), true));
        assertThat(on(instance, "vlan").addresses().get(0).publicAddresses())
                .containsExactly(new Nic.PublicAddress(IpAddress.of("10.13.250.7"), false));
    }

    @ParameterizedTest
    @CsvSource({"direct, SR_IOV", "macvtap, SR_IOV", "baremetal, PLAIN"})
    void tellsSrIovPorts(String type, Nic.Kind kind) {
        rig.edit("binding:vnic_type", "normal", port -> port.put("binding:vnic_type", type));

        assertThat(on(rig.instance(add(K8S)), "k8s").kind()).isEqualTo(kind);
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 503})
    void aSubportThatCannotBeFetchedSpoilsOnlyItsServer(int status) {
        rig.fleet(20);
        Machine trunk = add(DEPLOY, VLAN);
        fake.fault((request, reply) ->
                request.path().endsWith("/ports") && request.parameters().containsKey("id")
                        ? Reply.json(status, Map.of("ports", List.of()))
                        : reply);

        assertOnlyUnknown(trunk);
    }

    @Test
    void aBrokenPortSpoilsOnlyItsServer() {
        Machine broken = rig.fleet(20).get(3);
        rig.edit("ip_address", "172.16.0.5", fixed -> fixed.put("ip_address", "junk"));

        assertOnlyUnknown(broken);
    }

    private void assertOnlyUnknown(Machine machine) {
        Map<NodeIdentity, Lookup> answers = Clouds.find(
                rig.connect(), fake.machines().stream().map(rig::byId).toList());
        assertThat(answers.remove(rig.byId(machine))).isInstanceOf(Lookup.Unknown.class);
        assertThat(answers.values()).hasOnlyElementsOfType(Lookup.Found.class);
    }

    @Test
    void novaStandsInWhenNoPortIsVisible() {
        rig.replace("/ports", Reply.json(200, Map.of("ports", List.of())));

        Instance instance = rig.instance(add(K8S, DEPLOY));

        assertThat(describe(instance)).containsExactly("172.16.10.5", "192.168.10.5 via 10.13.250.5");
        assertThat(on(instance, "deploy").position()).isEqualTo(1);
    }

    @Test
    void aPortThatNeutronHidesAmongOthersIsMarkedAndKeepsItsPlaceAndItsNetwork() {
        Machine machine = add(DEPLOY, K8S);
        Nic shown = on(rig.instance(machine), "deploy");
        rig.edit("id", shown.id(), port -> port.put("device_id", "another project's"));

        Instance instance = rig.instance(machine);

        assertThat(on(instance, "deploy"))
                .extracting(Nic::hidden, Nic::position, Nic::network)
                .containsExactly(true, 0, shown.network());
        assertThat(on(instance, "deploy").addresses())
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("subnet")
                .isEqualTo(shown.addresses());
        assertThat(on(instance, "k8s")).extracting(Nic::hidden, Nic::position).containsExactly(false, 1);
    }

    @Test
    void novaGivesTheFloatingIpsThatNeutronRefuses() {
        rig.replace("/floatingips", fake.forbidden());

        assertThat(describe(rig.instance(add(K8S, DEPLOY))))
                .containsExactly("172.16.10.5", "192.168.10.5 via 10.13.250.5");
    }

    @Test
    void aHiddenNetworkKeepsItsIdAndNovasName() {
        Machine machine = add(K8S, VLAN);
        Instance visible = rig.instance(machine);
        rig.replace("/networks", Reply.json(200, Map.of("networks", List.of())));

        assertThat(rig.instance(machine).nics())
                .extracting(Nic::network)
                .containsExactlyInAnyOrder(
                        on(visible, "k8s").network(),
                        Network.named(on(visible, "vlan").network().names().get(1)));
    }

    @Test
    void aRenamedNetworkShowsOnceTheCachesExpire() {
        NodeIdentity node = rig.byId(add(K8S));
        Cloud cloud = rig.connect();
        Supplier<String> title = () ->
                instanceOf(Clouds.find(cloud, node)).nics().get(0).network().title();
        assertThat(title.get()).isEqualTo("k8s");
        rig.edit("name", "k8s", network -> network.put("name", "cluster"));

        assertThat(title.get()).isEqualTo("k8s");
        cloud.expireCaches();
        assertThat(title.get()).isEqualTo("cluster");
    }

    @Test
    void floatingIpsMayBeNotFoundOnlyWithoutTheRouterExtension() {
        Machine machine = add(K8S);
        Reply notFound = Reply.json(404, Map.of("NeutronError", Map.of("type", "HTTPNotFound")));
        rig.replace("/floatingips", notFound);
        assertThat(Rig.causeOf(rig.find(rig.byId(machine)))).contains("GET /floatingips was HTTP 404");

        fake.fault((request, reply) -> request.path().endsWith("/floatingips")
                ? notFound
                : Reply.of(reply.status(), "application/json", reply.body().replace("\"router\"", "\"qos\""))
                        .withHeader("X-Subject-Token", reply.headers().getOrDefault("X-Subject-Token", "")));
        assertThat(describe(rig.instance(machine))).containsExactly("172.16.10.5");
    }

    @Test
    void freeTextIsPublishedAndProvesNothing() {
        Machine machine = add(K8S);
        rig.edit(
                "id",
                machine.uuid().toString(),
                server -> server.put("accessIPv4", "203.0.113.9")
                        .put("accessIPv6", "2001:DB8::9")
                        .withObject("metadata")
                        .put("hostname", "typed.example"));

        Instance instance = rig.instance(machine);

        assertThat(instance.accessAddresses())
                .containsExactly(IpAddress.of("203.0.113.9"), IpAddress.of("2001:db8::9"));
        assertThat(instance.names().published()).containsExactly(NodeAddress.of(AddressType.HOSTNAME, "typed.example"));
        assertThat(instance.names().proven()).containsExactly("web_1.example", "web-1-example");
    }

    @Test
    void neutronsDnsNamesAreProven() {
        rig.edit(
                "binding:vnic_type",
                "normal",
                port -> port.withArray("dns_assignment")
                        .addObject()
                        .put("hostname", "web")
                        .put("fqdn", "Web.Cloud.Test."));

        assertThat(rig.instance(add(K8S)).names().proven()).endsWith("web", "web.cloud.test");
    }

    @ParameterizedTest
    @CsvSource({"200, m1.small", "404, 42", "403, 42"})
    void anOldNovaIsAskedForTheFlavorOnce(int status, String instanceType) {
        List<NodeIdentity> nodes = rig.fleet(5).stream().map(rig::byId).toList();
        Reply flavor =
                Reply.json(status, Map.of(status == 200 ? "flavor" : "itemNotFound", Map.of("name", "m1.small")));
        fake.fault((request, reply) -> !request.header("OpenStack-API-Version").isEmpty()
                ? Reply.json(406, Map.of())
                : request.path().contains("/flavors/") ? flavor : reply);

        assertThat(Clouds.find(rig.connect(), nodes).values())
                .extracting(lookup -> instanceOf(lookup).placement())
                .containsOnly(new Instance.Placement(instanceType, "az-a", "RegionOne", Map.of()));
        assertThat(rig.requestsTo("/flavors/")).hasSize(1);
    }
}
