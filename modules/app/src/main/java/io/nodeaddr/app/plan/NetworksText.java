package io.nodeaddr.app.plan;

import io.nodeaddr.app.terminal.Table;
import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.app.terminal.Terminal.Style;
import io.nodeaddr.core.Text;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The part of a plan that says which networks the first InternalIPs are on, and which setting would do better. */
record NetworksText(Terminal terminal) {
    private static final int MOST_ROWS = 20;

    void print(List<NetworkUse> networks, @Nullable Suggestion suggestion) {
        if (networks.isEmpty()) {
            return;
        }
        boolean probed = networks.get(0).kubelets() != null;
        printTable(networks, probed);
        if (probed && networks.stream().allMatch(use -> Objects.equals(use.kubelets(), 0L))) {
            terminal.line(Style.NOTICE, "No kubelet answered. Run --probe on a host that can reach the Nodes.");
        }
        terminal.line("");
        if (suggestion != null) {
            printSuggestion(suggestion);
            terminal.line("");
        }
    }

    private void printTable(List<NetworkUse> networks, boolean probed) {
        Table table =
                new Table("NETWORK", "NODES", "FIRST INTERNALIP NOW", "AFTER", probed ? "KUBELETS THAT ANSWER" : "");
        networks.stream()
                .limit(MOST_ROWS)
                .forEach(use -> table.add(
                        Style.PLAIN,
                        use.name().isEmpty() ? "(no name)" : use.name(),
                        String.valueOf(use.nodes()),
                        String.valueOf(use.before()),
                        String.valueOf(use.after()),
                        Objects.toString(use.kubelets(), "")));
        table.print(terminal);
        if (networks.size() > MOST_ROWS) {
            terminal.line(Style.FAINT, "-o json lists all %d networks.".formatted(networks.size()));
        }
    }

    private void printSuggestion(Suggestion suggestion) {
        terminal.paragraph(
                "",
                "To put the first InternalIPs on %s, use this setting in place of any other internal-network-name:"
                        .formatted(Text.list(suggestion.internalNetworkNames())));
        Suggestion.section(suggestion.internalNetworkNames())
                .lines()
                .forEach(line -> terminal.line(Style.NOTICE, "    " + line));
        Long kubelets = suggestion.kubelets();
        terminal.paragraph(
                "",
                "That plan has %s and %s. %s"
                        .formatted(
                                Text.count(suggestion.moves(), "move"),
                                Text.count(suggestion.held(), "held Node"),
                                kubelets == null
                                        ? "Add --probe first, to see on which networks the kubelets answer."
                                        : Text.count(kubelets, "kubelet") + " would answer on the first InternalIP."));
    }
}
