package io.nodeaddr.app.terminal;

import io.nodeaddr.app.terminal.Terminal.Style;
import io.nodeaddr.core.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Columns as kubectl prints them. */
public final class Table {
    private static final int GAP = 2;

    private final List<Row> rows = new ArrayList<>();

    public Table(String... headings) {
        add(Style.HEADING, headings);
    }

    public void add(Style style, String... cells) {
        rows.add(new Row(style, Arrays.stream(cells).map(Text::printable).toList()));
    }

    public void print(Terminal terminal) {
        int[] widths = new int[rows.get(0).cells().size()];
        for (Row row : rows) {
            Arrays.setAll(
                    widths,
                    column -> Math.max(widths[column], row.cells().get(column).length()));
        }
        for (Row row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.cells().get(column);
                line.append(cell).append(" ".repeat(widths[column] - cell.length() + GAP));
            }
            terminal.line(row.style(), line.toString());
        }
    }

    private record Row(Style style, List<String> cells) {}
}
