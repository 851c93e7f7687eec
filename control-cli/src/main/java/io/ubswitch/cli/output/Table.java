package io.ubswitch.cli.output;

import java.util.ArrayList;
import java.util.List;

/** Aligned columns for people. A column that holds a {@link Number} is aligned to the right. */
public final class Table {
    private static final String GAP = "  ";

    private final List<String[]> rows = new ArrayList<>();
    private final int[] widths;
    private final boolean[] numeric;

    public Table(String... headings) {
        widths = new int[headings.length];
        numeric = new boolean[headings.length];
        row((Object[]) headings);
    }

    /** Takes one cell for each heading. */
    public void row(Object... cells) {
        String[] texts = new String[widths.length];
        for (int column = 0; column < texts.length; column++) {
            texts[column] = cells[column].toString();
            widths[column] = Math.max(widths[column], width(texts[column]));
            numeric[column] |= cells[column] instanceof Number;
        }
        rows.add(texts);
    }

    public boolean isEmpty() {
        return rows.size() == 1;
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Every line ends with a line feed. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (String[] row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < row.length; column++) {
                int padding = widths[column] - width(row[column]);
                line.repeat(' ', numeric[column] ? padding : 0)
                        .append(row[column])
                        .repeat(' ', numeric[column] ? 0 : padding)
                        .append(GAP);
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
