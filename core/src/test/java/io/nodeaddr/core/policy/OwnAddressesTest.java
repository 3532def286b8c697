package io.nodeaddr.core.policy;

import static io.nodeaddr.core.Situations.decide;
import static io.nodeaddr.core.Situations.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.core.Situations;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Lookup;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Addresses that the operator declares: a VPN's, a failover address, and the InternalIP of an all-public Node. */
class OwnAddressesTest {
    private static final String RANGES = "declared-cidr=100.64.0.0/10,198.51.100.0/24";

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            a VPN's address | | a=10.0.0.7>203.0.113.7 | kubelet=100.64.0.7 | in=100.64.0.7 ex=203.0.113.7
            inside a routed range | | a=10.0.0.7,0.0.0.0/0 | ip=100.64.0.7 | in=100.64.0.7
            beside a public NIC | public-network-name=x | x=203.0.113.7 | kubelet=100.64.0.7 | in=100.64.0.7 ex=203.0.113.7
            outside the ranges | | a=10.0.0.7 | kubelet=100.128.0.7 | DeclarationNotConfirmed
            excluded | exclude-cidr=100.64.0.7/32 | a=10.0.0.7 | kubelet=100.64.0.7 | DeclarationInvalid
            never without a declaration | | a=10.0.0.7 | running in=100.64.0.7 ex=198.51.100.1 | in=10.0.0.7
            failover addresses go first | | a=10.0.0.7>203.0.113.7 | external=198.51.100.2,198.51.100.1, | in=10.0.0.7 ex=198.51.100.2 ex=198.51.100.1 ex=203.0.113.7
            listed twice | | a=10.0.0.7 | external=198.51.100.2,198.51.100.2 | in=10.0.0.7 ex=198.51.100.2
            a routed one | | a=10.0.0.7,192.0.2.1/32 | external=192.0.2.1 | in=10.0.0.7 ex=192.0.2.1
            that of another ENI | | marked a=10.1.0.5>203.0.113.1 b=10.2.0.5>>203.0.113.2 | external=203.0.113.2 | in=10.1.0.5 ex=203.0.113.2 ex=203.0.113.1
            that of the first NIC | | marked a=192.0.2.8,192.0.2.9 b=10.0.0.8 | external=192.0.2.8 | in=10.0.0.8 ex=192.0.2.8
            a second one on the NIC | | a=10.0.0.8>203.0.113.8,10.0.0.2 | external=10.0.0.2 | in=10.0.0.8 ex=10.0.0.2 ex=203.0.113.8
            the only address | | a=10.0.0.8 | external=10.0.0.8 | DeclarationInvalid
            a pod's is no substitute | | marked a=10.0.0.8,10.0.0.9 | external=10.0.0.8 | DeclarationInvalid
            both types at once | | a=10.0.0.8 | ip=100.64.0.7 external=100.64.0.7 | DeclarationInvalid
            an unknown ExternalIP | | a=10.0.0.8 | external=192.0.2.99 | DeclarationNotConfirmed
            loopback | | a=10.0.0.8 | external=127.0.0.1 | DeclarationInvalid
            junk | | a=10.0.0.8 | external=198.51.100.1,eth1 | DeclarationInvalid
            all public, by address | public-network-name=x | x=203.0.113.7 | ip=203.0.113.7 | in=203.0.113.7
            all public, by network | public-network-name=x & public-network-name=y | x=203.0.113.7 y=192.0.2.7 | network=y | in=192.0.2.7 ex=203.0.113.7
            all public, by range | public-network-name=x | x=203.0.113.7 a:pod=10.0.0.7 | network=203.0.113.0/24 | in=203.0.113.7
            all public, and a typo | public-network-name=x | x=203.0.113.7 | network=z | NoMatchingNetwork
            all public, and --node-ip | public-network-name=x | x=203.0.113.7 | kubelet=203.0.113.7 | ex=203.0.113.7
            not all public | public-network-name=x | x=203.0.113.7 a=10.0.0.7 | ip=203.0.113.7 | in=10.0.0.7 ex=203.0.113.7
            """)
    void followsWhatIsDeclared(String situation, String settings, String nics, String node, String expected) {
        assertThat(outcome(decide(RANGES + "&" + (settings == null ? "" : settings), nics, node)))
                .as(situation)
                .isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            the other has it | ip=100.64.0.7 | a=10.0.0.2 | running in=100.64.0.7 | true
            as an ExternalIP | ip=100.64.0.7 | a=10.0.0.2 | running ex=100.64.0.7 | true
            both only declare it | ip=100.64.0.7 | a=10.0.0.2 | external=100.64.0.7 | true
            its instance has it | running in=100.64.0.7 ip=100.64.0.7 | a=100.64.0.7 | | true
            as a floating IP | external=198.51.100.7 | a=10.0.0.2>198.51.100.7 | | true
            a latecomer declares it | running in=100.64.0.7 ip=100.64.0.7 | a=10.0.0.2 | ip=100.64.0.7 | false
            a joining kubelet wrote it | running in=100.64.0.7 ip=100.64.0.7 | a=10.0.0.2 | in=100.64.0.7 kubelet=100.64.0.7 | false
            """)
    void anotherNodeCanContestIt(String situation, String node, String othersNics, String other, boolean held) {
        NodeIndex index = new NodeIndex();
        index.observe(Situations.node("other", other));
        index.record("other", Situations.found(instance("other", othersNics)));

        Decision decision = Situations.policy(RANGES)
                .decide(Situations.node(node), Situations.found(instance("own", "a=10.0.0.1")), index);

        assertThat(decision instanceof Decision.Hold hold && hold.message().contains("Node other"))
                .as(situation)
                .isEqualTo(held);
        assertThat(decision instanceof Decision.Publish).as(situation).isEqualTo(!held);
    }

    @Test
    void aNeighbourWithoutAnAnswerHoldsOnlyANodeThatLacksTheAddress() {
        NodeIndex index = new NodeIndex();
        index.expect("other");
        Lookup found = Situations.found(instance("own", "a=10.0.0.1"));
        AddressPolicy policy = Situations.policy(RANGES);

        assertThat(outcome(policy.decide(Situations.node("ip=100.64.0.7"), found, index)))
                .isEqualTo("CloudUnavailable");
        assertThat(outcome(policy.decide(Situations.node("running in=100.64.0.7 ip=100.64.0.7"), found, index)))
                .isEqualTo("in=100.64.0.7");
    }

    @Test
    void theVerdictCitesTheRangeAndTheAnnotation() {
        assertThat(decide(RANGES, "a=10.0.0.7", "external=198.51.100.1").verdicts())
                .filteredOn(verdict -> verdict.source() == Verdict.Source.DECLARED)
                .singleElement()
                .extracting(verdict -> verdict.reason().toString())
                .asString()
                .contains("198.51.100.0/24", "cloud.conf:2", NodeState.EXTERNAL_IP);
    }

    /** Each round decides for all Nodes on the same facts, and some of the writes land, as in a controller. */
    @Property(seed = "20261226", tries = 500)
    void noAddressIsEverOnTwoNodesAndNoneIsUnconfirmedOutsideTheRanges(@ForAll Random random) {
        List<String> pool = List.of("100.64.0.1", "100.64.0.2", "198.51.100.1", "192.0.2.1", "10.0.0.1", "10.0.0.2");
        AddressPolicy policy = Situations.policy(RANGES + ",10.0.0.0/24");
        NodeIndex index = new NodeIndex();
        Map<String, NodeState> nodes = new TreeMap<>();
        Map<String, Lookup> lookups = new TreeMap<>();
        for (String name : List.of("1", "2", "3")) {
            nodes.put(name, Situations.node(name, ""));
            lookups.put(name, Situations.found(instance(name, "a=10.0.0." + name)));
            index.record(name, lookups.get(name));
        }
        for (int round = 0; round < 12; round++) {
            String edited = String.valueOf(1 + random.nextInt(3));
            String declaration = List.of("ip=", "kubelet=", "external=").get(random.nextInt(3))
                    + pool.get(random.nextInt(pool.size()));
            NodeState former = nodes.get(edited);
            nodes.put(
                    edited,
                    with(
                            former,
                            former.addresses(),
                            Situations.node(declaration).annotations(),
                            former.uninitialized()));
            nodes.values().forEach(index::observe);

            nodes.replaceAll(
                    (name, node) -> policy.decide(node, lookups.get(name), index) instanceof Decision.Publish publish
                                    && random.nextBoolean()
                            ? with(node, publish.addresses(), node.annotations(), false)
                            : node);

            assertThat(nodes.values())
                    .flatMap(NodeState::addresses)
                    .extracting(NodeAddress::address)
                    .doesNotHaveDuplicates()
                    .doesNotContain("192.0.2.1");
        }
    }

    private static NodeState with(
            NodeState node, List<NodeAddress> addresses, Map<String, String> annotations, boolean tainted) {
        return new NodeState(node.identity(), addresses, node.labels(), annotations, tainted, false);
    }

    private static Instance instance(String id, String nics) {
        return Situations.instance(id, Situations.instance(nics).nics(), false, List.of());
    }
}
