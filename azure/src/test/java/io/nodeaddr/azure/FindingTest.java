package io.nodeaddr.azure;

import static io.nodeaddr.testkit.Clouds.describe;
import static io.nodeaddr.testkit.Clouds.find;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.Network;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.azure.ArmResources;
import io.nodeaddr.testkit.azure.Placement;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FindingTest extends AgainstFakeAzure {
    private static final String GROUPS = "azure:///subscriptions/" + ArmResources.SUBSCRIPTION + "/resourceGroups/";
    private static final String COMPUTE = GROUPS + "fake-nodes/providers/Microsoft.Compute/";

    @ParameterizedTest
    @CsvSource({
        "worker-1, virtualMachines/Worker-1, NAME",
        "worker-1.internal.cloudapp.net, virtualMachines/Worker-1, FIRST_LABEL",
        "pool00001a, virtualMachineScaleSets/Pool-vmss/virtualMachines/46, NAME",
        "pool00001a.example.test, virtualMachineScaleSets/Pool-vmss/virtualMachines/46, FIRST_LABEL",
        "flexk3x9qz, virtualMachines/flex_650cb68a, NAME"
    })
    void aNameLeadsToTheProviderIdThatUpstreamWrites(String name, String path, Match match) {
        Port port = Port.on("k8s", "10.0.0.4");
        fake.add(Machine.named("Worker-1", port));
        fake.add(member("pool", 46), Placement.uniform("Pool-vmss"));
        fake.add(member("other", 46), Placement.uniform("other"));
        fake.add(
                Machine.named("flexK3X9QZ", port).withUuid(UUID.fromString("650cb68a-0000-4000-8000-000000000003")),
                Placement.flexible("flex"));

        Lookup.Found found = (Lookup.Found) find(connect(), byName(name));

        assertThat(found.instance().providerId()).isEqualTo(COMPUTE + path);
        assertThat(found.match()).isEqualTo(match);
        assertThat(found.instance().placement())
                .isEqualTo(new Instance.Placement("Standard_D4s_v5", "westeurope-1", "westeurope", Map.of()));
        assertThat(reads()).noneMatch(request -> request.path().contains("/other/"));
    }

    @ParameterizedTest
    @CsvSource({
        "a.westeurope.cloudapp.azure.com, true",
        "a.eastus.cloudapp.azure.com, false",
        "b, true",
        "b.east.example.test, true",
        "b.west.example.test, false"
    })
    void aGuessNeverCrossesARegionOrADomain(String name, boolean isFound) {
        fake.add(Machine.named("a", Port.on("k8s", "10.0.0.4")));
        fake.add(Machine.named("b.east.example.test", Port.on("k8s", "10.0.0.5")));

        assertThat(find(connect(), byName(name))).isInstanceOf(isFound ? Lookup.Found.class : Lookup.Missing.class);
    }

    @Test
    void everySpellingOfAProviderIdIsOneInstance() {
        String id = fake.providerId(fake.add(member("pool", 46), Placement.uniform("pool")));
        Cloud cloud = connect();
        Instance named = instanceOf(find(cloud, byName("pool00001a")));

        for (String spelling :
                List.of(id, "azure://" + id.substring(8).toUpperCase(Locale.ROOT), id.replace("/46", "/pool_46"))) {
            assertThat(instanceOf(find(cloud, new NodeIdentity("any", spelling, ""))))
                    .isEqualTo(named);
        }
        assertThat(named.names().proven()).containsExactly("pool_46", "pool00001a");
        assertThat(describe(named)).containsExactly("192.168.0.48 via 198.18.0.48", "172.16.0.48");
    }

    @ParameterizedTest
    @ValueSource(strings = {"00112233-4455-6677-8899-AABBCCDDEEFF", "33221100-5544-7766-8899-aabbccddeeff"})
    void theSystemUuidFindsAVmOfAnyNameAndTellsNamesakesApart(String systemUuid) {
        Machine namesake = fake.add(Machine.worker(0));
        Machine own = fake.add(namesake.withUuid(UUID.fromString("00112233-4455-6677-8899-aabbccddeeff")));

        for (String name : List.of("renamed", "worker-0", "worker-0.example.test")) {
            Lookup.Found found = (Lookup.Found) find(connect(), new NodeIdentity(name, "", systemUuid));
            assertThat(found.instance().providerId()).isEqualTo(fake.providerId(own));
            assertThat(found.match()).isEqualTo(name.equals("worker-0") ? Match.NAME : Match.SYSTEM_UUID);
        }
    }

    @Test
    void aJoiningNodeWhoseNameAndSystemUuidAgreeCostsNoList() {
        Machine own = fake.add(Machine.worker(0));
        fake.add(Machine.worker(1));
        String vmName = ResourceId.of(fake.providerId(own).substring(ResourceId.SCHEME.length()))
                .name();

        Lookup.Found found = (Lookup.Found)
                find(connect(), new NodeIdentity(vmName, "", own.uuid().toString()));

        assertThat(found.instance().providerId()).isEqualTo(fake.providerId(own));
        assertThat(found.match()).isEqualTo(Match.NAME);
        assertThat(reads()).isNotEmpty().noneMatch(request -> request.target().contains("/virtualMachines?"));
    }

    @Test
    void theLabelNamesAnotherGroup() {
        fake.add(Machine.worker(0), Placement.inGroup("Other"));
        Function<String, NodeIdentity> in =
                group -> new NodeIdentity("worker-0", "", "", Map.of("kubernetes.azure.com/resource-group", group));
        Cloud cloud = connect();

        assertThat(instanceOf(find(cloud, in.apply("OTHER"))).providerId()).startsWith(GROUPS + "other/");
        assertThat(find(cloud, byName("worker-0")).toString())
                .contains("Missing", "kubernetes.azure.com/resource-group");
        assertThat(find(cloud, in.apply("other/.."))).isInstanceOf(Lookup.Missing.class);
    }

    @ParameterizedTest
    @CsvSource({
        "fake-nodes, old-nodes, resource group old-nodes has no VM, true",
        "5ab50000, 07e40000, its providerID names a VM in subscription \"07e40000-, false",
        "/virtualMachines/, /vms/, and then virtualMachines/NAME or virtualMachineScaleSets/SET/virtualMachines/NUMBER, false"
    })
    void anOutdatedProviderIdNamesTheNodesVm(String right, String outdated, String detail, boolean nameIsEnough) {
        Machine own = fake.add(Machine.worker(0));
        String id = fake.providerId(own).replace(right, outdated);
        Cloud cloud = connect();

        for (String name : List.of("worker-0", "renamed")) {
            Lookup.Missing missing = (Lookup.Missing)
                    find(cloud, new NodeIdentity(name, id, own.uuid().toString()));
            assertThat(missing.detail()).contains(detail);
            assertThat(missing.replacement()).contains("fake-nodes/worker-0");
        }
        Lookup.Missing namesake =
                (Lookup.Missing) find(cloud, new NodeIdentity("worker-0", id, new UUID(1, 1).toString()));
        assertThat(namesake.replacement().isPresent()).isEqualTo(nameIsEnough);
    }

    @Test
    void networkResourcesMayBeInAnotherSubscription() {
        String other = "07e40000-0000-4000-8000-00000000fa4e";
        String ours = ArmResources.SUBSCRIPTION;
        Machine machine = fake.add(member("vm", 0));
        fake.fault((request, reply) -> {
            if (!request.path().contains(other)) {
                String moved = reply.body().replaceAll(ours + "(?=/[^\"]*/publicIPAddresses/)", other);
                return fake.isLogin(request) ? reply : Reply.of(reply.status(), "application/json", moved);
            }
            Map<String, Object> subnets = Map.of("subnets", List.of(Map.of("id", ArmResources.VNET + "/subnets/hub")));
            return Reply.json(
                    200,
                    request.path().endsWith("/virtualNetworks")
                            ? Map.of("value", List.of(Map.of("properties", subnets)))
                            : Map.of("id", request.path(), "properties", Map.of("ipAddress", "203.0.113.7")));
        });
        Cloud cloud = connect("\"networkResourceSubscriptionID\": \"" + other + "\"");

        assertThat(describe(instanceOf(find(cloud, byId(machine))))).contains("192.168.0.2 via 203.0.113.7");
        assertThat(cloud.networks()).singleElement().matches(network -> network.isCalled("hub"));
    }

    @Test
    void aReplacedVmNamesItsSuccessor() {
        Machine gone = Machine.worker(0);
        String replacement =
                "fake-nodes/vm_" + fake.add(fake.twinOf(gone)).uuid().toString().substring(0, 8);

        assertThat(find(connect(), byId(gone)))
                .isEqualTo(new Lookup.Missing(
                        "resource group fake-nodes has no VM \"worker-0\"", Optional.of(replacement)));
    }

    @Test
    void withoutScaleSetsNoneIsAskedFor() {
        fake.add(Machine.worker(0));
        Cloud cloud = connect("\"vmType\": \"Standard\"");

        assertThat(find(cloud, byName("worker-0"))).isInstanceOf(Lookup.Found.class);
        assertThat(cloud.checkPermissions()).hasSize(4);
        assertThat(reads()).noneMatch(request -> request.path().contains("ScaleSets"));
    }

    @Test
    void aScaleSetsOwnPermissionsAreTried() {
        fake.add(member("pool", 1), Placement.uniform("pool"));
        fake.fault((request, reply) -> request.path().endsWith("/pool/networkInterfaces") ? fake.forbidden() : reply);

        assertThat(connect().checkPermissions())
                .filteredOn(permission -> permission.problem().isPresent())
                .extracting(Cloud.Permission::name)
                .containsExactly("Microsoft.Compute/virtualMachineScaleSets/networkInterfaces/read");
    }

    @ParameterizedTest
    @CsvSource({
        "/networkInterfaces/, ResourceNotFound",
        "/publicIPAddresses/, NotFound",
        "/virtualMachines/, SubscriptionNotFound"
    })
    void onlyTheVmsOwnAbsenceIsMissing(String path, String code) {
        Machine machine = fake.add(member("vm", 0));
        fake.fault((request, reply) ->
                request.path().contains(path) ? Reply.json(404, Map.of("error", Map.of("code", code))) : reply);

        assertThat(find(connect(), byId(machine))).isInstanceOf(Lookup.Unknown.class);
    }

    @Test
    void onlyThePrimaryNicsOwnPublicAddressesAreListed() {
        Port first = Port.on("k8s", "10.0.0.35", "10.0.0.10", "fd00::8", "fd00::1")
                .withPublic("203.0.113.1")
                .withPublic("10.0.0.10", "203.0.113.2")
                .withPublic("fd00::8", "2001:db8::8");
        Machine machine =
                fake.add(Machine.named("cni", first, Port.on("dmz", "10.8.0.6").withPublic("203.0.113.6")));

        assertThat(instanceOf(find(connect(), byId(machine))).nics())
                .flatExtracting(Nic::addresses)
                .extracting(address -> address.ip() + " " + address.mark() + " "
                        + address.publicAddresses().stream()
                                .map(Nic.PublicAddress::listed)
                                .toList())
                .containsExactly(
                        "10.0.0.35 PRIMARY [true]",
                        "10.0.0.10 SECONDARY [false]",
                        "fd00::8 PRIMARY [true]",
                        "fd00::1 SECONDARY []",
                        "10.8.0.6 PRIMARY [false]");
    }

    @Test
    void aDeallocatedVmExistsWithoutItsDynamicPublicAddress() {
        Machine machine = fake.add(member("vm", 0).stopped());

        assertThat(describe(instanceOf(find(connect(), byId(machine))))).containsExactly("192.168.0.2", "172.16.0.2");
    }

    @Test
    void aSubnetAnswersToItsNamesAndIdsInAnyCase() {
        Network network = instanceOf(find(connect(), byId(fake.add(Machine.worker(0)))))
                .nics()
                .get(1)
                .network();

        assertThat(List.of(
                        "K8s",
                        "fake-vnet",
                        ArmResources.VNET,
                        ArmResources.VNET.toLowerCase(Locale.ROOT) + "/subnets/k8s"))
                .allMatch(network::isCalled);
        assertThat(network.isCalled("deploy")).isFalse();
    }
}
