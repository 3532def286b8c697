package io.nodeaddr.controller;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeCluster;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.NodeChange.Mode;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressesOnlyTest {
    private final Rig rig = new Rig();

    @BeforeEach
    void standBesideTheCcm() {
        rig.mode = Mode.ADDRESSES_ONLY;
        rig.movesPerMinute = 0;
        rig.ccm.fenced = true;
    }

    @Test
    void oneWriteSetsTheAddressesAndTheLabelAndLeavesTheRestToTheCcm() {
        rig.join(1);
        rig.cluster.label("n1", "failure-domain.beta.kubernetes.io/zone", "a");
        rig.start();

        assertThat(rig.cluster.writes).hasSize(1);
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
        assertThat(rig.node("n1").labels())
                .isEqualTo(Map.of("failure-domain.beta.kubernetes.io/zone", "a", NodeState.MANAGED_LABEL, "true"));
        assertThat(rig.node("n1").uninitialized()).isTrue();
        assertThat(rig.node("n1").identity().hasProviderId()).isFalse();
        assertThat(rig.nodesThatAre("settled")).isOne();
        assertThat(rig.gauge("nodeaddr.nodes.uninitialized")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"before", "around", "after"})
    void aJoinIsNoMoveWheneverTheCcmInitialisesTheNode(String when) {
        rig.start();
        rig.cloud.latency = node -> ofSeconds(1);
        rig.join(1);
        rig.run(ofMillis(100));
        switch (when) {
            case "before" -> rig.ccm.initialise("n1");
            case "around" -> rig.ccm.untaint("n1");
            default -> {}
        }
        rig.run(ofSeconds(5));
        rig.ccm.initialise("n1");
        rig.run(ofSeconds(5));

        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
        assertThat(rig.cluster.writes).hasSize(1);
        assertThat(rig.cluster.events).extracting(event -> event.reason()).containsExactly("Synced");
        assertThat(rig.cluster.events)
                .allMatch(event -> event.message().startsWith("The new Node has InternalIP 10.1.0.1"));
        assertThat(rig.registry
                        .get("nodeaddr.node.initialization.duration")
                        .timer()
                        .count())
                .isOne();
    }

    @Test
    void whatTheCcmWroteOnANewNodeIsNotPreservedButTheKubeletsGuessIs() {
        rig.start();
        rig.selectAny();
        rig.cloud.marksNoPrimary = true;
        rig.cloud.latency = node -> ofSeconds(1);
        rig.join(1);
        rig.join(2);
        rig.cluster.overwrite("n2", "kubelet", "10.2.0.2");
        rig.ccm.initialise("n1");
        rig.ccm.untaint("n2");
        rig.cluster.overwrite("n2", "cloud-controller-manager", "10.1.0.2");
        rig.run(ofSeconds(10));

        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
        assertThat(rig.internalIp("n2")).isEqualTo("10.2.0.2");
    }

    @Test
    void aNodeIsNewOnlyUntilItsFirstWrite() {
        rig.startWith(1);
        rig.ccm.initialise("n1");

        rig.select("b");
        rig.run(ofSeconds(1));

        assertThat(rig.nodesThatAre("move_waiting")).isOne();
    }

    @Test
    void aNodeThatJoinedBeforeARestartIsRunningAndIsLabelledOnlyWithItsMove() {
        rig.join(1);
        rig.ccm.initialise("n1");
        rig.start();

        assertThat(rig.nodesThatAre("move_waiting")).isOne();
        assertThat(rig.cluster.attempts).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theStartupTaintKeepsANodeNewOverARestartAndGoesAfterTheAddresses(Mode mode) {
        rig.mode = mode;
        rig.cloud.marksNoPrimary = true;
        rig.join(1);
        rig.cluster.edit("n1", FakeCluster::withStartupTaint);
        rig.ccm.initialise("n1");
        rig.cloud.latency = node -> ofSeconds(2);
        rig.start();
        rig.selectAny();
        assertThat(rig.gauge("nodeaddr.nodes.uninitialized")).isOne();

        rig.run(ofSeconds(5));

        assertThat(rig.cluster.writes)
                .extracting(write -> write.after().state().hasStartupTaint())
                .containsExactly(true, false);
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
        assertThat(rig.messages(EventReason.SYNCED)).hasSize(1);
        assertThat(rig.gauge("nodeaddr.nodes.uninitialized")).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheDefaultModeRemovesBothTaints(Mode mode) {
        rig.mode = mode;
        rig.join(1);
        rig.cluster.edit("n1", FakeCluster::withStartupTaint);
        rig.start();

        assertThat(rig.cluster.writes).hasSize(2);
        assertThat(rig.node("n1").hasStartupTaint()).isFalse();
        assertThat(rig.node("n1").uninitialized()).isEqualTo(mode == Mode.ADDRESSES_ONLY);
        assertThat(rig.messages(EventReason.SYNCED)).hasSize(1);
    }

    @Test
    void aHeldNodeIsNotLabelledAndALabelledOneThatIsHeldStaysFenced() {
        rig.startWith(1);
        rig.select("typo");
        rig.join(2);
        rig.run(ofSeconds(1));

        rig.ccm.initialise("n1");
        rig.ccm.initialise("n2");
        rig.run(ofMinutes(1));

        assertThat(rig.cluster.attempts).isEmpty();
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
        assertThat(rig.internalIp("n2")).isEqualTo("10.2.0.2");
    }

    @Test
    void anOverwriteOfALabelledNodeNamesTheFence() {
        rig.ccm.fenced = false;
        rig.startWith(1);

        rig.ccm.initialise("n1");
        rig.run(ofSeconds(1));

        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
        assertThat(rig.messages(EventReason.OVERWRITTEN))
                .singleElement()
                .asString()
                .contains("\"cloud-controller-manager\"", "the fence is missing", "deploy/fence/fence.yaml")
                .doesNotContain("--controllers");
    }

    @Test
    void aLabelThatAdmissionStripsIsWrittenAgainWithBackOff() {
        rig.cluster.admission = (old, patched) -> FakeCluster.withLabel(patched, NodeState.MANAGED_LABEL, null);
        rig.join(1);
        rig.start();
        rig.run(ofMinutes(10));

        assertThat(rig.cluster.attempts).hasSizeBetween(8, 14);
        assertThat(rig.messages(EventReason.WRITE_UNDONE).get(0)).contains("the label nodeaddr.io/managed=true");
    }

    @Test
    void aLabelThatNeverArrivedWasNotUndone() {
        rig.startWith(1);
        Rig restarted = new Rig();
        restarted.mode = Mode.ADDRESSES_ONLY;
        restarted.cloud.put("n1", 1);
        restarted.cluster.create(FakeCluster.withLabel(rig.node("n1"), NodeState.MANAGED_LABEL, null));
        restarted.cluster.faults =
                name -> restarted.cluster.attempts.size() == 1 ? FakeCluster.Fault.UNREACHABLE : FakeCluster.Fault.NONE;
        restarted.start();
        restarted.run(ofSeconds(5));

        assertThat(restarted.cluster.writes).hasSize(1);
        assertThat(restarted.node("n1")).isEqualTo(rig.node("n1"));
        assertThat(restarted.warnings()).isEmpty();
    }

    @Test
    void aLabelThatIsLeftOverMeansNothingInTheDefaultMode() {
        rig.mode = Mode.WHOLE_NODE;
        rig.join(1);
        rig.cluster.label("n1", NodeState.MANAGED_LABEL, "true");
        rig.start();

        assertThat(rig.nodesThatAre("settled")).isOne();
        assertThat(rig.warnings()).isEmpty();
    }

    @Test
    void addressesThatAdmissionKeptFromANewNodeAreAMoveOnceItRuns() {
        rig.cluster.admission = (old, patched) -> old;
        rig.join(1);
        rig.start();

        rig.ccm.initialise("n1");
        rig.cluster.admission = (old, patched) -> patched;
        rig.run(ofMinutes(10));

        assertThat(rig.nodesThatAre("move_waiting")).isOne();
    }
}
