package io.nodeaddr.cloudstack;

import static io.nodeaddr.testkit.Clouds.describe;
import static io.nodeaddr.testkit.Clouds.instanceOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.config.Networking;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.AddressPolicy;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.NodeIndex;
import io.nodeaddr.testkit.Clouds;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FactsTest extends AgainstFakeCloudStack {
    @Test
    void labelsAreUpstreamsAndTheHypervisorIsNoName() {
        Machine machine = fake.add(Machine.worker(0).inZone("b"));

        Instance instance = instanceOf(find(byId(machine)));

        assertThat(instance.placement())
                .isEqualTo(new Instance.Placement("MediumInstancev21", "zone-b", "zone-b", Map.of()));
        assertThat(instance.names()).isEqualTo(new Instance.Names(List.of(), List.of("worker-0")));
        assertThat(instance.nicsAreIndexed()).isTrue();
        assertThat(instance.nics()).allMatch(nic -> nic.network().isCalled("cluster-vpc"));
        assertThat(instanceOf(Clouds.find(connect("region = europe"), byId(machine)))
                        .placement()
                        .region())
                .isEqualTo("europe");
    }

    @Test
    void onlyTheNatThatTheVmShowsIsListed() {
        Machine machine = fake.add(Machine.named(
                "web",
                Port.on("trunk"),
                Port.on("k8s", "10.0.0.70", "10.0.0.17", "2001:db8::7", "2001:db8::1")
                        .withPublic("10.0.0.17", "203.0.113.17")
                        .withPublic("10.0.0.70", "203.0.113.70")));

        assertThat(instanceOf(find(byId(machine))).nics().stream()
                        .flatMap(nic -> nic.addresses().stream())
                        .map(FactsTest::inWords))
                .containsExactlyInAnyOrder(
                        "10.0.0.70 PRIMARY [203.0.113.70 false]",
                        "10.0.0.17 SECONDARY [203.0.113.17 true]",
                        "2001:db8::7 PRIMARY []",
                        "2001:db8::1 SECONDARY []");
    }

    @Test
    void natsAreNotListedForAVmWithNoneOrWithOneAddress() {
        Machine single = fake.add(
                Machine.named("web", Port.on("k8s", "10.0.0.5", "2001:db8::5").withPublic("203.0.113.5")));

        assertThat(describe(instanceOf(find(byId(single))))).containsExactly("10.0.0.5 via 203.0.113.5 2001:db8::5");
        assertThat(find(byId(fake.add(Machine.worker(0))))).isInstanceOf(Lookup.Found.class);
        assertThat(commands()).containsOnly("listVirtualMachines");
    }

    @Test
    void aVmWhoseFactsDoNotAddUpIsUnknownAndHoldsNoOther() {
        List<Machine> fleet = fleet(20);
        fake.edit(fleet.get(0), vm -> vm.put("publicip", "203.0.113.9"));
        fake.edit(fleet.get(1), vm -> vm.put("nic", List.of(Map.of("id", "1", "ipaddress", "10.0.0"))));

        var answers = Clouds.find(connect(""), fleet.stream().map(this::byId).toList());

        assertThat(answers.remove(byId(fleet.get(0))).toString()).contains("Unknown", "203.0.113.9");
        assertThat(answers.remove(byId(fleet.get(1))).toString()).contains("Unknown", "\"10.0.0\"");
        assertThat(answers.values()).hasOnlyElementsOfType(Lookup.Found.class);
    }

    @Test
    void withoutDeviceIdsTheFirstNicOfTheReplyComesFirst() {
        Machine machine = fake.add(Machine.worker(0));
        fake.edit(
                machine,
                vm -> vm.put(
                        "nic",
                        List.of(
                                Map.of("id", "1", "ipaddress", "10.1.0.5", "isdefault", false),
                                Map.of("id", "2", "ipaddress", "10.9.0.5", "isdefault", true))));

        Instance instance = instanceOf(find(byId(machine)));

        assertThat(describe(instance)).containsExactly("10.1.0.5", "10.9.0.5");
        assertThat(internalIp(instance, List.of())).isEqualTo("10.1.0.5");
        // The order is not promised, so it moves no running Node.
        assertThat(internalIp(instance, List.of(NodeAddress.of(AddressType.INTERNAL_IP, "10.9.0.5"))))
                .isEqualTo("10.9.0.5");
    }

    private static String internalIp(Instance instance, List<NodeAddress> present) {
        NodeState node = new NodeState(
                new NodeIdentity("worker-0", instance.providerId(), ""),
                present,
                Map.of(),
                Map.of(),
                present.isEmpty(),
                false);
        Decision decision = new AddressPolicy(Networking.read(ConfFile.empty(), Optional.empty()))
                .decide(node, new Lookup.Found(instance, Lookup.Match.PROVIDER_ID), new NodeIndex());
        return ((Decision.Publish) decision).addresses().get(0).address();
    }

    private static String inWords(Nic.Address address) {
        return "%s %s %s"
                .formatted(
                        address.ip(),
                        address.mark(),
                        address.publicAddresses().stream()
                                .map(nat -> nat.ip() + " " + nat.listed())
                                .toList());
    }
}
