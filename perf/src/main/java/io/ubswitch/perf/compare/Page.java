package io.ubswitch.perf.compare;

import io.ubswitch.cli.output.OutputFile;
import io.ubswitch.config.FileErrors;
import io.ubswitch.daemon.control.CommandException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A Markdown page with a place for the results, and the charts that lie beside it. */
final class Page {
    static final String BEGIN = "<!-- ubperf compare: begin -->";
    static final String END = "<!-- ubperf compare: end -->";

    private final Path file;

    /** Checks the page at once, so that a run of minutes does not end in a refusal. */
    Page(Path file) throws IOException {
        this.file = file;
        read();
    }

    /** Replaces what is between the markers, and the charts. */
    void write(List<RowResult> results) throws IOException {
        List<Comparison> comparisons =
                results.stream().flatMap(result -> result.comparisons().stream()).toList();
        StringBuilder section = new StringBuilder("\n\n").append(table(comparisons));
        section.append('\n').append(method(results));
        for (RatioChart.Kind kind : RatioChart.Kind.values()) {
            Optional<String> chart = RatioChart.draw(kind, comparisons);
            if (chart.isPresent()) {
                String name = "compare-" + kind.name().toLowerCase(Locale.ROOT) + ".svg";
                save(file.resolveSibling(name), chart.get());
                section.append("\n![%s](%s)\n".formatted(kind.title(), name));
            }
        }
        String page = read();
        String lineEnd = page.contains("\r\n") ? "\r\n" : "\n";
        save(
                file,
                page.substring(0, page.indexOf(BEGIN) + BEGIN.length())
                        + section.append('\n').toString().replace("\n", lineEnd)
                        + page.substring(page.indexOf(END)));
    }

    private String read() throws IOException {
        String page;
        try {
            page = Files.readString(file);
        } catch (CharacterCodingException failure) {
            throw new IOException(file + " is not UTF-8; save it in that encoding", failure);
        } catch (IOException failure) {
            throw new IOException(
                    "cannot read " + file + ": " + FileErrors.reason(failure), failure);
        }
        int begin = page.indexOf(BEGIN);
        int end = page.indexOf(END);
        if (begin < 0
                || end < begin
                || begin != page.lastIndexOf(BEGIN)
                || end != page.lastIndexOf(END)) {
            throw new IOException(
                    "%s needs the lines %s and %s, once each and in this order"
                            .formatted(file, BEGIN, END));
        }
        return page;
    }

    private static String table(List<Comparison> comparisons) {
        List<String> headings = Comparison.headings("Work");
        var table = new StringBuilder(tableRow("Row", headings));
        table.append('|').repeat("---|", headings.size() + 1).append('\n');
        for (Comparison comparison : comparisons) {
            Row row = comparison.result().row();
            List<String> cells = new ArrayList<>(comparison.cells(row.work()));
            if (comparison.isJudged()) {
                table.append(tableRow("`" + row.name() + "`", cells));
            } else {
                // The line above has given the work and the product's figure.
                Collections.fill(cells.subList(0, 2), "");
                table.append(tableRow("", cells));
            }
        }
        return table.toString().replaceAll("(?<=[0-9]) us\\b", " µs");
    }

    private static String tableRow(String first, List<String> cells) {
        return "| " + first + " | " + String.join(" | ", cells) + " |\n";
    }

    private static String method(List<RowResult> results) {
        var text = new StringBuilder();
        Summary.method(results).forEach(line -> text.append(plain(line)).append('\n'));
        text.append("Loopback with GSO is a best case, and no physical network was measured.\n");
        List<String> remarks = Summary.remarks(results);
        text.append(remarks.isEmpty() ? "" : "\n");
        remarks.forEach(remark -> text.append("- ").append(plain(remark)).append('\n'));
        return text.toString();
    }

    /** Keeps what outside programs and saved files say from being read as markup. */
    private static String plain(String text) {
        return text.replaceAll("[\\\\`*_\\[\\]<>&|]", "\\\\$0");
    }

    private static void save(Path target, String text) throws IOException {
        try (var output = new OutputFile(target)) {
            output.finishWith(text);
        } catch (CommandException failure) {
            throw new IOException(failure.getMessage(), failure);
        }
    }
}
