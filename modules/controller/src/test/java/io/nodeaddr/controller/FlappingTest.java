package io.nodeaddr.controller;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.controller.fake.FakeCcm;
import io.nodeaddr.controller.fake.Rig;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.controller.kube.RequestView;
import io.nodeaddr.controller.node.EventReason;
import io.nodeaddr.core.policy.HoldReason;
import org.junit.jupiter.api.Test;

class FlappingTest {
    private final Rig rig = new Rig();

    @Test
    void aCcmThatKeepsChangingTheAddressBackGetsThreeRepairsAnHour() {
        rig.startWith(1);

        ccmPasses(10);

        assertThat(rig.cluster.writes).hasSize(3);
        assertThat(rig.internalIp("n1")).isEqualTo("10.2.0.1");
        assertThat(rig.gauge("nodeaddr.nodes.held", "reason", "InternalIPFlapping"))
                .isOne();
        assertThat(rig.messages(HoldReason.INTERNAL_IP_FLAPPING))
                .first()
                .asString()
                .contains(FakeCcm.MANAGER, "10.2.0.1");
        assertThat(rig.messages(EventReason.OVERWRITTEN)).first().asString().contains("--addresses-only");

        rig.run(ofMinutes(21));
        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
    }

    @Test
    void newSettingsEndTheHold() {
        rig.startWith(1);
        ccmPasses(4);

        rig.sweep();
        rig.run(ofSeconds(1));

        assertThat(rig.internalIp("n1")).isEqualTo("10.1.0.1");
    }

    @Test
    void rareOverwritesAreAllRepaired() {
        rig.startWith(1);

        for (int pass = 0; pass < 8; pass++) {
            rig.ccm.writeAddresses("n1");
            rig.run(ofMinutes(31));
        }

        assertThat(rig.cluster.writes).hasSize(8);
    }

    @Test
    void repairsThatLeaveTheFirstInternalIpAloneDoNotCount() {
        rig.configure("internal-network-name = b");
        rig.startWith(1);

        ccmPasses(10);

        assertThat(rig.cluster.writes).hasSize(10);
    }

    @Test
    void aSecondNodeaddrIsNamed() {
        rig.startWith(1);

        rig.cluster.overwrite("n1", NodeView.FIELD_MANAGER, "10.2.0.1");
        rig.run(ofSeconds(1));

        assertThat(rig.messages(EventReason.OVERWRITTEN))
                .singleElement()
                .asString()
                .startsWith("A second nodeaddr");
    }

    @Test
    void aKubeletThatSetsItsOwnAddressesIsToldItsNodeIpAndNeverFought() {
        rig.cloud.put("n1", 1);
        rig.register("n1", "", false);
        rig.start();
        rig.run(ofHours(1));

        assertThat(rig.cluster.attempts).isEmpty();
        assertThat(rig.nodesThatAre("ignored")).isOne();
        assertThat(rig.messages(EventReason.KUBELET_SETS_ADDRESSES))
                .first()
                .asString()
                .endsWith("--node-ip=10.1.0.1.");

        rig.cluster.overwrite("n1", "kubelet", "10.1.0.1");
        rig.run(ofSeconds(1));
        rig.cluster.events.clear();
        RequestView request = rig.request("csr", "n1", "10.1.0.1");
        rig.run(ofHours(1));

        assertThat(rig.cluster.approved).containsExactly(request);
        assertThat(rig.cluster.writes).isEmpty();
        assertThat(rig.warnings()).isEmpty();
    }

    @Test
    void aBareMetalWorkerIsIgnoredWithoutAWarning() {
        rig.register("metal", "", false);
        rig.start();
        rig.run(ofHours(1));

        assertThat(rig.nodesThatAre("ignored")).isOne();
        assertThat(rig.cluster.events).isEmpty();
        assertThat(rig.cloud.calls).hasSize(1);
    }

    private void ccmPasses(int count) {
        for (int pass = 0; pass < count; pass++) {
            rig.ccm.writeAddresses("n1");
            rig.run(ofMinutes(5));
        }
    }
}
