package io.ubswitch.lab.read;

import io.ubswitch.config.ConfigException;
import io.ubswitch.config.YamlFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a scenario's table, also as a spreadsheet saves it. The first cell of a row is a number, so
 * lines above the first such row are titles or the heading.
 */
final class Csv {
    private static final String SEPARATORS = ",;\t|";
    private static final Pattern NUMBER_FIRST =
            Pattern.compile("[\\s\"']*+[+-]?\\d[\\d. ]*+[\"']?\\s*+([,;\t|].*)?");

    /** Or a row of empty cells. An error that a spreadsheet left in a cell is no comment. */
    private static final Pattern COMMENT =
            Pattern.compile(
                    "[\\s\"]*+#(?!(?:REF|DIV/0|VALUE|NUM|NULL)!|N/A|NAME\\?).*|[\\s,;|\"]*+");

    /** A line that ends within a quoted cell, as one does whose text was wrapped by hand. */
    private static final Pattern OPEN_CELL = Pattern.compile("(?:.*[,;\t|])?\"[^\"]*+");

    private static final int MOST_LINES_IN_A_ROW = 10;
    private static final int MOST_TITLE_LINES = 20;

    /** Those of a row of node.csv. */
    private static final int FEWEST_CELLS = 3;

    private final Path file;
    private final List<String> columns;
    private final Mistakes mistakes;

    /** The columns are given as a heading would be. */
    Csv(Path file, String columns, Mistakes mistakes) {
        this.file = file;
        this.columns = List.of(columns.split(",", -1));
        this.mistakes = mistakes;
    }

    /** The lines of any of a scenario's files. */
    static List<String> linesOf(Path file) throws ConfigException {
        return YamlFile.textOf(file, "scenario")
                .replace("\uFEFF", "")
                .replace('\u00A0', ' ')
                .replace('\u001A', ' ')
                .lines()
                .toList();
    }

    /** What the reader refuses is noted under the row's line. */
    void forEach(Consumer<Row> reader) throws ConfigException {
        List<String> lines = joinWrappedCells(linesOf(file));
        int lastAbove =
                IntStream.range(0, Math.min(lines.size(), MOST_TITLE_LINES))
                        .filter(index -> namesFirstColumn(lines.get(index)))
                        .findFirst()
                        .orElse(0);
        String heading = null;
        char separator = 0;
        for (int index = 0; index < lines.size() && !mistakes.isFull(); index++) {
            String text = lines.get(index);
            if (COMMENT.matcher(text).matches() || text.strip().equals(heading)) {
                continue;
            }
            if (separator == 0
                    && (index <= lastAbove ? !isSurelyData(text) : isHeading(text, heading))) {
                heading = text.strip();
                continue;
            }
            separator = separator == 0 ? separatorOf(text) : separator;
            var row = new Row(index + 1, columns, split(text, separator));
            mistakes.attempt(file, row.line(), () -> reader.accept(row));
        }
    }

    /**
     * Moves the rest of a row up to its first line, and leaves blanks, so that lines keep their
     * numbers.
     */
    private static List<String> joinWrappedCells(List<String> lines) {
        List<String> rows = new ArrayList<>(lines);
        for (int first = 0; first < rows.size(); first++) {
            String row = rows.get(first);
            int end = first + 1;
            while (isOpen(row) && end < Math.min(rows.size(), first + MOST_LINES_IN_A_ROW)) {
                row = String.join(" ", row, rows.get(end++));
            }
            if (end > first + 1 && !isOpen(row)) {
                rows.set(first, row);
                rows.subList(first + 1, end).replaceAll(_ -> "");
            }
        }
        return rows;
    }

    private static boolean isOpen(String text) {
        return text.chars().filter(each -> each == '"').count() % 2 == 1
                && !text.startsWith("#")
                && OPEN_CELL.matcher(text).matches();
    }

    private boolean namesFirstColumn(String text) {
        return split(text, separatorOf(text)).getFirst().equalsIgnoreCase(columns.getFirst());
    }

    /**
     * For a line where a title or the heading belongs. Tools that have no names for the columns
     * number them.
     */
    private static boolean isSurelyData(String text) {
        List<String> cells =
                split(text, separatorOf(text)).stream().filter(cell -> !cell.isEmpty()).toList();
        return NUMBER_FIRST.matcher(text).matches()
                && cells.size() >= FEWEST_CELLS
                && !cells.equals(
                        IntStream.range(0, cells.size()).mapToObj(Integer::toString).toList());
    }

    /** Below a line that names the first column, a row is data even if its first cell is wrong. */
    private boolean isHeading(String text, @Nullable String above) {
        boolean hasHeading = above != null && namesFirstColumn(above);
        List<String> cells = split(text, separatorOf(text));
        long numbers = cells.stream().filter(cell -> cell.matches("[\\d. ]+")).count();
        return !hasHeading
                && !(NUMBER_FIRST.matcher(text).matches()
                        && cells.size() > 1
                        && !cells.get(1).isEmpty())
                && numbers < 2;
    }

    /** The one that makes the most cells. */
    private static char separatorOf(String text) {
        return (char)
                SEPARATORS
                        .chars()
                        .boxed()
                        .max(
                                Comparator.comparingInt(
                                        each -> split(text, (char) each.intValue()).size()))
                        .orElseThrow()
                        .intValue();
    }

    private static List<String> split(String text, char separator) {
        List<String> cells = new ArrayList<>();
        int start = 0;
        boolean isQuoted = false;
        for (int at = 0; at <= text.length(); at++) {
            if (at == text.length() || (text.charAt(at) == separator && !isQuoted)) {
                cells.add(text.substring(start, at).replace("\"", "").strip());
                start = at + 1;
            } else if (text.charAt(at) == '"') {
                isQuoted = !isQuoted;
            }
        }
        return cells;
    }
}
