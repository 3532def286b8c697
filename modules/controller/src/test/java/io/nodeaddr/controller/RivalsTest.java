package io.nodeaddr.controller;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeCluster;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RivalsTest {
    private final Rig rig = new Rig();

    @ParameterizedTest
    @ValueSource(strings = {"cloud-controller-manager", "kubelet"})
    void driftIsRepairedAtOnceAndItsAuthorIsNamed(String manager) {
        rig.startWith(1);

        rig.cluster.overwrite("n1", manager, "172.16.0.1");
        rig.run(ofMillis(100));

        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
        assertThat(rig.messages(EventReason.OVERWRITTEN))
                .singleElement()
                .asString()
                .startsWith("Field manager \"" + manager + "\" overwrote")
                .contains("remove cloud-node or cloud-node-controller from", "--controllers=*,-cloud-node-controller");
        assertThat(rig.cloud.calls).isEmpty();
    }

    @Test
    void aRivalThatKeepsWritingIsNotFoughtAndIsForgivenOnceItStops() {
        rig.startWith(1);
        List<NodeAddress> decided = rig.node("n1").addresses();
        for (int i = 0; i < 600; i++) {
            rig.cluster.overwrite("n1", "rival", "10.1.0.1");
            rig.run(ofSeconds(1));
        }
        assertThat(rig.cluster.writes).hasSizeBetween(8, 12);
        assertThat(rig.nodesThatAre("overwritten")).isOne();
        assertThat(rig.warnings()).hasSize(1);

        rig.run(ofMinutes(16));
        assertThat(rig.node("n1").addresses()).isEqualTo(decided);
        for (int i = 0; i < 2; i++) {
            rig.cluster.overwrite("n1", "rival", "10.1.0.1");
            rig.run(ofSeconds(2));
            assertThat(rig.node("n1").addresses()).isEqualTo(decided);
        }
    }

    @Test
    void theKubeletsFirstWriteIsNoRivalEvenIfItLandsAfterOurs() {
        rig.cluster.faults = name -> {
            if (name.equals("n1") && rig.cluster.attempts.size() == 2) {
                rig.cluster.overwrite("n1", "kubelet", "192.168.0.1");
            }
            return FakeCluster.Fault.NONE;
        };
        rig.join(1);
        rig.cluster.overwrite("n1", "kubelet", "192.168.0.1");

        rig.start();

        assertThat(rig.cluster.writes).hasSize(3);
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
        assertThat(rig.warnings()).isEmpty();
    }

    @Test
    void ourOwnUnansweredWriteIsNoRivalEvenIfTheFactsHaveChangedSince() {
        rig.startWith(1);
        rig.cluster.nodes.relistAfter(ofSeconds(20));
        rig.cluster.faults =
                name -> rig.cluster.writes.isEmpty() ? FakeCluster.Fault.REPLY_LOST : FakeCluster.Fault.NONE;
        for (int number : List.of(11, 12)) {
            rig.cloud.put("n1", number);
            rig.sweep();
            rig.run(ofSeconds(1));
        }
        rig.run(ofMinutes(1));

        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.12");
        assertThat(rig.warnings()).isEmpty();
    }

    @Test
    void aCcmThatStillInitialisesNodesIsNamed() {
        rig.start();
        rig.cloud.latency = node -> ofSeconds(1);
        rig.join(1);
        rig.ccm.untaint("n1");
        rig.run(ofMinutes(1));

        assertThat(rig.messages(EventReason.INITIALISED_BY_ANOTHER))
                .singleElement()
                .asString()
                .startsWith("Field manager \"cloud-controller-manager\" removed the uninitialized taint")
                .contains("--controllers=*,-cloud-node-controller", "--addresses-only");
    }

    @Test
    void soIsOneThatUntaintsAHeldNodeAndLeavesNoTrace() {
        rig.join(1);
        rig.cluster.annotate("n1", NodeState.INTERNAL_NETWORK, "typo");
        rig.start();
        rig.ccm.untaint("n1");
        rig.run(ofSeconds(1));

        assertThat(rig.messages(EventReason.INITIALISED_BY_ANOTHER))
                .singleElement()
                .asString()
                .startsWith("Another writer removed");
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "REPLY_LOST"})
    void ourOwnRemovalOfTheTaintIsNotAnothersEvenIfTheWatchShowsItFirst(FakeCluster.Fault fault) {
        rig.cluster.metadataFault = fault;
        rig.cluster.latency = name -> ofSeconds(1);
        rig.join(1);
        rig.start();
        rig.run(ofMinutes(1));

        assertThat(rig.node("n1").uninitialized()).isFalse();
        assertThat(rig.warnings()).isEmpty();
    }
}
