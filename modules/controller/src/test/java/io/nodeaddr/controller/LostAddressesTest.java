package io.nodeaddr.controller;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeCluster;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A held Node, and one that is no longer served, keeps nothing that would stand in another's way. */
class LostAddressesTest {
    private final Rig rig = new Rig();

    @BeforeEach
    void selectNetworkB() {
        rig.configure("internal-network-name = b");
    }

    @ParameterizedTest
    @EnumSource
    void aHeldNodeLosesAnAddressThatAnotherNodesInstanceHasNow(NodeChange.Mode mode) {
        rig.mode = mode;
        rig.startWith(1);
        rig.ccm.untaint("n1");
        rig.cloud.putWithoutNetworkB("n1", 50);
        rig.sweep();
        rig.run(ofSeconds(5));
        assertThat(rig.internalIp("n1")).isEqualTo("10.2.0.1");

        rig.cloud.put("heir", 1);
        rig.register("heir", "", true);
        rig.run(ofSeconds(5));

        assertThat(rig.internalIp("heir")).isEqualTo("10.2.0.1");
        assertThat(rig.node("n1").ips()).isEmpty();
        assertThat(rig.messages(EventReason.CHANGED)).singleElement().asString().contains("from 10.2.0.1 to none");
        assertThat(rig.messages(EventReason.OVERWRITTEN)).isEmpty();
    }

    @Test
    void aNodeWhoseInstanceIsGoneLosesAnAddressThatAnotherNodeHasAndLists() {
        rig.startWith(1);
        rig.cloud.remove("n1");
        rig.sweep();
        rig.run(ofSeconds(5));
        assertThat(rig.internalIp("n1")).isEqualTo("10.2.0.1");

        rig.cloud.put("heir", 1);
        rig.register("heir", "", true);
        rig.run(ofSeconds(5));

        assertThat(rig.node("n1").ips()).isEmpty();
    }

    @Test
    void theCcmMayMendAHeldNodeWhoseAddressIsDeadButNotOneThatIsOnlyUnknown() {
        rig.mode = NodeChange.Mode.ADDRESSES_ONLY;
        rig.ccm.fenced = true;
        rig.startWith(2);
        List.of("n1", "n2").forEach(rig.ccm::initialise);

        rig.cloud.putWithoutNetworkB("n1", 1);
        rig.cloud.fails = node -> node.name().equals("n2");
        rig.sweep();
        rig.run(ofSeconds(5));
        List.of("n1", "n2").forEach(rig.ccm::writeAddresses);
        rig.run(ofHours(1));

        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
        assertThat(rig.node("n2").hasManagedLabel()).isTrue();
        assertThat(rig.cluster.writes).hasSize(1);
    }

    @Test
    void aRemovalThatAdmissionUndoesIsRepeatedEverMoreSlowly() {
        rig.mode = NodeChange.Mode.ADDRESSES_ONLY;
        rig.startWith(1);
        rig.ccm.untaint("n1");
        rig.cluster.admission = (old, patched) -> old;

        rig.cloud.putWithoutNetworkB("n1", 1);
        rig.sweep();
        rig.run(ofMinutes(10));

        assertThat(rig.cluster.attempts).hasSizeBetween(5, 12);
    }

    @Test
    void aNodeThatLeavesTheSelectorIsNoLongerFencedEvenIfTheFirstTryFails() {
        rig.mode = NodeChange.Mode.ADDRESSES_ONLY;
        rig.cluster.selector = node -> !node.labels().containsKey("site");
        rig.startWith(3);
        rig.cluster.faults = name -> FakeCluster.Fault.UNREACHABLE;

        rig.cluster.nodes.delete("n3");
        rig.cluster.label("n1", "site", "west");
        rig.run(ofSeconds(20));
        rig.cluster.faults = name -> FakeCluster.Fault.NONE;
        rig.run(ofSeconds(20));

        assertThat(rig.node("n1").hasManagedLabel()).isFalse();
        assertThat(rig.node("n2").hasManagedLabel()).isTrue();
        rig.cluster.attempts.clear();
        rig.run(ofHours(1));
        assertThat(rig.cluster.attempts).isEmpty();
    }

    @Test
    void aTaintedNodeWhoseNodeIpTheCcmWillRefuseIsToldTheWayRound() {
        rig.mode = NodeChange.Mode.ADDRESSES_ONLY;
        rig.configure("declared-cidr = 100.64.0.0/10");
        rig.join(1);
        rig.cluster.annotate("n1", NodeState.PROVIDED_NODE_IP, "100.64.0.7");
        rig.join(2);
        rig.cluster.annotate("n2", NodeState.PROVIDED_NODE_IP, "10.2.0.2");

        rig.start();

        assertThat(rig.messages(EventReason.NODE_IP_UNKNOWN_TO_CCM))
                .singleElement()
                .asString()
                .contains("nodeaddr.io/internal-ip=100.64.0.7");
    }
}
