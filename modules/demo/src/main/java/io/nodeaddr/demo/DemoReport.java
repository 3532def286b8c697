package io.nodeaddr.demo;

import io.nodeaddr.app.plan.Planner.Finding;
import io.nodeaddr.app.terminal.Table;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.app.terminal.Terminal.Style;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.config.ConfFile;
import io.nodeaddr.core.model.Nic;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.Decision;
import io.nodeaddr.core.policy.Verdict;
import java.util.Comparator;
import java.util.List;

/** Before, after and why. "After" is read back from the cluster that the controller wrote to. */
record DemoReport(Terminal terminal, MemoryCluster cluster) {
    void print(Scenario scenario, ConfFile settings, List<Finding> findings) {
        terminal.paragraph(
                "",
                "An embedded %s cloud has the networks deploy (192.168.10.0/24) and k8s (172.16.10.0/24). The kubelets listen on k8s alone. %s"
                        .formatted(scenario.cloud().provider(), scenario.trouble()));
        terminal.line("");
        terminal.line("    [Networking]");
        settings.effectiveSettings().forEach(each -> terminal.line("    " + each.key() + " = " + each.value()));
        terminal.line("");

        Table table = new Table("NODE", "NETWORK", "ADDRESS", "BEFORE", "AFTER", "WHY");
        findings.forEach(finding -> addRows(table, finding));
        table.print(terminal);

        for (Finding finding : findings) {
            if (decisionOf(finding) instanceof Decision.Hold hold) {
                terminal.line("");
                terminal.line(
                        Style.NOTICE,
                        "%s is held, and keeps what it has (%s):"
                                .formatted(finding.node().name(), hold.reason()));
                terminal.paragraph("    ", hold.message());
            }
        }
        terminal.line("");
        terminal.line("The controller made %s.".formatted(Text.count(cluster.writes(), "write")));
    }

    private void addRows(Table table, Finding finding) {
        NodeState before = finding.node().state();
        NodeState after = cluster.node(before.name()).state();
        Decision decision = decisionOf(finding);
        String name = Text.firstLabel(before.name());
        for (Verdict verdict : decision.verdicts().stream()
                .sorted(Comparator.comparing(
                        each -> each.nic().map(Nic::position).orElse(0)))
                .toList()) {
            String was = typeOf(verdict.address(), before);
            String is = typeOf(verdict.address(), after);
            table.add(
                    is.equals(was) ? Style.PLAIN : is.equals("-") ? Style.BAD : Style.GOOD,
                    name,
                    verdict.nic().map(nic -> nic.network().title()).orElse("-"),
                    verdict.address(),
                    was,
                    is,
                    (decision instanceof Decision.Hold ? "held: " : "") + verdict.reason());
            name = "";
        }
        if (before.uninitialized()) {
            boolean stays = after.uninitialized();
            table.add(
                    Style.PLAIN,
                    name,
                    "",
                    "",
                    "tainted",
                    stays ? "tainted" : "-",
                    stays ? "held" : "the taint goes last");
        }
    }

    private static String typeOf(String address, NodeState node) {
        return node.addresses().stream()
                .filter(each -> each.address().equals(address))
                .map(NodeAddress::type)
                .reduce((one, other) -> one + "+" + other)
                .orElse("-");
    }

    private static Decision decisionOf(Finding finding) {
        return finding.outcome().orElseThrow().decision();
    }
}
