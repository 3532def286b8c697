package io.nodeaddr.app.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.nodeaddr.app.plan.KubeletProbe;
import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.app.plan.PlannerFixture;
import io.nodeaddr.controller.kube.NodeView;
import io.nodeaddr.core.policy.move.Handshake;
import io.nodeaddr.testkit.Machine;
import io.nodeaddr.testkit.Machine.Port;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExplanationTest extends PlannerFixture {
    @Test
    void probesEachCandidateAndNothingElse() {
        NodeView node = node(Machine.named(
                "ctl03",
                Port.on("deploy", "192.168.10.94", "169.254.169.254").withPublic("10.13.250.32"),
                Port.on("k8s", "172.16.10.112").routing("10.244.0.0/24")));
        Finding finding = planner("internal-network-name = k8s", List.of(node))
                .examine(List.of(node))
                .get(0);
        KubeletProbe probe = new KubeletProbe(
                (address, port) -> Handshake.withoutCertificate(
                        switch (address + ":" + port) {
                            case "172.16.10.112:10250" -> Handshake.Connection.OPEN;
                            case "192.168.10.94:10250" -> Handshake.Connection.REFUSED;
                            default -> Handshake.Connection.TIMEOUT;
                        }),
                silent());

        Explanation explanation = Explanation.of(finding, probe.probe(finding), List.of());

        assertThat(explanation.addresses())
                .extracting(address -> address.address() + " " + address.probe())
                .containsExactlyInAnyOrder(
                        "192.168.10.94 refused",
                        "10.13.250.32 timeout",
                        "172.16.10.112 open",
                        "169.254.169.254 null",
                        "10.244.0.0/24 null");
        assertThat(printed(terminal -> new ExplainText(terminal).print(explanation)))
                .containsPattern("172.16.10.112 +nic +InternalIP +open +3 ");
    }
}
