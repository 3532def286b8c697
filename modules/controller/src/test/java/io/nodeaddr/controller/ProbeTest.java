package io.nodeaddr.controller;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.move.Handshake;
import io.nodeaddr.core.policy.move.MoveChecks;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeTest {
    private final Rig rig = new Rig();
    private final Set<String> open = new HashSet<>();
    private final List<String> dialled = new ArrayList<>();

    @BeforeEach
    void letMuteAddressesTimeOut() {
        rig.cluster.kubeletPort = 10250;
        rig.dialler = (address, port) -> {
            dialled.add(address + ":" + port);
            boolean isOpen = open.contains(address.toString());
            rig.loop.block(ofSeconds(isOpen ? 0 : 2));
            return Handshake.withoutCertificate(isOpen ? Handshake.Connection.OPEN : Handshake.Connection.TIMEOUT);
        };
    }

    @ParameterizedTest
    @CsvSource({
        "10.1.0.1, false, 10.1.0.1", "10.1.0.1, true, 10.1.0.1",
        "10.2.0.1, false, 10.2.0.1", "nowhere, true, 10.1.0.1",
        "10.1.0.1 10.2.0.1, false, 10.1.0.1", "10.1.0.1 10.2.0.1, true, 10.2.0.1"
    })
    void aBrokenNodeIsMendedAndAWorkingOneMovesOnceDrained(String listening, boolean cordoned, String expected) {
        open.addAll(List.of(listening.split(" ", -1)));
        rig.startWith(1);
        rig.cluster.cordon("n1", cordoned);

        rig.select("b");
        rig.run(ofMinutes(1));

        assertThat(rig.internalIp("n1")).isEqualTo(expected);
    }

    @Test
    void aBlockedMoveIsExplainedAndCountedAndIsMadeOnceTheKubeletAnswers() {
        open.add("10.1.0.1");
        rig.startWith(1);
        rig.cluster.annotate("n1", NodeState.INTERNAL_NETWORK, "b");
        rig.run(ofMinutes(5));
        assertThat(rig.nodesThatAre("move_waiting")).isOne();
        assertThat(rig.gauge("nodeaddr.moves.waiting", "check", "kubelet")).isOne();
        assertThat(rig.messages(EventReason.MOVE_BLOCKED))
                .singleElement()
                .asString()
                .contains("from 10.1.0.1 to 10.2.0.1", "does not answer on 10.2.0.1:10250", "--probe=false");

        open.add("10.2.0.1");
        rig.run(ofSeconds(35));
        assertThat(rig.internalIp("n1")).isEqualTo("10.2.0.1");
        assertThat(rig.gauge("nodeaddr.moves.waiting", "check", "kubelet")).isZero();

        dialled.clear();
        rig.run(ofMinutes(30));
        assertThat(dialled).isEmpty();
    }

    @Test
    void aNodeInServiceIsTriedSeldomAndAnewWhenItIsDrained() {
        open.addAll(List.of("10.1.0.1", "10.2.0.1", "10.1.0.2", "10.2.0.2"));
        rig.startWith(2);
        rig.select("b");
        rig.run(ofHours(1));
        assertThat(Set.copyOf(rig.messages(EventReason.MOVE_BLOCKED)))
                .hasSize(2)
                .anySatisfy(message -> assertThat(message)
                        .contains(
                                "kubectl drain n1",
                                "--skip-move-checks=in-service",
                                "nodeaddr.io/internal-ip=10.2.0.1"));
        assertThat(dialled).filteredOn("10.2.0.1:10250"::equals).hasSizeBetween(25, 40);

        open.remove("10.2.0.2");
        rig.cluster.cordon("n1", true);
        rig.cluster.cordon("n2", true);
        rig.run(ofSeconds(3));

        assertThat(rig.internalIp("n1")).isEqualTo("10.2.0.1");
        assertThat(rig.internalIp("n2")).isEqualTo("10.1.0.2");
    }

    @Test
    void aDryRunMakesTheChecks() {
        rig.startWith(1);
        open.add("10.1.0.1");
        rig.dryRun = true;
        rig.configure("internal-network-name = b");

        rig.restart();
        rig.run(ofSeconds(5));

        assertThat(rig.gauge("nodeaddr.moves.waiting", "check", "kubelet")).isOne();
        assertThat(rig.gauge("nodeaddr.moves.waiting", "check", "in-service")).isOne();
        assertThat(rig.cluster.attempts).isEmpty();
    }

    @Test
    void withoutTheProbeNothingIsDialled() {
        rig.moveChecks = new MoveChecks(false, Set.of(), false);
        rig.startWith(1);

        rig.select("b");
        rig.run(ofSeconds(1));

        assertThat(rig.internalIp("n1")).isEqualTo("10.2.0.1");
        assertThat(dialled).isEmpty();
    }

    @Test
    void aKubeletRenewsItsCertificateWhileItsMoveWaits() {
        open.addAll(List.of("10.1.0.1", "10.2.0.1"));
        rig.startWith(1);
        rig.select("b");
        rig.run(ofSeconds(1));

        RequestView renewal = rig.request("renewal", "n1", "10.1.0.1");
        rig.run(ofSeconds(5));

        assertThat(rig.cluster.approved).containsExactly(renewal);
    }

    @Test
    void aJoinARepairAndAnAddressThatTheCloudTookAwayAreNotTried() {
        rig.startWith(2);

        rig.cluster.overwrite("n1", "other", "10.2.0.1");
        rig.cloud.put("n2", 22);
        rig.sweep();
        rig.run(ofSeconds(1));

        assertThat(rig.nodesThatAre("settled")).isEqualTo(2);
        assertThat(dialled).isEmpty();
    }

    @Test
    void aFleetOfBlockedMovesIsTriedInBoundsAndDelaysNoOtherNode() {
        IntStream.rangeClosed(1, 200).forEach(number -> open.add("10.1.0." + number));
        rig.startWith(200);

        rig.select("b");
        rig.run(ofMillis(500));
        assertThat(dialled).filteredOn(it -> it.startsWith("10.2.")).hasSize(64);

        rig.join(201);
        rig.run(ofMillis(500));
        assertThat(rig.node("n201").uninitialized()).isFalse();

        rig.run(ofMinutes(1));
        open.addAll(List.of("10.1.0.201", "10.2.0.201"));
        rig.cluster.annotate("n201", NodeState.INTERNAL_NETWORK, "a");
        rig.run(ofMillis(100));
        assertThat(rig.internalIp("n201")).isEqualTo("10.1.0.201");
    }

    @Test
    void aMoveThatWaitsForItsTurnIsTriedAgain() {
        IntStream.rangeClosed(1, 10).forEach(number -> open.add("10.2.0." + number));
        rig.movesPerMinute = 1;
        rig.startWith(10);
        rig.select("b");
        rig.run(ofSeconds(20));

        IntStream.rangeClosed(1, 10).forEach(number -> open.add("10.1.0." + number));
        rig.run(ofMinutes(20));

        assertThat(rig.cluster.writes).hasSize(1);
    }

    @Test
    void aResultSaysNothingOfALaterMove() {
        open.add("10.2.0.1");
        rig.movesPerMinute = 0;
        rig.startWith(1);
        rig.select("b");
        rig.run(ofSeconds(10));
        rig.select("a");
        rig.run(ofSeconds(10));

        open.clear();
        rig.cluster.annotate("n1", NodeState.INTERNAL_NETWORK, "b");
        rig.run(ofSeconds(10));

        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
    }
}
