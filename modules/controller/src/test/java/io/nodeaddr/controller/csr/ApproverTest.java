package io.nodeaddr.controller.csr;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeCluster;
import io.nodeaddr.controller.fake.Machines;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.cert.ServingCertPolicy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApproverTest {
    private final Rig rig = new Rig();

    @Test
    void anHonestRequestIsApprovedAfterOneFreshLookup() {
        rig.startWith(2);

        RequestView request = rig.request("csr", "n1", "10.1.0.1");
        rig.run(ofMillis(100));

        assertThat(rig.cluster.approved).containsExactly(request);
        assertThat(rig.cloud.calls).extracting(Machines.Call::names).containsExactly(List.of("n1"));
        assertThat(rig.gauge("nodeaddr.serving.certs.pending")).isZero();
    }

    @Test
    void factsFromBeforeTheRequestCountForNothingEvenIfTheyArriveAfterIt() {
        rig.startWith(1);
        rig.cloud.latency = node -> ofSeconds(5);
        rig.sweep();
        rig.run(ofSeconds(1));

        rig.cloud.put("n1", 11);
        rig.request("csr", "n1", "10.1.0.1");
        rig.run(ofMinutes(1));

        assertThat(rig.cluster.approved).isEmpty();
        assertThat(rig.messages(EventReason.NOT_APPROVED))
                .singleElement()
                .asString()
                .contains("IP SAN 10.1.0.1");
    }

    @Test
    void factsThatASweepRepeatsApproveNothing() {
        rig.sweepPeriod = ofMinutes(1);
        rig.startWith(2);
        rig.cloud.repeatedInSweeps.put("n1", rig.cloud.lookUp(rig.node("n1").identity()));
        rig.cloud.put("n1", 11);
        rig.run(ofMinutes(1));
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");

        rig.request("csr", "n1", "10.1.0.1");
        rig.run(ofMinutes(5));

        assertThat(rig.cluster.approved).isEmpty();
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.11");
    }

    @Test
    void aRequestIsLookedAtAgainWhenTheFactsChange() {
        rig.sweepPeriod = ofMinutes(1);
        rig.startWith(1);
        rig.request("csr", "n1", "10.1.0.11");
        rig.run(ofMinutes(5));
        assertThat(rig.cluster.approved).isEmpty();

        rig.cloud.put("n1", 11);
        rig.run(ofMinutes(1));

        assertThat(rig.cluster.approved).hasSize(1);
    }

    @Test
    void aRequestThatComesBeforeItsNodeWaitsForIt() {
        rig.start();
        rig.request("csr", "n1", "10.1.0.1");
        rig.run(ofMinutes(1));
        assertThat(rig.messages(EventReason.NOT_APPROVED)).containsExactly(ServingCertPolicy.noSuchNode("n1"));
        assertThat(rig.cloud.calls).isEmpty();

        rig.join(1);
        rig.run(ofSeconds(1));

        assertThat(rig.cluster.approved).hasSize(1);
    }

    @Test
    void requestsOfManyNodesShareTheirLookups() {
        rig.startWith(200);

        requestForEachOf(200);
        rig.run(ofSeconds(1));

        assertThat(rig.cluster.approved).hasSize(200);
        assertThat(rig.cloud.calls).hasSize(2);
    }

    @Test
    void aRequestThatIsSwappedAfterTheCheckIsNotApproved() {
        rig.startWith(2);
        rig.cluster.faults = name -> {
            if (name.equals("csr")) {
                rig.request("csr", "n1", "10.1.0.2");
            }
            return FakeCluster.Fault.NONE;
        };

        rig.request("csr", "n1", "10.1.0.1");
        rig.run(ofMinutes(5));

        assertThat(rig.cluster.attempts).containsExactly("csr");
        assertThat(rig.cluster.approved).isEmpty();
        assertThat(rig.messages(EventReason.NOT_APPROVED))
                .singleElement()
                .asString()
                .contains("IP SAN 10.1.0.2");
    }

    @Test
    void anApprovalThatFailsIsTriedAgain() {
        rig.startWith(1);
        rig.cluster.faults =
                name -> rig.cluster.attempts.size() == 1 ? FakeCluster.Fault.UNREACHABLE : FakeCluster.Fault.NONE;

        rig.request("csr", "n1", "10.1.0.1");
        rig.run(ofSeconds(31));

        assertThat(rig.cluster.attempts).hasSize(2);
        assertThat(rig.cluster.approved).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.1.0.1", "10.1.0.2"})
    void aFloodOfRequestsIsNoFloodOfCloudCalls(String ip) {
        rig.startWith(2);

        flood(ip);

        assertThat(rig.cloud.calls).hasSizeBetween(2, 2 + 60 / 5);
    }

    @Test
    void aFloodFromANodeWhoseLookupsHangDoesNotHoldUpAJoiningNode() {
        rig.startWith(1);
        rig.cloud.latency = node -> node.name().equals("n1") ? ofMinutes(5) : Duration.ZERO;
        flood("10.1.0.1");

        rig.join(2);
        rig.run(ofMillis(400));

        assertThat(rig.node("n2").uninitialized()).isFalse();
    }

    @Test
    void aFlawedRequestGetsAWarningAndCostsNoCloudCall() {
        rig.startWith(1);

        flawedRequestOf("n1");
        rig.run(ofMinutes(1));

        assertThat(rig.messages(EventReason.NOT_APPROVED)).containsExactly("It is flawed.");
        assertThat(rig.cloud.calls).isEmpty();
    }

    @Test
    void theRequestsOfAnIgnoredNodeAreLeftAlone() {
        rig.startWith(1);
        rig.cluster.ignore("n1", true);
        rig.run(ofSeconds(1));

        rig.request("csr", "n1", "10.1.0.1");
        flawedRequestOf("n1");
        rig.sweep();
        rig.run(ofMinutes(5));

        assertThat(rig.cluster.attempts).isEmpty();
        assertThat(rig.cluster.events).isEmpty();
        assertThat(rig.cloud.calls).isEmpty();
    }

    @Test
    void anApprovalThatWaitsForItsTurnIsTakenBackWhenItsNodeIsDeletedOrIgnored() {
        rig.startWith(20);
        rig.cluster.latency = name -> ofSeconds(5);
        requestForEachOf(20);
        rig.run(ofSeconds(1));

        rig.cluster.nodes.delete("n19");
        rig.cluster.ignore("n20", true);
        rig.run(ofMinutes(1));

        assertThat(rig.cluster.requests.all()).extracting(RequestView::name).containsExactly("csr-19", "csr-20");
    }

    private void requestForEachOf(int nodes) {
        IntStream.rangeClosed(1, nodes)
                .forEach(number -> rig.request("csr-" + number, "n" + number, "10.1.0." + number));
    }

    /** Ten requests a second for a minute. */
    private void flood(String ip) {
        for (int i = 0; i < 600; i++) {
            rig.request("csr-" + i, "n1", ip);
            rig.run(ofMillis(100));
        }
    }

    private void flawedRequestOf(String node) {
        rig.cluster.requests.put(
                "flawed",
                new RequestView("flawed", "uid", "system:node:" + node, List.of("It is flawed."), Optional.empty()));
    }
}
