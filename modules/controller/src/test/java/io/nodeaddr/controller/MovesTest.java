package io.nodeaddr.controller;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeCluster;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MovesTest {
    private final Rig rig = new Rig();

    @Test
    void oneTypoCannotMoveAFleetAtOnce() {
        rig.startWith(30);

        rig.select("b");
        rig.run(ofSeconds(1));
        assertThat(rig.cluster.writes).hasSize(10);
        assertThat(rig.nodesThatAre("move_waiting")).isEqualTo(20);
        assertThat(rig.messages(EventReason.MOVE_WAITING)).hasSize(20);

        rig.run(ofMinutes(1));
        assertThat(rig.cluster.writes).hasSize(20);

        rig.run(ofMinutes(1));
        assertThat(rig.counter("nodeaddr.moves")).isEqualTo(30);
        assertThat(rig.messages(EventReason.MOVED))
                .hasSize(30)
                .anySatisfy(message -> assertThat(message)
                        .startsWith("The first InternalIP moved from 10.1.0.30 to 10.2.0.30. Restart"));
    }

    @Test
    void aRestartGrantsNoFreshBurst() {
        rig.startWith(40);
        rig.select("b");
        rig.run(ofSeconds(1));

        rig.restart();
        rig.restart();
        assertThat(rig.cluster.writes).hasSize(10);

        rig.run(ofMinutes(1));
        assertThat(rig.cluster.writes).hasSize(20);
    }

    @Test
    void anUndoIsNotPacedAfterARestartButMakingTheMoveAgainIs() {
        rig.startWith(10);
        rig.select("b");
        rig.run(ofSeconds(1));

        rig.configure("internal-network-name = a");
        rig.restart();
        assertThat(rig.nodesThatAre("settled")).isEqualTo(10);

        rig.select("b");
        rig.run(ofSeconds(1));
        assertThat(rig.nodesThatAre("move_waiting")).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"2999-01-01T00:00:00Z", "+1000000000-12-31T23:59:59Z", "-1000000000-01-01T00:00:00Z", "soon"})
    void aRecordThatANodeMadeUpCostsOneMoveAtMost(String record) {
        rig.startWith(20);
        rig.cluster.annotate("n1", NodeState.LAST_MOVE, record);

        rig.configure("internal-network-name = b");
        rig.restart();

        assertThat(rig.cluster.writes).hasSizeBetween(9, 10);
    }

    @Test
    void aFamilyAloneAsksForNoMove() {
        rig.movesPerMinute = 0;
        rig.startWith(1);
        rig.cluster.annotate("n1", NodeState.INTERNAL_IP, "0.0.0.0");

        rig.select("b");
        rig.run(ofMinutes(1));

        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
    }

    @Test
    void aLoopbackNodeIpDoesNotMakeARequestedMoveWait() {
        rig.movesPerMinute = 0;
        rig.startWith(1);
        rig.cluster.annotate("n1", NodeState.PROVIDED_NODE_IP, "127.0.0.1");

        rig.cluster.annotate("n1", NodeState.INTERNAL_NETWORK, "b");
        rig.run(ofSeconds(1));

        assertThat(rig.internalIp("n1")).isEqualTo("10.2.0.1");
    }

    @Test
    void correctingTheTypoCancelsTheMovesThatWait() {
        rig.startWith(30);
        rig.select("b");
        rig.run(ofSeconds(1));

        rig.select("a");
        rig.run(ofMinutes(5));

        assertThat(rig.cluster.writes).hasSize(10 + 10);
        assertThat(rig.nodesThatAre("settled")).isEqualTo(30);
    }

    @Test
    void zeroAllowsNoMove() {
        rig.movesPerMinute = 0;
        rig.startWith(1);

        rig.select("b");
        rig.run(ofHours(1));

        assertThat(rig.cluster.attempts).isEmpty();
        assertThat(rig.messages(EventReason.MOVE_WAITING))
                .singleElement()
                .asString()
                .contains("from 10.1.0.1 to 10.2.0.1", "--moves-per-minute=0");
    }

    @ParameterizedTest
    @CsvSource({"nodeaddr.io/internal-network, b", "nodeaddr.io/internal-ip, 10.2.0.1"})
    void anAnnotationBypassesThePace(String key, String value) {
        rig.movesPerMinute = 0;
        rig.startWith(1);

        rig.cluster.annotate("n1", key, value);
        rig.run(ofMillis(100));

        assertThat(rig.internalIp("n1")).isEqualTo("10.2.0.1");
        assertThat(rig.messages(EventReason.MOVED)).hasSize(1);
    }

    @Test
    void aRepairIsNoMoveAndNeitherIsLeavingAnAddressThatTheCloudTookAway() {
        rig.movesPerMinute = 0;
        rig.startWith(2);

        rig.cluster.overwrite("n1", "rival", "10.2.0.1");
        rig.cloud.put("n2", 22);
        rig.sweep();
        rig.run(ofMillis(100));

        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
        assertThat(rig.internalIp("n2")).isEqualTo("10.1.0.22");
        assertThat(rig.messages(EventReason.MOVED)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "REPLY_LOST"})
    void everyOtherChangeOfTheFirstInternalIpIsAnEventAndACount(FakeCluster.Fault fault) {
        rig.startWith(150);
        rig.cluster.faults = name -> name.equals("event") ? FakeCluster.Fault.NONE : fault;

        IntStream.rangeClosed(1, 150).forEach(number -> rig.cloud.put("n" + number, 256 + number));
        rig.sweep();
        rig.run(ofMinutes(1));

        assertThat(rig.messages(EventReason.CHANGED))
                .hasSize(150)
                .contains(
                        "The first InternalIP changed from 10.1.0.7 to 10.1.1.7. The cloud does not confirm the old address.");
        assertThat(rig.counter("nodeaddr.internal.ip.changes")).isEqualTo(150);
        assertThat(rig.counter("nodeaddr.moves")).isZero();
    }

    @Test
    void aRunningNodesFirstInternalIpEverIsAnEventButAJoinAndARepairAreNot() {
        rig.startWith(1);

        rig.cluster.overwrite("n1", "other", "172.16.0.1");
        rig.join(2);
        rig.cloud.put("n3", 3);
        rig.register("n3", "fake://n3", false);
        rig.cluster.edit("n3", node -> node.withAddresses(List.of()));
        rig.run(ofMinutes(1));

        assertThat(rig.nodesThatAre("settled")).isEqualTo(3);
        assertThat(rig.messages(EventReason.CHANGED))
                .containsExactly("The first InternalIP changed from none to 10.1.0.3.");
    }

    @Test
    void followingTheAdviceOfAWaitingMoveMakesItEvenIfTheKubeletDeclaredTheAddress() {
        rig.movesPerMinute = 0;
        rig.startWith(1);
        rig.cluster.annotate("n1", NodeState.PROVIDED_NODE_IP, "10.2.0.1");
        rig.run(ofSeconds(1));
        assertThat(rig.messages(EventReason.MOVE_WAITING))
                .singleElement()
                .asString()
                .endsWith("with nodeaddr.io/internal-ip=10.2.0.1; if it should stay, correct the kubelet's --node-ip.");

        rig.cluster.annotate("n1", NodeState.INTERNAL_IP, "10.2.0.1");
        rig.run(ofSeconds(1));

        assertThat(rig.internalIp("n1")).isEqualTo("10.2.0.1");
    }

    @Test
    void aMoveWhoseReplyIsLostStillGetsItsEventAndIsNoRivals() {
        rig.startWith(1);
        rig.cluster.faults = name -> name.equals("n1") ? FakeCluster.Fault.REPLY_LOST : FakeCluster.Fault.NONE;

        rig.select("b");
        rig.run(ofMinutes(1));

        assertThat(rig.messages(EventReason.MOVED)).hasSize(1);
        assertThat(rig.counter("nodeaddr.moves")).isOne();
        assertThat(rig.warnings()).isEmpty();
    }

    @Test
    void theEventOfAMoveOutlastsAnOutageOfTheApiServer() {
        rig.startWith(1);
        rig.cluster.faults = name -> name.equals("event") ? FakeCluster.Fault.UNREACHABLE : FakeCluster.Fault.NONE;
        rig.select("b");
        rig.run(ofMinutes(1));

        rig.cluster.faults = name -> FakeCluster.Fault.NONE;
        rig.run(ofMinutes(1));

        assertThat(rig.messages(EventReason.MOVED)).hasSize(1);
    }

    @Test
    void aDryRunWritesNothingNotEvenAnEventOrAnApproval() {
        rig.dryRun = true;
        rig.join(1);
        rig.register("stranger", "", true);
        rig.start();
        rig.request("csr", "n1", "10.1.0.1");
        rig.run(ofMinutes(5));

        assertThat(rig.nodesThatAre("pending")).isOne();
        assertThat(rig.nodesThatAre("held")).isOne();
        assertThat(rig.cluster.attempts).isEmpty();
        assertThat(rig.cluster.events).isEmpty();
    }
}
