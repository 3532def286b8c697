package io.nodeaddr.app.plan;

import io.nodeaddr.app.plan.Plan.Summary;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.app.terminal.Terminal.Style;
import io.nodeaddr.core.Text;
import io.nodeaddr.core.model.AddressType;
import io.nodeaddr.core.model.NodeAddress;
import io.nodeaddr.core.model.NodeState;
import io.nodeaddr.core.policy.HoldReason;
import io.nodeaddr.core.policy.move.FailedCheck;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A plan as a diff. A long one has a line for each Node, with what needs attention last, next to the summary. */
public final class PlanText {
    static final int MOST_IN_FULL = 30;

    private final Terminal terminal;

    public PlanText(Terminal terminal) {
        this.terminal = terminal;
    }

    void print(Plan plan, boolean full) {
        List<NodePlan> shown = plan.nodes().stream()
                .filter(node -> node.changes()
                        || node.hold() != null
                        || !node.warnings().isEmpty())
                .toList();
        if (full || shown.size() <= MOST_IN_FULL) {
            for (NodePlan node : shown) {
                terminal.line(node.hold() != null ? Style.NOTICE : Style.HEADING, heading(node));
                printDetails(node);
                terminal.line("");
            }
        } else {
            printBriefly(shown);
        }
        new NetworksText(terminal).print(plan.networks(), plan.suggestion());
        for (String note : plan.notes()) {
            terminal.paragraph("", note);
            terminal.line("");
        }
        Summary summary = plan.summary();
        long both = shown.stream()
                .filter(node -> node.changes() && node.hold() != null)
                .count();
        terminal.line(
                Style.HEADING,
                "Plan: %d to change (%s), %d held%s, %d unchanged, %d ignored."
                        .formatted(
                                summary.changes(),
                                Text.count(summary.moves(), "move")
                                        + (summary.movesWaiting() == 0
                                                ? ""
                                                : ", " + summary.movesWaiting() + " waiting"),
                                summary.held(),
                                both == 0 ? "" : " (" + both + " in both)",
                                summary.unchanged(),
                                summary.ignored()));
    }

    public void printDetails(NodePlan node) {
        if (!node.after().equals(node.before())) {
            addressDiff(node).forEach(line -> terminal.line(style(line), "    " + line));
        }
        if (node.providerID() != null) {
            terminal.line(Style.GOOD, "    + providerID " + node.providerID());
        }
        for (NodePlan.Label label : node.labels()) {
            if (label.before() != null) {
                terminal.line(Style.BAD, "    - label " + label.key() + "=" + label.before());
            }
            terminal.line(Style.GOOD, "    + label " + label.key() + "=" + label.after());
        }
        if (node.removesManagedLabel()) {
            terminal.line(Style.BAD, "    - label " + NodeState.MANAGED_LABEL + "=true");
        }
        if (node.removesTaint()) {
            terminal.line(Style.BAD, "    - taint " + NodeState.UNINITIALIZED_TAINT);
        }
        if (node.removesStartupTaint()) {
            terminal.line(Style.BAD, "    - taint " + NodeState.STARTUP_TAINT);
        }
        if (node.hold() != null) {
            terminal.paragraph("    ", node.hold().message());
        }
        printChecks(node);
        node.warnings().forEach(warning -> terminal.paragraph("    ", "Warning: " + warning));
    }

    private void printChecks(NodePlan node) {
        NodePlan.PlannedMove move = node.move();
        if (move != null && move.overrule() != null) {
            move.failedChecks().forEach(failed -> terminal.paragraph("    ", failed.toString()));
            terminal.paragraph("    ", move.overrule());
        }
    }

