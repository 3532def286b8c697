package io.nodeaddr.vsphere;

import static io.nodeaddr.testkit.Clouds.instanceOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.cloud.Cloud;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import io.nodeaddr.testkit.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FactsTest extends AgainstFakeVsphere {
    private static final String ETHERNETS =
            "{\"version\": 2, \"ethernets\": {\"id0\": {\"addresses\": [\"2001:DB8:0::5/64\"]}}}";

    private final Machine vm = fake.add(Machine.named(
            "node/1",
            Port.on("cni", "10.244.0.1").as(Machine.Role.POD),
            Port.on("k8s/a", "10.0.0.2/32", "10.0.0.9", "2001:db8::9/128", "2001:db8::5"),
            Port.on("routed", "10.1.0.1/32")));

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onlyVirtualNicsCountAndEachHasItsNetwork(boolean reported) {
        fake.reportNetworks(reported);

        Instance instance = instance();

        assertThat(instance.nics()).extracting(nic -> nic.network().title()).containsExactly("k8s/a", "routed");
        assertThat(instance.guestReport().orElseThrow().unnamedNics()).hasSize(reported ? 0 : 2);
        assertThat(instance.names().proven()).containsExactly("node/1");
        assertThat(marked(Nic.Mark.SECONDARY)).containsExactly("10.0.0.2");
        assertThat(fake.requests()).noneMatch(request -> request.body().contains("config.extraConfig<"));
    }

    @Test
    void aStandardNetworkIsNamedByItsDevice() {
        fake.reportNetworks(false);
        fake.set(
                vm,
                "config.hardware.device",
                "<VirtualDevice><key>4001</key><backing><deviceName>VM Network</deviceName></backing></VirtualDevice>");

        assertThat(instance().nics().get(0).network().title()).isEqualTo("VM Network");
    }

    @Test
    void staticAddressesComeFromEachFormOfMetadata() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
            out.write(ETHERNETS.getBytes(UTF_8));
        }
        for (String metadata : List.of(
                "{\"network\": " + ETHERNETS + "}",
                "network:\n  ethernets:\n    eth0.5:\n      addresses:\n      - 2001:db8::5/64\n",
                "network.encoding: b64\nnetwork: " + base64(ETHERNETS.getBytes(UTF_8)),
                "network.encoding: gzip+base64\nnetwork: " + base64(zipped.toByteArray()))) {
            setMetadata(metadata);
            assertThat(staticAddresses()).as(metadata).containsExactly("2001:db8::5");
        }
    }

    @Test
    void staticAddressesKeepTheirOrder() {
        setMetadata("network:\n  ethernets:\n    eth0:\n      addresses: [10.0.0.20/24, 10.0.0.10/24, 10.0.0.15/24]\n");

        assertThat(staticAddresses()).containsExactly("10.0.0.20", "10.0.0.10", "10.0.0.15");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "network: 5",
                "network.encoding: gz+b64\nnetwork: AAAA",
                "network.encoding: b64\nnetwork: A"
            })
    void unreadableMetadataHoldsNoNode(String metadata) {
        setMetadata(metadata);

        assertThat(staticAddresses()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "guest.toolsRunningStatus, guestToolsNotRunning, not running",
        "runtime.powerState, suspended, not powered on",
        "guest.net, '', exclude-nics"
    })
    void aSilentGuestHasNoAddresses(String property, String value, String cause) {
        fake.set(vm, property, value);

        assertThat(instance().nics()).isEmpty();
        assertThat(instance().guestReport().orElseThrow().silence().orElseThrow())
                .contains("VMware Tools", cause);
    }

    @Test
    void theInstanceTypeIsTheCcms() {
        Cloud cloud = connect();
        fake.set(vm, "summary.config.memorySizeMB", "4095");
        Map<String, String> systems = Map.of(
                "ubuntu64Guest",
                "ubuntu",
                "centos7_64Guest",
                "centos7",
                "centos64Guest",
                "centos64",
                "rhel10_64Guest",
                "rhel10",
                "oracleLinux64Guest",
                "oracleLinux",
                "oracleLinux6_64Guest",
                "oracleLinux6",
                "other3xLinux64Guest",
                "linux",
                "otherGuest64",
                "other",
                "debian12_64Guest",
                "unknown",
                "vmwarePhoton64Guest",
                "photon");
        systems.forEach((guestId, system) -> {
            fake.set(vm, "summary.config.guestId", guestId);
            assertThat(instanceOf(Clouds.find(cloud, byId(vm))).placement().instanceType())
                    .isEqualTo("vsphere-vm.cpu-4.mem-3gb.os-" + system);
        });
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a higher tag replaces a lower one | host-a     | domain-c1  | datacenter-1 | second
            the walk stops once it has both   | host-a     | domain-c1  | host-a       | first
            the host comes before the pool    | resgroup-1 | host-a     | datacenter-1 | second
            the pool comes before the folder  | group-v1   | resgroup-1 | datacenter-1 | second
            the folder comes last             | group-v1   | host-b     | datacenter-1 | first
            """)
    void zonesFollowTheCcmsWalk(String situation, String first, String second, String region, String zone) {
        fake.tags().clear();
        fake.tags().put("k8s-zone", "first", Set.of(first));
        fake.tags().put("k8s-zone", "second", Set.of(second));
        fake.tags().put("k8s-region", "west", Set.of(region));

        assertThat(instance().placement()).extracting("zone", "region").containsExactly(zone, "west");
    }

    @Test
    void aVmInAVappHasTheTagsAboveThat() {
        fake.set(vm, "parent", "");
        fake.tags().row("k8s-zone").clear();
        fake.tags().put("k8s-zone", "own", Set.of("vm-" + vm.uuid().toString().replace('-', '_')));

        assertThat(instance().placement()).extracting("zone", "region").containsExactly("own", "region-1");
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 404})
    void aTagOrCategoryThatCannotBeReadHoldsOnlyTheVmsThatHaveIt(int status) {
        fake.tags().put("backup", "daily", Set.of("host-a"));
        fake.tags().put("k8s-zone", "of-the-pool", Set.of("resgroup-1"));
        fake.fault(
                (request, reply) -> request.path().matches(".*(backup|zone-b)") ? Reply.json(status, Map.of()) : reply);
        assertThat(instance().placement()).extracting("zone", "region").containsExactly("zone-a", "region-1");

        fake.add(vm.inZone("b"));

        assertThat(instance().placement().problem().orElseThrow()).contains("name of its zone's", "global permission");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tagging/category", "k8s-zone"})
    void aUserWithoutRightsOnTagsIsToldWhereToGetThem(String refused) {
        fake.fault((request, reply) -> request.path().endsWith(refused) ? Reply.json(403, Map.of()) : reply);

        assertThat(instance().placement().problem().orElseThrow())
                .contains("global permission")
                .doesNotContain("Create");
    }

    @Test
    void troubleWithTagsLeavesTheAddressesKnown() {
        fake.add(vm.inZone("z"));
        assertThat(instance().placement().problem().orElseThrow()).contains("\"k8s-zone\" and \"k8s-region\"");

        fake.tags().row("k8s-region").clear();
        assertThat(instance().placement().problem().orElseThrow()).contains("no tag category \"k8s-region\"");

        fake.fault((request, reply) -> request.path().contains("tagging") ? Reply.json(200, Map.of()) : reply);
        assertThat(instance().placement().problem().orElseThrow()).contains("reading tags");
        assertThat(instance().nics()).hasSize(2);
    }

    private Instance instance() {
        return instanceOf(findAmong(0, byId(vm)));
    }

    private List<String> marked(Nic.Mark mark) {
        return instance().nics().stream()
                .flatMap(nic -> nic.addresses().stream())
                .filter(address -> address.mark() == mark)
                .map(address -> address.ip().toString())
                .toList();
    }

    private List<String> staticAddresses() {
        return instance().guestReport().orElseThrow().staticAddresses().stream()
                .map(String::valueOf)
                .toList();
    }

    private void setMetadata(String text) {
        fake.set(
                vm,
                "config.extraConfig[\"guestinfo.metadata\"]",
                "<value>" + base64(text.getBytes(UTF_8)) + "</value>");
        fake.set(vm, "config.extraConfig[\"guestinfo.metadata.encoding\"]", "<value>base64</value>");
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
