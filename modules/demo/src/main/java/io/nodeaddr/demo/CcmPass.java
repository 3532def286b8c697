package io.nodeaddr.demo;

import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.app.terminal.Table;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.app.terminal.Terminal.Style;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.Instance;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import java.util.Comparator;
import java.util.List;

/** A CCM writes its own list to each Node of a cluster that nodeaddr serves with {@code --addresses-only}. */
record CcmPass(Terminal terminal, MemoryCluster cluster) {
    void play(List<Finding> findings) {
        terminal.line("");
        terminal.paragraph(
                "",
                "Where the CCM cannot be changed, nodeaddr runs beside it with --addresses-only. It labels each Node that it has decided, and an admission policy, the fence, keeps other controllers from that Node's addresses. Here is the same cluster in that mode, with stand-ins for the fence and for a CCM that publishes every NIC.");
        terminal.line("");
        Table table = new Table("NODE", "LABELLED", "THE CCM WRITES", "THE FENCE", "INTERNALIP AFTER");
        for (Finding finding : findings) {
            String name = finding.node().name();
            List<NodeAddress> list = finding.outcome()
                    .orElseThrow()
                    .decision()
                    .identified()
                    .map(CcmPass::everyNic)
                    .orElse(List.of());
            boolean passes = cluster.overwrite(name, list);
            NodeState after = cluster.node(name).state();
            table.add(
                    passes ? Style.PLAIN : Style.GOOD,
                    Text.firstLabel(name),
                    after.hasManagedLabel() ? "yes" : "no (held)",
                    Text.list(list.stream().map(NodeAddress::address).toList()),
                    passes ? "allows it" : "refuses it",
                    Text.list(after.ips(AddressType.INTERNAL_IP)));
        }
        table.print(terminal);
    }

    private static List<NodeAddress> everyNic(Instance instance) {
        return instance.nics().stream()
                .sorted(Comparator.comparing(Nic::position))
                .flatMap(nic -> nic.addresses().stream())
                .map(address ->
                        NodeAddress.of(AddressType.INTERNAL_IP, address.ip().toString()))
                .toList();
    }
}
