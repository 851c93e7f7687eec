package io.ubswitch.perf.cli;

import java.io.PrintWriter;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints each result as soon as it is known: as a row of a table, or as a JSON line. */
public final class Report {
    private static final int MIN_COLUMN_WIDTH = 9;

    private final PrintWriter out;
    private final boolean isJson;
    private final String title;
    private boolean hasHeading;

    public Report(PrintWriter out, boolean isJson, String title) {
        this.out = out;
        this.isJson = isJson;
        this.title = title;
    }

    public void print(List<Figure> figures) {
        if (isJson) {
            out.println(
                    figures.stream()
                            .map(figure -> '"' + figure.key() + "\":" + figure.json())
                            .collect(Collectors.joining(",", "{", "}")));
        } else {
            if (!hasHeading) {
                hasHeading = true;
                out.println(title);
                out.println(row(figures, Figure::key));
            }
            out.println(row(figures, Figure::text));
        }
        out.flush();
    }

    private static String row(List<Figure> figures, Function<Figure, String> cell) {
        return figures.stream()
                .map(figure -> padded(cell.apply(figure), figure.key().length()))
                .collect(Collectors.joining(" "));
    }

    private static String padded(String text, int headingWidth) {
        int width = Math.max(MIN_COLUMN_WIDTH, headingWidth + 1);
        return " ".repeat(Math.max(0, width - text.length())) + text;
    }
}
