package io.nodeaddr.app.explain;

import io.nodeaddr.app.explain.Explanation.Address;
import io.nodeaddr.app.explain.Explanation.Interface;
import io.nodeaddr.app.plan.PlanText;
import io.nodeaddr.app.terminal.Table;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.app.terminal.Terminal.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An {@link Explanation} for people. */
final class ExplainText {
    private static final int SHORT_ID = 8;

    private final Terminal terminal;

    ExplainText(Terminal terminal) {
        this.terminal = terminal;
    }

    void print(Explanation explanation) {
        Explanation.Found instance = explanation.instance();
        if (explanation.ignoredBecause() != null) {
            terminal.line("Node %s is ignored: %s.".formatted(explanation.node(), explanation.ignoredBecause()));
        } else if (instance == null) {
            terminal.line("Node %s has no known instance.".formatted(explanation.node()));
        } else {
            terminal.line("Node %s is instance %s, found by %s."
                    .formatted(explanation.node(), instance.id(), instance.foundBy()));
            terminal.line("");
            printAddresses(instance.nics(), explanation.addresses());
        }
        terminal.line("");
        printPresent(explanation.present());
        if (explanation.ignoredBecause() == null) {
            terminal.line("");
            terminal.line(Style.HEADING, "Plan: " + PlanText.verdict(explanation.plan()));
            new PlanText(terminal).printDetails(explanation.plan());
        }
        for (Explanation.Request request : explanation.servingCertRequests()) {
            terminal.line("");
            terminal.line(Style.NOTICE, "Serving certificate request " + request.name() + " is pending:");
            request.objections().forEach(objection -> terminal.paragraph("    ", objection));
            if (request.objections().isEmpty()) {
                terminal.line(
                        "    Nothing is wrong with it. nodeaddr run approves it when given --approve-serving-certs.");
            }
        }
    }

    private void printAddresses(List<Interface> nics, List<Address> addresses) {
        boolean probed = addresses.stream().anyMatch(address -> address.probe() != null);
        Table table =
                new Table(cells(probed, "NIC", "NETWORK", "ADDRESS", "SOURCE", "VERDICT", "KUBELET", "RULE", "WHY"));
        for (Interface nic : nics) {
            List<Address> own = addresses.stream()
                    .filter(address -> nic.id().equals(address.nic()))
                    .toList();
            own.forEach(address -> table.add(style(address), row(probed, nic, address)));
            if (own.isEmpty()) {
                table.add(
                        Style.FAINT,
                        cells(probed, label(nic), nic.network(), "-", "-", "-", "-", "-", "it has no address"));
            }
        }
        addresses.stream()
                .filter(address -> address.nic() == null)
                .forEach(address -> table.add(style(address), row(probed, null, address)));
        table.print(terminal);
    }

    private void printPresent(List<Explanation.Present> present) {
        if (present.isEmpty()) {
            terminal.line("The Node has no address now.");
            return;
        }
        Table table = new Table("THE NODE HAS NOW", "WRITTEN BY");
        present.forEach(each -> table.add(
                Style.PLAIN,
                each.type() + " " + each.address(),
                each.writers().isEmpty() ? "unknown" : String.join(", ", each.writers())));
        table.print(terminal);
    }

    private static String[] row(boolean probed, @Nullable Interface nic, Address address) {
        return cells(
                probed,
                nic == null ? "-" : label(nic),
                nic == null ? "-" : nic.network(),
                address.address(),
                address.source().toString(),
                Objects.toString(address.publishedAs(), "dropped"),
                Objects.toString(address.probe(), "-"),
                String.valueOf(address.ruleNumber()),
                address.reason() + (address.origin() == null ? "" : " (" + address.origin() + ")"));
    }

    /** The kubelet's column, the sixth, is there only after a probe. */
    private static String[] cells(boolean probed, String... all) {
        List<String> cells = new ArrayList<>(List.of(all));
        if (!probed) {
            cells.remove(5);
        }
        return cells.toArray(String[]::new);
    }

    /** A UUID is cut as git cuts a hash. The JSON output has it whole. */
    private static String label(Interface nic) {
        String id = nic.id().matches("[0-9a-f]{8}-[0-9a-f-]{27}") ? nic.id().substring(0, SHORT_ID) : nic.id();
        return id + (nic.kind().equals("plain") ? "" : " (" + nic.kind() + ")") + (nic.up() ? "" : " (down)");
    }

    private static Style style(Address address) {
        return address.publishedAs() == null ? Style.PLAIN : Style.GOOD;
    }
}
