package io.nodeaddr.controller;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeCluster;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.policy.move.Handshake;
import io.nodeaddr.core.policy.move.MoveCheck;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which moves go last, and which need not wait. */
class MoveOrderTest {
    private static final String CONTROL_PLANE = "node-role.kubernetes.io/control-plane";

    private final Rig rig = new Rig();

    @ParameterizedTest
    @ValueSource(strings = {CONTROL_PLANE, "node-role.kubernetes.io/master"})
    void afterAReloadTheControlPlaneGoesLast(String label) {
        rig.startWith(13);
        List.of("n1", "n2", "n3").forEach(name -> rig.cluster.label(name, label, ""));
        rig.run(ofSeconds(1));
        rig.cloud.latency = node -> ofMinutes(1);

        rig.select("b");
        rig.run(ofSeconds(1));
        assertThat(moved()).hasSize(10).doesNotContain("n1", "n2", "n3");
        assertThat(rig.messages(EventReason.MOVE_WAITING)).hasSize(3);

        rig.run(ofMinutes(2));
        assertThat(moved()).hasSize(13);
    }

    @Test
    void afterAStartItWaitsForTheWorkersAnswers() {
        for (int number = 1; number <= 3; number++) {
            rig.cloud.put("n" + number, number);
            rig.register("n" + number, "fake://n" + number, false);
            rig.cluster.overwrite("n" + number, "ccm", "10.2.0." + number);
        }
        rig.cluster.label("n1", CONTROL_PLANE, "");
        rig.cloud.latency = node -> ofSeconds(node.name().equals("n1") ? 0 : 20);

        rig.start();
        rig.run(ofSeconds(21));

        assertThat(moved()).hasSize(3).endsWith("n1");
    }

    @Test
    void itWaitsForAWorkersProbeButNotForAWorkerThatIsBlockedOrRefused() {
        rig.cluster.kubeletPort = 10250;
        rig.moveChecks = new MoveChecks(true, Set.of(MoveCheck.IN_SERVICE), false);
        rig.dialler = (address, port) -> {
            rig.loop.block(ofSeconds(address.toString().endsWith(".1") ? 0 : 2));
            return Handshake.withoutCertificate(
                    address.toString().equals("10.2.0.3") ? Handshake.Connection.TIMEOUT : Handshake.Connection.OPEN);
        };
        rig.startWith(4);
        rig.cluster.label("n1", CONTROL_PLANE, "");
        rig.cluster.faults = name -> name.equals("n4") ? FakeCluster.Fault.REFUSED : FakeCluster.Fault.NONE;

        rig.select("b");
        rig.run(ofSeconds(6));

        assertThat(moved()).containsExactly("n2", "n1");
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "REPLY_LOST"})
    void anUndoIsNotPacedButMakingTheMistakeAgainIs(FakeCluster.Fault fault) {
        rig.startWith(13);
        rig.cluster.faults = name -> name.equals("event") ? FakeCluster.Fault.NONE : fault;
        rig.select("b");
        rig.run(ofSeconds(1));

        rig.select("a");
        rig.run(ofSeconds(1));
        assertThat(rig.nodesThatAre("settled")).isEqualTo(13);
        assertThat(rig.messages(EventReason.MOVED)).hasSize(20);

        rig.select("b");
        rig.run(ofSeconds(1));
        assertThat(rig.nodesThatAre("move_waiting")).isEqualTo(13);
    }

    @Test
    void afterAnHourTheWayBackIsAMoveLikeAnyOther() {
        rig.startWith(13);
        rig.select("b");
        rig.run(ofMinutes(62));

        rig.select("a");
        rig.run(ofSeconds(1));

        assertThat(rig.nodesThatAre("move_waiting")).isEqualTo(3);
    }

    private List<String> moved() {
        return rig.cluster.writes.stream().map(write -> write.after().name()).toList();
    }
}
