package io.nodeaddr.controller;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.HoldReason;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RoutedAddressesTest {
    private static final String ROUTED = "10.9.0.1";

    private final Rig rig = new Rig();

    @BeforeEach
    void declareARoutedAddress() {
        rig.join(1);
        rig.join(2);
        rig.cloud.put("n1", 1, ROUTED);
        rig.cluster.annotate("n1", NodeState.INTERNAL_IP, ROUTED);
    }

    @Test
    void itWaitsForTheNeighboursWithoutAWarning() {
        rig.cloud.latency = node -> node.name().equals("n2") ? ofSeconds(10) : Duration.ZERO;
        rig.start();
        assertThat(rig.cluster.attempts).isEmpty();

        rig.run(ofSeconds(10));

        assertThat(rig.internalIp("n1")).isEqualTo(ROUTED);
        assertThat(rig.warnings()).isEmpty();
        assertThat(rig.cloud.calls).hasSize(1);
    }

    @Test
    void itIsHeldWhileTheCloudFailsForANeighbour() {
        rig.cloud.fails = node -> node.name().equals("n2");
        rig.start();

        assertThat(rig.node("n1").uninitialized()).isTrue();
        assertThat(rig.messages(HoldReason.CLOUD_UNAVAILABLE)).anyMatch(message -> message.contains(ROUTED));
    }

    @Test
    void itIsDecidedAgainWhenANeighbourComesToShareItAndWhenThatOneLeaves() {
        rig.start();

        rig.cloud.put("n3", 3, ROUTED);
        rig.register("n3", "", true);
        rig.run(ofMillis(400));
        assertThat(rig.messages(HoldReason.DECLARATION_NOT_CONFIRMED))
                .singleElement()
                .asString()
                .contains("Node n3");
        assertThat(rig.internalIp("n1")).isEqualTo(ROUTED);

        rig.run(ofHours(1));
        rig.cloud.latency = node -> ofHours(1);
        rig.cluster.nodes.delete("n3");
        rig.run(ofMillis(400));
        assertThat(rig.nodesThatAre("settled")).isEqualTo(2);
    }
}
