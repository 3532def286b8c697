package io.nodeaddr.vsphere;

import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Lookup.Match;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import io.nodeaddr.testkit.vsphere.FakeVsphere;
import io.nodeaddr.testkit.vsphere.SoapApi;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FindingTest extends AgainstFakeVsphere {
    private static final String UUID_OF_VM = "422e4956-ad22-1139-6d72-59cc8f26bc90";
    private static final String SWAPPED = "56492E42-22AD-3911-6D72-59CC8F26BC90";

    private final Machine vm =
            fake.add(Machine.named("node", Port.on("k8s", "10.0.0.1")).withUuid(UUID.fromString(UUID_OF_VM)));

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void aUuidInEitherByteOrderBeatsAName(int others) {
        fake.add(Machine.named("namesake", Port.on("other", "10.9.0.1")));
        for (String uuid : List.of(UUID_OF_VM, SWAPPED)) {
            assertFound(findAmong(others, new NodeIdentity("namesake", "", uuid)), Match.SYSTEM_UUID);
            assertFound(findAmong(others, new NodeIdentity("namesake", "vsphere://" + uuid, "")), Match.PROVIDER_ID);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void aHostNameBeatsTheNameOfAnotherVmAndIsAGuess(int others) {
        fake.set(vm, "guest.hostName", "WIN-1");
        fake.set(fake.add(Machine.named("win-1")), "guest.hostName", "other");

        assertFound(findAmong(others, new NodeIdentity("win-1", "", "")), Match.REPORTED_NAME);
        assertFound(findAmong(others, new NodeIdentity("node", "", "")), Match.NAME);
    }

    @ParameterizedTest
    @ValueSource(strings = {"node", "NODE"})
    void aHostNameCostsNoListAndALookAlikeStillHolds(String spelling) {
        NodeIdentity node = new NodeIdentity("node", "", "");
        fake.set(vm, "guest.hostName", spelling);
        assertFound(findAmong(0, node), Match.NAME);

        fake.set(fake.add(Machine.named("clone")), "guest.hostName", "node");

        assertThat(findAmong(0, node)).isInstanceOf(Lookup.Ambiguous.class);
        assertThat(fake.requests()).noneMatch(request -> request.body().contains("<type>VirtualMachine</type><rec"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void aCopyWithTheSameUuidCountsOnlyWhileItRuns(int others) {
        Machine copy = fake.add(Machine.named("copy").stopped());
        Machine template = fake.add(Machine.named("template"));
        fake.set(copy, "config.uuid", UUID_OF_VM);
        fake.set(template, "config.uuid", UUID_OF_VM);
        fake.set(template, "config.template", "true");
        assertFound(findAmong(others, byId(vm)), Match.PROVIDER_ID);

        fake.add(Machine.named("copy"));

        assertThat(findAmong(others, byId(vm)))
                .isEqualTo(new Lookup.Ambiguous(List.of(UUID_OF_VM + " (copy)", UUID_OF_VM + " (node)")));
    }

    @ParameterizedTest
    @CsvSource({"0, guest.net", "20, guest.net", "0, config.uuid", "20, config.uuid"})
    void aPropertyThatIsWithheldIsUnknown(int others, String property) {
        fake.add(Machine.named("namesake", Port.on("other", "10.9.0.1")));
        fake.withhold(vm, property);
        // The search index knows the UUID all the same.
        fake.fault((request, reply) -> request.body().contains("<uuid>" + UUID_OF_VM)
                ? SoapApi.response(
                        "FindAllByUuid",
                        "<returnval type=\"VirtualMachine\">vm-" + UUID_OF_VM.replace('-', '_') + "</returnval>")
                : reply);

        assertThat(causeOf(findAmong(others, new NodeIdentity("namesake", "", SWAPPED))))
                .contains(property + " (NoPermission)");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void aNodeThatIsNamedByItsAddressIsAGuess(int others) {
        fake.set(
                fake.add(Machine.named("silent", Port.on("k8s", "10.0.0.1"))),
                "guest.toolsRunningStatus",
                "guestToolsNotRunning");
        fake.add(Machine.named("bridged", Port.on("cni", "10.0.0.1").as(Machine.Role.POD)));
        NodeIdentity node = new NodeIdentity("10.0.0.1", "", "");
        assertFound(findAmong(others, node), Match.REPORTED_NAME);

        fake.add(Machine.named("overlapping", Port.on("other", "10.0.0.1")));

        assertThat(findAmong(others, node)).isInstanceOf(Lookup.Ambiguous.class);
    }

    @Test
    void aProviderIdMayBeTheUuidAlone() {
        assertThat(new VsphereProvider().owns(UUID_OF_VM)).isTrue();
        assertThat(new VsphereProvider().owns("openstack:///" + UUID_OF_VM)).isFalse();
        assertFound(findAmong(0, new NodeIdentity("any", UUID_OF_VM, "")), Match.PROVIDER_ID);
    }

    @ParameterizedTest
    @ValueSource(strings = {"vsphere://00000000-0000-0001-0000-000000000001", "vsphere://vm-42"})
    void theVmOfANodeWithAWrongProviderIdIsNamedAsTheSuccessor(String providerId) {
        NodeIdentity node = new NodeIdentity("node", providerId, SWAPPED);

        assertThat(((Lookup.Missing) findAmong(0, node)).replacement()).contains(UUID_OF_VM);
    }

    @Test
    void aVmThatIsDeletedDuringASearchHoldsNoOther() {
        List<NodeIdentity> nodes = fleet(20);
        fake.fault((request, reply) -> {
            if (request.body().contains("DestroyView") && fake.requests().size() > 6) {
                fake.remove(Machine.worker(1));
            }
            return reply;
        });

        Map<NodeIdentity, Lookup> answers = Clouds.find(connect(), nodes);

        assertThat(causeOf(answers.remove(nodes.get(0)))).contains("just deleted");
        assertThat(answers.values()).hasOnlyElementsOfType(Lookup.Found.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "lab", "empty, lab", "/europe/lab", "europe/lab", "Datacenter:datacenter-1"})
    void aDatacenterIsNamedInAnyOfItsWays(String datacenters) {
        Cloud cloud = connect(fake.conf().replace("= lab", "= " + datacenters));

        assertFound(Clouds.find(cloud, byId(vm)), Match.PROVIDER_ID);
    }

    @Test
    void aWrongDatacenterIsToldFromAnEmptyOne() {
        Cloud empty = connect(fake.conf().replace("= lab", "= empty"));

        assertThat(Clouds.find(empty, byId(vm))).isInstanceOf(Lookup.Missing.class);
        assertThat(empty.checkPermissions().get(0).problem().orElseThrow()).contains("can read no VM");
        assertThat(causeOf(Clouds.find(connect(fake.conf().replace("= lab", "= lob")), byId(vm))))
                .contains("\"lob\" fits 0 datacenters", "empty, lab");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void aDatacenterThatIsGoneHoldsOnlyTheNodesThatMayBeInIt(int others) {
        NodeIdentity joining = new NodeIdentity("node", "", SWAPPED);
        NodeIdentity namesake = new NodeIdentity("node", "", new UUID(1, 1).toString());
        NodeIdentity absent = byId(Machine.named("absent"));
        List<NodeIdentity> nodes = new ArrayList<>(fleet(others));
        nodes.addAll(List.of(byId(vm), joining, namesake, absent));
        Cloud cloud = connect(fake.conf().replace("= lab", "= gone, lab"));

        Map<NodeIdentity, Lookup> answers = Clouds.find(cloud, nodes);

        assertThat(List.of(namesake, absent))
                .extracting(node -> causeOf(answers.remove(node)))
                .allMatch(cause -> cause.startsWith("\"gone\" fits 0 datacenters"));
        assertThat(answers.values()).hasOnlyElementsOfType(Lookup.Found.class);
        assertThat(fake.requests())
                .filteredOn(request -> request.body().contains("<type>Datacenter</type><recursive>"))
                .hasSize(1);
        assertThat(cloud.logIn()).endsWith("not every datacenter was found");
        assertThat(cloud.checkPermissions())
                .filteredOn(permission -> permission.problem().isPresent())
                .singleElement()
                .matches(permission -> !permission.required()
                        && permission.problem().orElseThrow().contains("\"gone\""));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void aVcenterThatIsDownHoldsOnlyTheNodesThatMayBeInIt(int others) {
        try (FakeVsphere second = new FakeVsphere()) {
            NodeIdentity there = byId(second.add(Machine.named("there", Port.on("k8s", "10.1.0.1"))));
            NodeIdentity named = new NodeIdentity("node", "", "");
            NodeIdentity absent = byId(Machine.named("absent"));
            List<NodeIdentity> nodes = new ArrayList<>(fleet(others));
            nodes.addAll(List.of(byId(vm), there, named, absent));
            Cloud cloud = connect(fake.conf() + "[VirtualCenter \"second\"]\nserver = 127.0.0.1\nport = "
                    + URI.create(second.url()).getPort());

            Map<NodeIdentity, Lookup> answers = Clouds.find(cloud, nodes);
            assertThat(answers.remove(absent)).isInstanceOf(Lookup.Missing.class);
            assertThat(answers.values()).hasOnlyElementsOfType(Lookup.Found.class);

            second.fault((request, reply) -> Reply.html(503, "Service Unavailable"));
            answers = Clouds.find(cloud, nodes);
            assertThat(List.of(there, named, absent))
                    .extracting(answers::remove)
                    .hasOnlyElementsOfType(Lookup.Unknown.class);
            assertThat(answers.values()).hasOnlyElementsOfType(Lookup.Found.class);
        }
    }

    /** At its dearest: with tags, a login, and the devices and metadata of every VM. */
    @Test
    void aSweepOf5000NodesTakesAtMost50Calls() {
        List<NodeIdentity> nodes = fleet(5000);
        fake.reportNetworks(false);

        Map<NodeIdentity, Lookup> answers = Clouds.find(connect(), nodes);

        assertThat(answers.values())
                .allMatch(answer -> instanceOf(answer).placement().zone().equals("zone-a"));
        assertThat(fake.requests()).hasSizeLessThanOrEqualTo(50);
    }

    private static void assertFound(Lookup lookup, Match match) {
        assertThat(instanceOf(lookup).nics().get(0).addresses().get(0).ip()).hasToString("10.0.0.1");
        assertThat(instanceOf(lookup).providerId()).isEqualTo("vsphere://" + UUID_OF_VM);
        assertThat(((Lookup.Found) lookup).match()).isEqualTo(match);
    }
}
