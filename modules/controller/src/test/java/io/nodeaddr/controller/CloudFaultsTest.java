package io.nodeaddr.controller;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.nodeaddr.controller.fake.Machines;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.kube.Event;
import io.nodeaddr.core.policy.HoldReason;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CloudFaultsTest {
    private final Rig rig = new Rig();

    @Test
    void retriesBackOffButStayWithinThirtySecondsWhileTheNodeIsTainted() {
        rig.register("n1", "", true);
        rig.start();
        rig.run(ofMinutes(20));

        assertBacksOffTo(30);
        assertThat(rig.messages(HoldReason.INSTANCE_NOT_FOUND)).isNotEmpty();

        rig.cloud.put("n1", 1);
        rig.run(ofSeconds(31));
        assertThat(rig.node("n1").uninitialized()).isFalse();
    }

    @Test
    void aRunningNodeWhoseInstanceIsGoneIsAskedAboutEveryFiveMinutes() {
        rig.startWith(1);
        rig.cloud.remove("n1");
        rig.sweep();
        rig.run(ofHours(1));

        assertBacksOffTo(300);
        assertThat(rig.cluster.attempts).isEmpty();
    }

    @Test
    void anOutageTouchesNoNodeAndIsRetriedAsOneBatch() {
        rig.startWith(300);
        rig.cloud.fails = node -> true;
        rig.sweep();
        rig.run(ofMinutes(10));

        assertBacksOffTo(30);
        assertThat(rig.cloud.calls).allSatisfy(call -> assertThat(call.names()).hasSize(300));
        assertThat(rig.cluster.attempts).isEmpty();

        rig.cloud.fails = node -> false;
        rig.run(ofSeconds(31));
        assertThat(rig.nodesThatAre("settled")).isEqualTo(300);
    }

    @Test
    void anHoursOutageOfAThousandNodesDoesNotFloodEtcdOrHideOtherEvents() {
        rig.sweepPeriod = ofMinutes(1);
        rig.startWith(1000);
        rig.cloud.fails = node -> node.hasProviderId();
        rig.run(ofHours(1));
        rig.register("stranger", "", true);
        rig.run(ofSeconds(1));

        assertThat(rig.messages(HoldReason.CLOUD_UNAVAILABLE)).hasSizeBetween(100, 100 + 60 * 20);
        assertThat(rig.messages(HoldReason.INSTANCE_NOT_FOUND)).hasSize(1);
    }

    @Test
    void aLastingFaultIsOneEventThatIsRefreshedBeforeItExpires() {
        rig.register("n1", "", true);
        rig.start();
        rig.run(ofMinutes(25));

        assertThat(rig.cluster.events).extracting(Event::count).containsExactly(1, 2, 3);
    }

    @Test
    void aLateAnswerIsDroppedEvenIfTheNodeWasIgnoredInBetween() {
        rig.startWith(1);
        sweepWithLatency(ofSeconds(30));
        rig.cloud.put("n1", 11);
        sweepWithLatency(Duration.ZERO);
        rig.cloud.latency = node -> ofSeconds(60);

        rig.cluster.ignore("n1", true);
        rig.cluster.ignore("n1", false);
        rig.run(ofMinutes(3));

        assertThat(rig.cluster.writes).hasSize(1);
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.11");
    }

    @Test
    void anAnswerForADeletedNodeIsNotUsedForItsNamesake() {
        rig.cloud.latency = node -> ofSeconds(30);
        rig.join(1);
        rig.start();

        rig.cloud.put("n1", 11);
        rig.register("n1", "", true);
        rig.run(ofMinutes(1));

        assertThat(rig.cluster.writes).hasSize(2);
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.11");
    }

    @Test
    void overlappingAnswersThatDisagreeAreSettledByAThirdQuestion() {
        rig.startWith(1);
        sweepWithLatency(ofSeconds(5));
        rig.cloud.put("n1", 11);
        sweepWithLatency(ofSeconds(10));
        rig.cloud.put("n1", 12);

        rig.run(ofSeconds(30));

        assertThat(rig.cloud.calls).hasSize(3);
        assertThat(rig.cluster.writes).hasSize(1);
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.12");
    }

    @Test
    void overlappingAnswersThatAgreeCostNothingMore() {
        rig.startWith(1);
        sweepWithLatency(ofSeconds(5));
        sweepWithLatency(ofSeconds(10));

        rig.run(ofSeconds(30));

        assertThat(rig.cloud.calls).hasSize(2);
    }

    private void sweepWithLatency(Duration latency) {
        rig.cloud.latency = node -> latency;
        rig.sweep();
        rig.run(ofSeconds(1));
    }

    /** The pause starts when the answer is in, which adds a few milliseconds. */
    private void assertBacksOffTo(int seconds) {
        List<Machines.Call> calls = rig.cloud.calls;
        List<Long> gaps = IntStream.range(1, calls.size())
                .mapToObj(i -> calls.get(i).at().minus(calls.get(i - 1).at()).toMillis())
                .toList();
        assertThat(gaps.subList(0, 5)).isSorted().first().matches(gap -> gap < 1100);
        assertThat(gaps).allMatch(gap -> gap < seconds * 1000L + 20);
        assertThat(Iterables.getLast(gaps)).isGreaterThan(seconds * 750L);
    }
}
