package io.nodeaddr.controller;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeCluster;
import io.nodeaddr.controller.fake.Machines;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.node.EventReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JoiningTest {
    private final Rig rig = new Rig();

    @Test
    void aNewNodeCostsOneLookupAndTwoWritesWithTheAddressesFirst() {
        rig.startWith(1);

        rig.join(2);
        rig.run(ofMillis(100));

        assertThat(rig.cluster.writes)
                .extracting(write -> write.after().state().uninitialized())
                .containsExactly(true, false);
        assertThat(rig.cluster.attempts).hasSize(2);
        assertThat(rig.internalIp("n2")).isEqualTo("10.1.0.2");
        assertThat(rig.node("n2").identity().providerId()).isEqualTo("fake://n2");
        assertThat(rig.cloud.calls).extracting(Machines.Call::names).containsExactly(List.of("n2"));
        assertThat(rig.messages(EventReason.SYNCED)).singleElement().asString().contains("10.1.0.2");
    }

    @Test
    void nodesThatJoinTogetherAreLookedUpTogether() {
        rig.startWith(1);

        IntStream.rangeClosed(2, 200).forEach(rig::join);
        rig.run(ofSeconds(2));

        assertThat(rig.nodesThatAre("settled")).isEqualTo(200);
        assertThat(rig.cloud.calls).hasSize(2);
    }

    @Test
    void aJoiningNodeDoesNotWaitBehindASweep() {
        rig.startWith(50);
        rig.cloud.latency = node -> node.hasProviderId() ? ofSeconds(40) : Duration.ZERO;
        rig.sweep();
        rig.run(ofSeconds(1));

        assertJoinsWithin(ofMillis(100));
    }

    @Test
    void aJoiningNodeDoesNotWaitBehindASweepsWrites() {
        renumberAThousandNodes();
        rig.run(ofSeconds(1));

        assertJoinsWithin(ofSeconds(1));
        assertThat(rig.gauge("nodeaddr.queue.depth", "queue", "write")).isGreaterThan(500);
    }

    @Test
    void aJoiningNodeDoesNotWaitBehindWritesThatAreRetriedAfterAnOutage() {
        renumberAThousandNodes();
        rig.cluster.faults = name -> FakeCluster.Fault.UNREACHABLE;
        rig.cluster.latency = name -> Duration.ZERO;
        rig.run(ofSeconds(10));
        rig.cluster.faults = name -> FakeCluster.Fault.NONE;
        rig.cluster.latency = name -> ofMillis(200);
        rig.run(ofSeconds(6));

        assertJoinsWithin(ofSeconds(1));
        assertThat(rig.gauge("nodeaddr.queue.depth", "queue", "write")).isGreaterThan(500);
    }

    @Test
    void aHangingOrBrokenNodeDelaysNoOther() {
        rig.cloud.latency = node -> node.name().equals("n1") ? ofMinutes(5) : Duration.ZERO;
        rig.cloud.fails = node -> node.name().equals("n2");
        rig.cluster.faults = name -> name.equals("n3") ? FakeCluster.Fault.REFUSED : FakeCluster.Fault.NONE;
        rig.cluster.latency = name -> name.equals("n4") ? ofMinutes(5) : Duration.ZERO;
        IntStream.rangeClosed(1, 20).forEach(rig::join);

        rig.start();

        assertThat(rig.nodesThatAre("settled")).isEqualTo(16);
        assertThat(rig.messages(EventReason.WRITE_REFUSED)).hasSize(1);
        assertJoinsWithin(ofMillis(100));
    }

    @Test
    void sweepsGoRoundANodeThatHangs() {
        rig.sweepPeriod = ofMinutes(1);
        rig.startWith(2);
        rig.cloud.latency = node -> node.name().equals("n1") ? ofHours(1) : Duration.ZERO;
        rig.run(ofMinutes(1));

        rig.cloud.put("n2", 22);
        rig.run(ofMinutes(1));

        assertThat(rig.internalIp("n2")).isEqualTo("10.1.0.22");
        assertThat(rig.cloud.calls)
                .extracting(Machines.Call::names)
                .containsExactly(List.of("n1", "n2"), List.of("n2"));
    }

    @Test
    void aLookupByNameThatFailsWhileTheProviderIdIsWrittenIsMadeAgain() {
        rig.cluster.latency = name -> ofSeconds(2);
        rig.join(1);
        rig.start();
        rig.cluster.nodes.relistAfter(ofSeconds(5));
        rig.run(ofSeconds(2));
        rig.cloud.fails = node -> !node.hasProviderId();

        rig.sweep();
        rig.run(ofSeconds(30));

        assertThat(rig.nodesThatAre("settled")).isOne();
    }

    @Test
    void aLabelThatTellsTheCloudWhereToLookLeadsToANewLookup() {
        rig.cloud.fails = node -> !node.labels().containsKey("fake.test/group");
        rig.start();
        rig.join(1);
        rig.run(ofMinutes(10));
        assertThat(rig.node("n1").uninitialized()).isTrue();

        rig.cluster.label("n1", "fake.test/group", "other");
        rig.run(ofSeconds(1));

        assertThat(rig.node("n1").uninitialized()).isFalse();
    }

    @Test
    void aNodeIsLeftAloneWhileItHasTheCloudsOwnLabelForThat() {
        rig.join(1);
        rig.cluster.label("n1", "fake.test/managed", "False");
        rig.start();
        rig.run(ofMinutes(1));
        assertThat(rig.cloud.calls).isEmpty();
        assertThat(rig.cluster.attempts).isEmpty();
        assertThat(rig.warnings()).isEmpty();

        rig.cluster.label("n1", "fake.test/managed", "true");
        rig.run(ofSeconds(1));

        assertThat(rig.node("n1").uninitialized()).isFalse();
    }

    @Test
    void heartbeatsCauseNoDecisionAndNoCall() {
        List<String> scopeChecks = new ArrayList<>();
        rig.ownsProviderId = scopeChecks::add;
        rig.startWith(3);
        scopeChecks.clear();

        for (int i = 0; i < 100; i++) {
            rig.cluster.heartbeat("n1");
            rig.run(ofSeconds(10));
        }

        assertThat(scopeChecks).isEmpty();
        assertThat(rig.cloud.calls).isEmpty();
        assertThat(rig.cluster.attempts).isEmpty();
    }

    @Test
    void aConflictIsDecidedAgainAtOnceFromTheFactsAtHand() {
        rig.startWith(1);
        rig.cluster.faults = name -> {
            if (rig.cluster.attempts.size() == 1) {
                rig.cluster.heartbeat(name);
            }
            return FakeCluster.Fault.NONE;
        };

        assertJoinsWithin(ofMillis(100));
        assertThat(rig.cluster.attempts).hasSize(3);
        assertThat(rig.cloud.calls).hasSize(1);
    }

    @Test
    void aTaintedNodeOfAnotherProviderIsCountedUntilItIsLabelledAsIgnored() {
        rig.register("edge", "k3s://edge", true);
        rig.register("running", "k3s://running", false);
        rig.start();
        assertThat(rig.gauge("nodeaddr.nodes.foreign.uninitialized")).isOne();

        rig.cluster.ignore("edge", true);
        rig.run(ofSeconds(1));

        assertThat(rig.gauge("nodeaddr.nodes.foreign.uninitialized")).isZero();
        assertThat(rig.cluster.attempts).isEmpty();
        assertThat(rig.cluster.events).isEmpty();
    }

    private void renumberAThousandNodes() {
        rig.startWith(1000);
        IntStream.rangeClosed(1, 1000).forEach(number -> rig.cloud.put("n" + number, 2000 + number));
        rig.cluster.latency = name -> ofMillis(200);
        rig.sweep();
    }

    private void assertJoinsWithin(Duration time) {
        rig.join(5000);
        rig.run(time);
        assertThat(rig.node("n5000").uninitialized()).as("the taint").isFalse();
    }
}
