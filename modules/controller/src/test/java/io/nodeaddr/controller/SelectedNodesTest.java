package io.nodeaddr.controller;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.model.NodeState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SelectedNodesTest {
    private final Rig rig = new Rig();

    @BeforeEach
    void selectOneSite() {
        rig.cluster.selector = node -> "east".equals(node.labels().get("site"));
        rig.join(1);
        rig.start();
    }

    @Test
    void anotherSitesNodeAndRequestsAreLeftAloneUntilItIsSelected() {
        rig.request("sound", "n1", "10.1.0.1");
        rig.cluster.requests.put(
                "flawed",
                new RequestView(
                        "flawed", "uid", "system:node:n1", List.of("It is no PEM."), Optional.empty(), Instant.MAX));
        rig.run(ofMinutes(1));
        assertThat(List.of(rig.cluster.attempts, rig.cluster.events, rig.cloud.calls))
                .allMatch(List::isEmpty);
        assertThat(rig.gauge("nodeaddr.serving.certs.pending")).isZero();

        rig.cluster.label("n1", "site", "east");
        rig.run(ofSeconds(1));

        assertThat(rig.cluster.approved).extracting(RequestView::name).containsExactly("sound");
        assertThat(rig.messages(EventReason.NOT_APPROVED)).containsExactly("It is no PEM.");
        assertThat(rig.gauge("nodeaddr.serving.certs.pending")).isOne();
    }

    @Test
    void aNodeThatLeavesTheSelectorIsForgottenWithItsRequests() {
        rig.cluster.annotate("n1", NodeState.INTERNAL_NETWORK, "typo");
        rig.cluster.label("n1", "site", "east");
        rig.request("csr", "n1", "10.1.0.1");
        rig.run(ofSeconds(5));
        assertThat(rig.nodesThatAre("held")).isOne();
        assertThat(rig.gauge("nodeaddr.serving.certs.pending")).isOne();

        rig.cluster.label("n1", "site", "west");
        rig.run(ofSeconds(1));
        List.of(rig.cluster.attempts, rig.cluster.events, rig.cloud.calls).forEach(List::clear);
        rig.sweep();
        rig.run(ofMinutes(30));

        assertThat(List.of(rig.cluster.attempts, rig.cluster.events, rig.cloud.calls))
                .allMatch(List::isEmpty);
        assertThat(rig.registry.get("nodeaddr.nodes").gauges()).allMatch(gauge -> gauge.value() == 0);
        assertThat(rig.gauge("nodeaddr.nodes.uninitialized")).isZero();
        assertThat(rig.gauge("nodeaddr.serving.certs.pending")).isZero();
    }
}
