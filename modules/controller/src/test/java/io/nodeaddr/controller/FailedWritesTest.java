package io.nodeaddr.controller;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeCluster.Fault;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.node.EventReason;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FailedWritesTest {
    private final Rig rig = new Rig();

    @ParameterizedTest
    @CsvSource({"REFUSED, 0", "UNREACHABLE, 0", "UNREACHABLE, 5"})
    void labelsThatCannotBeWrittenHoldBackNeitherARepairNorAMove(Fault fault, int retryAfter) {
        rig.startWith(1);
        rig.cluster.metadataFault = fault;
        rig.cluster.retryAfter = ofSeconds(retryAfter);
        rig.cluster.label("n1", "topology.kubernetes.io/zone", null);
        rig.run(ofMinutes(5));

        rig.cluster.overwrite("n1", "other", "172.16.0.1");
        rig.run(ofSeconds(retryAfter).plusMillis(100));
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");

        rig.select("b");
        rig.run(ofSeconds(retryAfter).plusMillis(100));
        assertThat(rig.internalIp("n1")).isEqualTo("10.2.0.1");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 20, 300})
    void slowRefusalsForOnePoolDelayNoHealthyJoin(int secondsAfterThePool) {
        rig.start();
        rig.cluster.faults = name -> name.matches("n1\\d\\d") ? Fault.REFUSED : Fault.NONE;
        rig.cluster.latency = name -> name.matches("n1\\d\\d") ? ofSeconds(9) : Duration.ZERO;
        IntStream.range(100, 200).forEach(rig::join);
        rig.run(ofSeconds(secondsAfterThePool));

        rig.join(1);
        rig.run(ofMillis(1500));

        assertThat(rig.node("n1").uninitialized()).isFalse();
    }

    @Test
    void aPatchWaitsAsLongAsTheApiServerAsksWhateverHappensToItsNode() {
        throttle("n1");
        rig.join(1);
        rig.start();
        for (int i = 0; i < 18; i++) {
            rig.cluster.label("n1", "second", "s" + i);
            rig.sweep();
            rig.run(ofSeconds(1));
        }
        assertThat(rig.cluster.attempts).hasSize(1);

        rig.run(ofSeconds(2));

        assertThat(rig.cluster.attempts).hasSize(2);
    }

    @Test
    void soDoesAnApproval() {
        rig.startWith(1);
        throttle("csr");
        rig.request("csr", "n1", "10.1.0.1");
        for (int i = 0; i < 19; i++) {
            rig.run(ofSeconds(1));
            rig.sweep();
        }
        assertThat(rig.cluster.attempts).hasSize(1);

        rig.run(ofSeconds(12));

        assertThat(rig.cluster.attempts).hasSize(2);
    }

    @Test
    void soDoAllEvents() {
        rig.startWith(3);
        throttle("event");
        rig.select("b");
        rig.run(ofSeconds(1));
        rig.cluster.faults = name -> Fault.NONE;
        rig.run(ofSeconds(18));
        assertThat(rig.cluster.events).isEmpty();

        rig.run(ofSeconds(2));

        assertThat(rig.messages(EventReason.MOVED)).hasSize(3);
    }

    private void throttle(String object) {
        rig.cluster.faults = name -> name.equals(object) ? Fault.UNREACHABLE : Fault.NONE;
        rig.cluster.retryAfter = ofSeconds(20);
    }
}
