package io.ubswitch.cli.top;

import io.ubswitch.cli.output.Amounts;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A sample as lines of text, whole or fitted to a window. */
public final class TopView {
    private static final String NONE = "-";
    private static final int HEADER_LINES = 4;

    /** The most that an amount takes, so that columns stay in place from sample to sample. */
    private static final int AMOUNT_WIDTH = 5;

    private record Row(String name, String state, Rates rates, String resent) {}

    /** In a narrow window, the columns of least worth go first. */
    private record Column(String heading, int worth, Function<Row, String> cell) {}

    private static final List<Column> COLUMNS =
            List.of(
                    amount("RX/s", 9, Rates::rxFrames),
                    amount("RXbit/s", 2, rates -> rates.rxBytes() * Byte.SIZE),
                    amount("TX/s", 10, Rates::txFrames),
                    amount("TXbit/s", 3, rates -> rates.txBytes() * Byte.SIZE),
                    amount("QUEUED", 8, Rates::queuedBytes),
                    new Column("CREDIT", 6, row -> credit(row.rates().creditCells())),
                    new Column("STALL", 4, row -> percent(row.rates().stalled())),
                    amount("MARK/s", 5, Rates::marked),
                    amount("DROP/s", 7, Rates::dropped),
                    new Column("RESENT/s", 1, Row::resent));

    /** Trouble comes before traffic. */
    private static final Comparator<Sample.Port> MOST_NOTABLE_FIRST =
            Comparator.comparing(
                            Sample.Port::rates,
                            Comparator.comparing((Rates it) -> it.dropped() + it.stalled() > 0)
                                    .thenComparingDouble(it -> it.rxBytes() + it.txBytes()))
                    .reversed();

    private final Sample sample;
    private final boolean showsLanes;

    public TopView(Sample sample, boolean showsLanes) {
        this.sample = sample;
        this.showsLanes = showsLanes;
    }

    public String whole() {
        return String.join("\n", fit(Integer.MAX_VALUE, Integer.MAX_VALUE)) + "\n";
    }

    List<String> fit(int width, int height) {
        List<Row> rows = sample.ports().stream().flatMap(this::rowsOf).toList();
        int hidden = 0;
        if (rows.size() > height - HEADER_LINES) {
            int room = Math.max(0, height - HEADER_LINES - 1);
            hidden = rows.size() - room;
            rows =
                    sample.ports().stream()
                            .sorted(MOST_NOTABLE_FIRST)
                            .flatMap(this::rowsOf)
                            .limit(room)
                            .toList();
        }
        List<String> lines = new ArrayList<>(List.of(totals(), timing(), ""));
        lines.addAll(table(rows, width));
        if (hidden > 0) {
            lines.add(hidden + " quieter rows do not fit");
        }
        return lines.stream().limit(Math.max(0, height)).map(line -> cut(line, width)).toList();
    }

    private Stream<Row> rowsOf(Sample.Port port) {
        var own = new Row(port.name(), port.state(), port.rates(), Amounts.scaled(port.resent()));
        return Stream.concat(
                Stream.of(own),
                port.lanes().entrySet().stream()
                        .filter(_ -> showsLanes)
                        .map(lane -> new Row(" vl" + lane.getKey(), "", lane.getValue(), NONE)));
    }

    private String totals() {
        return "%s  ports up %d/%d  frames/s in %s, out %s, dropped %s"
                .formatted(
                        DateTimeFormatter.ofPattern("HH:mm:ss")
                                .format(sample.time().atZone(ZoneId.systemDefault())),
                        sample.ports().stream().filter(port -> port.state().equals("up")).count(),
                        sample.ports().size(),
                        total(Rates::rxFrames),
                        total(Rates::txFrames),
                        total(Rates::dropped));
    }

    private String timing() {
        return "load %s  longest cycle %s  in switch: p50 %s, p99 %s"
                .formatted(
                        sample.loads().stream()
                                .map(TopView::percent)
                                .collect(Collectors.joining(" ")),
                        Amounts.duration(sample.longestCycleNs()),
                        bound(sample.transitNs(0.5)),
                        bound(sample.transitNs(0.99)));
    }

    private String total(ToDoubleFunction<Rates> value) {
        return Amounts.scaled(
                sample.ports().stream().map(Sample.Port::rates).mapToDouble(value).sum());
    }

    private static List<String> table(List<Row> rows, int width) {
        int nameWidth = Math.min(widest(rows, "PORT", Row::name), Math.max(8, width / 3));
        int stateWidth = widest(rows, "STATE", Row::state);
        List<Column> columns = new ArrayList<>(COLUMNS);
        while (columns.size() > 1
                && nameWidth + 1 + stateWidth + columns.stream().mapToInt(TopView::widthOf).sum()
                        > width) {
            columns.remove(
                    columns.stream().min(Comparator.comparingInt(Column::worth)).orElseThrow());
        }
        List<String> lines = new ArrayList<>();
        lines.add(
                left("PORT", nameWidth)
                        + " "
                        + left("STATE", stateWidth)
                        + cells(columns, Column::heading));
        for (Row row : rows) {
            lines.add(
                    left(row.name(), nameWidth)
                            + " "
                            + left(row.state(), stateWidth)
                            + cells(columns, column -> column.cell().apply(row)));
        }
        return lines;
    }

    private static String cells(List<Column> columns, Function<Column, String> content) {
        var line = new StringBuilder();
        for (Column column : columns) {
            String text = content.apply(column);
            line.repeat(' ', Math.max(1, widthOf(column) - text.length())).append(text);
        }
        return line.toString();
    }

    private static int widthOf(Column column) {
        return 1 + Math.max(AMOUNT_WIDTH, column.heading().length());
    }

    private static int widest(List<Row> rows, String heading, Function<Row, String> cell) {
        return rows.stream()
                .map(cell)
                .mapToInt(TopView::length)
                .reduce(heading.length(), Math::max);
    }

    private static String left(String text, int width) {
        return length(text) > width
                ? cut(text, width - 1) + "~"
                : text + " ".repeat(width - length(text));
    }

    private static String cut(String text, int width) {
        return length(text) > width ? text.substring(0, text.offsetByCodePoints(0, width)) : text;
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static Column amount(String heading, int worth, ToDoubleFunction<Rates> value) {
        return new Column(heading, worth, row -> Amounts.scaled(value.applyAsDouble(row.rates())));
    }

    private static String credit(OptionalLong cells) {
        return cells.isPresent() ? Long.toString(cells.getAsLong()) : NONE;
    }

    private static String percent(double share) {
        return Math.round(share * 100) + "%";
    }

    private static String bound(OptionalLong ns) {
        if (ns.isEmpty()) {
            return NONE;
        }
        return ns.getAsLong() == Sample.BEYOND ? ">1s" : "<" + Amounts.duration(ns.getAsLong());
    }
}
