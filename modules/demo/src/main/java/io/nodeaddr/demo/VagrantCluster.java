package io.nodeaddr.demo;

import io.nodeaddr.app.doctor.ClusterNode;
import io.nodeaddr.app.doctor.Diagnosis;
import io.nodeaddr.app.doctor.DiagnosisText;
import io.nodeaddr.app.doctor.Distribution;
import io.nodeaddr.app.doctor.Snapshot;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeIdentity;
import io.nodeaddr.core.model.NodeState;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The demo's cluster for {@code doctor}: kubeadm under Vagrant, where every VM has the same NAT address. */
final class VagrantCluster {
    private VagrantCluster() {}

    static void play(Terminal terminal) {
        List<ClusterNode> nodes = Stream.of("worker-1", "worker-2")
                .map(name -> new NodeState(
                        new NodeIdentity(name, "", ""),
                        List.of(NodeAddress.of(AddressType.INTERNAL_IP, "10.0.2.15")),
                        Map.of(),
                        Map.of(),
                        false,
                        false))
                .map(state ->
                        new ClusterNode(state, true, List.of(), List.of(), List.of(), List.of(), Distribution.KUBEADM))
                .toList();
        terminal.paragraph(
                "", "An embedded cluster on bare metal has no cloud to ask. This is what nodeaddr doctor finds there.");
        terminal.line("");
        new DiagnosisText(terminal).print(Diagnosis.of(Snapshot.ofNodes(nodes), name -> true));
        terminal.line("");
    }
}
