package io.nodeaddr.app.doctor;

import io.nodeaddr.app.terminal.Terminal;
import io.nodeaddr.app.terminal.Terminal.Style;
import io.nodeaddr.core.Text;

/** A {@link Diagnosis} for people. Its length follows the causes, and not the Nodes. */
public record DiagnosisText(Terminal terminal) {
    private static final int MOST_EVIDENCE = 3;

    public void print(Diagnosis diagnosis) {
        diagnosis.findings().forEach(this::print);
        for (String note : diagnosis.notes()) {
            terminal.paragraph("", note);
            terminal.line("");
        }
        if (!diagnosis.skipped().isEmpty()) {
            terminal.paragraph("", "Skipped, in whole or in part: " + Text.list(diagnosis.skipped()) + ".");
        }
        long affected = diagnosis.findings().stream()
                .flatMap(finding -> finding.nodes().stream())
                .distinct()
                .count();
        String nodes = Text.count(diagnosis.nodes(), "Node");
        if (affected > 0) {
            terminal.line(
                    Style.HEADING,
                    "%s on %d of %s.".formatted(Text.count(diagnosis.findings().size(), "finding"), affected, nodes));
        } else {
            terminal.line(
                    diagnosis.skipped().isEmpty() ? Style.GOOD : Style.NOTICE,
                    "No finding on %s, in %d of %d checks."
                            .formatted(
                                    nodes,
                                    Code.values().length - diagnosis.skipped().size(),
                                    Code.values().length));
        }
    }

    private void print(Diagnosis.Finding finding) {
        terminal.line(
                Style.BAD, finding.code() + "  (" + Text.count(finding.nodes().size(), "Node") + ")");
        terminal.paragraph("    ", finding.message());
        finding.evidence().stream()
                .limit(MOST_EVIDENCE)
                .forEach(each -> terminal.paragraph("      ", each.node() + ": " + each.text()));
        if (finding.evidence().size() > MOST_EVIDENCE) {
            terminal.line(
                    Style.FAINT,
                    "      -o json lists %d more.".formatted(finding.evidence().size() - MOST_EVIDENCE));
        }
        terminal.paragraph("    ", "Fix: " + finding.advice());
        finding.commands().forEach(command -> terminal.line(Style.NOTICE, "      " + command));
        terminal.line("");
    }
}
