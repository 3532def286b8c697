package io.nodeaddr.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.nodeaddr.e2e.rig.Account;
import io.nodeaddr.e2e.rig.EndToEnd;
import io.nodeaddr.e2e.rig.Lab;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@EndToEnd
class DoctorTest {
    /** The Nodes are not Ready, so no kubelet is called. The pod tests call a real one. */
    @Test
    void theShippedRoleIsEnoughAndLessIsNamedAsSkipped(Lab lab) {
        for (String name : List.of("a", "b")) {
            lab.nodes()
                    .register(new NodeBuilder()
                            .withNewMetadata()
                            .withName(name)
                            .addToLabels("name", name)
                            .endMetadata()
                            .withNewStatus()
                            .addNewAddress("10.0.2.15", "InternalIP")
                            .endStatus());
        }
        Account doctor = lab.accounts().withRoles("doctor");

        JsonNode whole = lab.nodeaddr("doctor", "-ojson", lab.kubeconfigFlag(doctor))
                .exitsWith(2)
                .json();
        JsonNode part = lab.nodeaddr(
                        "doctor",
                        "-ojson",
                        "-l",
                        "name=b",
                        lab.kubeconfigFlag(lab.accounts().withRoles("viewer")))
                .exitsWith(2)
                .json();

        assertThat(whole.at("/findings/0/code").asString()).isEqualTo("shared-address");
        assertThat(whole.path("skipped")).isEmpty();
        assertThat(part.at("/findings/0/nodes").toString()).isEqualTo("[\"b\"]");
        assertThat(part.path("skipped").toString())
                .isEqualTo("[\"virtual-ip\",\"pod-or-service-address\",\"stale-pods\"]");
    }
}
