package io.nodeaddr.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Event;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import io.nodeaddr.testkit.FakeCloud;
import io.nodeaddr.testkit.Machine;
import org.junit.jupiter.api.Test;

@EndToEnd
class ServingCertificateTest {
    @Test
    void aNodeIsCertifiedForItsOwnAddressAndNotForItsNeighbours(Lab lab) throws Exception {
        FakeCloud cloud = lab.cloud("openstack");
        lab.nodes().join(cloud, Machine.worker(1));
        lab.nodes().join(cloud, Machine.worker(2));
        // One request is there before nodeaddr starts, and the other arrives by its watch.
        String dishonest = lab.requests().make("worker-1", "172.16.0.4");
        lab.run(cloud, lab.accounts().withRoles("controller", "approver"), "--approve-serving-certs");

        Event event = lab.nodes().awaitEvent(dishonest, "ServingCertNotApproved");
        lab.requests().awaitApproval(lab.requests().make("worker-1", "172.16.0.3"));

        assertThat(event.getType()).isEqualTo("Warning");
        assertThat(event.getMessage()).contains("IP SAN 172.16.0.4", "the instance does not have it");
        assertThat(lab.requests().conditions(dishonest)).isEmpty();
    }
}
