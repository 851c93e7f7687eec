package io.ubswitch.perf.compare;

import io.ubswitch.fabric.picture.Markup;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The ratios as bars on a logarithmic scale, with their ranges and their targets. */
final class RatioChart {
    /** Rates and latencies are drawn apart, since they are better in opposite directions. */
    enum Kind {
        RATES("Rate of ubswitch over that of the peer: further right is better"),
        LATENCIES("Latency of ubswitch over that of the peer: further left is better");

        private final String title;

        Kind(String title) {
            this.title = title;
        }

        String title() {
            return title;
        }
    }

    private static final int LEFT = 250;
    private static final int PLOT_WIDTH = 440;
    private static final int WIDTH = LEFT + PLOT_WIDTH + 130;
    private static final int TOP = 44;
    private static final int LINE_HEIGHT = 26;
    private static final int FOOT_HEIGHT = 58;
    private static final int MOST_TICKS = 9;

    /** The chart brings its own background, so it stays readable on a page of either shade. */
    private static final String STYLE =
            """
            <style>
            svg { --paper: #fff; --ink: #1f2328; --grid: #d8dee4; --met: #4c9be8; --missed: #f0a04b }
            @media (prefers-color-scheme: dark) {
              svg { --paper: #161b22; --ink: #e6edf3; --grid: #363c45; --met: #2f72c4; --missed: #b8681b }
            }
            text { font: 13px sans-serif; fill: var(--ink) }
            .title { font-weight: bold }
            .paper { fill: var(--paper) }
            .grid { stroke: var(--grid) }
            .line { stroke: var(--ink); fill: none }
            .target { fill: var(--ink); stroke: var(--paper) }
            .met { fill: var(--met) }
            .missed { fill: var(--missed) }
            </style>\
            """;

    private final Markup svg = new Markup();
    private final List<Comparison> lines;

    /** The ends of the scale, as powers of two. */
    private final int lowest;

    private final int highest;

    private RatioChart(List<Comparison> lines) {
        this.lines = lines;
        double least = 1;
        double most = 1;
        for (Comparison line : lines) {
            Spread ratio = line.ratio().orElseThrow();
            least = Math.min(least, Math.min(ratio.min(), line.goal().limit()));
            most = Math.max(most, Math.max(ratio.max(), line.goal().limit()));
        }
        lowest = (int) Math.ceil(log2(least)) - 1;
        highest = (int) Math.floor(log2(most)) + 1;
    }

    /** Empty if no ratio of this kind was measured. */
    static Optional<String> draw(Kind kind, List<Comparison> comparisons) {
        List<Comparison> lines =
                comparisons.stream()
                        .filter(it -> it.goal().metric().isBetterHigh() == (kind == Kind.RATES))
                        .filter(Comparison::isJudged)
                        .filter(it -> it.ratio().filter(ratio -> ratio.min() > 0).isPresent())
                        .toList();
        return lines.isEmpty() ? Optional.empty() : Optional.of(new RatioChart(lines).draw(kind));
    }

    private String draw(Kind kind) {
        int bottom = TOP + lines.size() * LINE_HEIGHT;
        int height = bottom + FOOT_HEIGHT;
        svg.add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'"
                        + " viewBox='0 0 %1$d %2$d' role='img' aria-label='%s'>",
                WIDTH, height, kind.title());
        svg.add(STYLE);
        svg.add("<rect class='paper' width='%d' height='%d' rx='6'/>", WIDTH, height);
        svg.add("<text class='title' x='16' y='26'>%s</text>", kind.title());
        drawScale(bottom);
        for (int line = 0; line < lines.size(); line++) {
            drawLine(lines.get(line), TOP + line * LINE_HEIGHT + LINE_HEIGHT / 2);
        }
        drawLegend(height - 16);
        return svg.add("</svg>").toString();
    }

    private void drawScale(int bottom) {
        int step = Math.ceilDiv(highest - lowest, MOST_TICKS);
        for (int power = Math.ceilDiv(lowest, step) * step; power <= highest; power += step) {
            double ratio = Math.pow(2, power);
            String label = power < 0 ? "1/" + Math.round(1 / ratio) : "" + Math.round(ratio);
            svg.add(
                    "<path class='%s' d='M%.1f %dV%d'/>"
                            + "<text x='%2$.1f' y='%d' text-anchor='middle'>%s</text>",
                    power == 0 ? "line" : "grid", x(ratio), TOP, bottom, bottom + 16, label);
        }
    }

    private void drawLine(Comparison line, int y) {
        Spread ratio = line.ratio().orElseThrow();
        String verdict = line.isMet().orElseThrow() ? "met" : "missed";
        svg.add(
                "<text x='%d' y='%d' text-anchor='end'>%s / %s</text>",
                LEFT - 12,
                y + 4,
                line.goal().metric().qualify(line.result().row().name()),
                Objects.requireNonNull(line.peer()).label());
        double end = x(ratio.median());
        drawBar(verdict, Math.min(x(1), end), Math.abs(end - x(1)), y);
        drawRange(x(ratio.min()), x(ratio.max()), y);
        drawTarget(x(line.goal().limit()), y);
        svg.add(
                "<text x='%d' y='%d'>%s, %s</text>",
                LEFT + PLOT_WIDTH + 16, y + 4, Spread.digits(ratio.median()), verdict);
    }

    private void drawLegend(int y) {
        drawBar("met", LEFT, 20, y);
        drawBar("missed", LEFT + 80, 20, y);
        drawTarget(LEFT + 195, y);
        drawRange(LEFT + 275, LEFT + 295, y);
        String label = "<text x='%d' y='%d'>%s</text>";
        svg.add(label, LEFT + 26, y + 4, "met");
        svg.add(label, LEFT + 106, y + 4, "missed");
        svg.add(label, LEFT + 207, y + 4, "target");
        svg.add(label, LEFT + 301, y + 4, "range of the rounds");
    }

    private void drawBar(String verdict, double left, double width, int y) {
        svg.add(
                "<rect class='%s' x='%.1f' y='%d' width='%.1f' height='16'/>",
                verdict, left, y - 8, width);
    }

    private void drawRange(double left, double right, int y) {
        svg.add("<path class='line' d='M%.1f %dv8v-4H%.1fv-4v8'/>", left, y - 4, right);
    }

    private void drawTarget(double x, int y) {
        svg.add("<path class='target' d='M%.1f %dl6 7l-6 7l-6 -7z'/>", x, y - 7);
    }

    private double x(double ratio) {
        return LEFT + PLOT_WIDTH * (log2(ratio) - lowest) / (highest - lowest);
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }
}