    private void printBriefly(List<NodePlan> shown) {
        Map<HoldReason, List<NodePlan>> held = new EnumMap<>(HoldReason.class);
        shown.stream()
                .sorted(Comparator.comparing((NodePlan node) -> node.hold() != null)
                        .thenComparing(node -> node.move() != null))
                .forEach(node -> {
                    if (!node.cloudFailed() || node.changes()) {
                        terminal.line(
                                node.hold() != null || node.move() != null ? Style.NOTICE : Style.PLAIN,
                                heading(node) + "  " + brief(node));
                    }
                    if (node.hold() != null) {
                        held.computeIfAbsent(node.hold().reason(), reason -> new ArrayList<>())
                                .add(node);
                    }
                });
        shown.stream()
                .filter(node -> node.move() != null && node.move().blocked())
                .collect(Collectors.groupingBy(
                        node -> waitsFor(Objects.requireNonNull(node.move())), TreeMap::new, Collectors.toList()))
                .forEach((checks, nodes) -> {
                    terminal.line("");
                    terminal.line(
                            Style.NOTICE,
                            "%s waiting for: %s. For %s:"
                                    .formatted(
                                            Text.count(nodes.size(), "move"),
                                            checks,
                                            nodes.get(0).name()));
                    printChecks(nodes.get(0));
                });
        held.forEach((reason, nodes) -> {
            terminal.line("");
            terminal.line(
                    Style.NOTICE,
                    "%s held: %s. For %s:"
                            .formatted(
                                    Text.count(nodes.size(), "Node"),
                                    reason,
                                    nodes.get(0).name()));
            terminal.paragraph(
                    "    ", Objects.requireNonNull(nodes.get(0).hold()).message());
        });
        terminal.line("");
        terminal.line(Style.FAINT, "For the whole diff, name some Nodes or add --full.");
        terminal.line("");
    }

    public static String verdict(NodePlan node) {
        if (node.hold() != null) {
            return "HELD: " + node.hold().reason();
        }
        if (node.status() == NodePlan.Status.IGNORED) {
            return "ignored";
        }
        NodePlan.PlannedMove move = node.move();
        if (move != null) {
            return "MOVE " + move.summary() + (move.blocked() ? ", waits for: " + waitsFor(move) : "");
        }
        return node.removesTaint() || node.removesStartupTaint()
                ? "initialise"
                : node.changes() ? "update" : "no change";
    }

    private static String waitsFor(NodePlan.PlannedMove move) {
        return Text.list(move.failedChecks().stream().map(FailedCheck::check).toList());
    }

    private static String heading(NodePlan node) {
        return (node.hold() != null ? "! " : node.changes() ? "~ " : "  ") + node.name() + "  (" + verdict(node) + ")";
    }

    private static String brief(NodePlan node) {
        List<String> parts = new ArrayList<>();
        addressDiff(node).stream()
                .filter(line -> !line.startsWith(" "))
                .forEach(line -> parts.add(line.charAt(0) + line.substring(2)));
        if (node.providerID() != null) {
            parts.add("+providerID");
        }
        if (!node.labels().isEmpty()) {
            parts.add("+" + Text.count(node.labels().size(), "label"));
        }
        if (node.removesTaint() || node.removesStartupTaint()) {
            parts.add("-taint");
        }
        if (!node.warnings().isEmpty()) {
            parts.add(Text.count(node.warnings().size(), "warning"));
        }
        return parts.isEmpty() ? "" : Text.list(parts);
    }

    /** Type by type. An address that stays is shown as removed and added if it changes places with another. */
    private static List<String> addressDiff(NodePlan node) {
        List<String> lines = new ArrayList<>();
        Stream.concat(node.after().stream(), node.before().stream())
                .map(NodeAddress::type)
                .distinct()
                .forEach(type -> {
                    List<NodeAddress> old = new ArrayList<>(node.before());
                    old.removeIf(address -> !address.type().equals(type));
                    List<String> added = new ArrayList<>();
                    for (NodeAddress address : node.after()) {
                        if (!address.type().equals(type)) {
                            continue;
                        }
                        int place = old.indexOf(address);
                        if (place < 0) {
                            added.add("+ " + address);
                            continue;
                        }
                        old.subList(0, place).forEach(gone -> lines.add(removal(gone, node)));
                        old.subList(0, place + 1).clear();
                        lines.addAll(added);
                        added.clear();
                        lines.add("  " + address);
                    }
                    old.forEach(gone -> lines.add(removal(gone, node)));
                    lines.addAll(added);
                });
        return lines;
    }

    /** vSphere's CCM lists an InternalIP again as an ExternalIP. The Node loses nothing with that entry. */
    private static String removal(NodeAddress gone, NodePlan node) {
        boolean repeats = gone.is(AddressType.EXTERNAL_IP)
                && node.before().contains(NodeAddress.of(AddressType.INTERNAL_IP, gone.address()));
        return "- " + gone + (repeats ? " (it only repeated an InternalIP)" : "");
    }

    private static Style style(String line) {
        return line.startsWith("+") ? Style.GOOD : line.startsWith("-") ? Style.BAD : Style.PLAIN;
    }
}
