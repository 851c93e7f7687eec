package io.ubswitch.lab.report;

import io.ubswitch.fabric.picture.Markup;

/** A drawing with time from left to right. */
public final class Chart {
    private static final int LEFT = 70;
    private static final int TOP = 12;
    private static final int WIDTH = 400;
    private static final int HEIGHT = 170;
    private static final int MOST_TICKS = 5;

    private final Markup drawing = new Markup();
    private final double endNs;

    public Chart(String name, long endNs) {
        this.endNs = (double) Math.max(1, endNs);
        drawing.add(
                "<svg class='chart' viewBox='0 0 %d %d' role='img' aria-label='%s'>",
                LEFT + WIDTH + 30, TOP + HEIGHT + 24, name);
        long step = (long) tickStep(this.endNs);
        for (long ns = 0; ns <= endNs; ns += step) {
            drawing.add(
                    "<path d='M%.1f %dv%d' stroke='#e3e6eb'/><text x='%1$.1f' y='%d'"
                            + " text-anchor='middle'>%s</text>",
                    x(ns), TOP, HEIGHT, TOP + HEIGHT + 17, Units.TIME.of((double) ns));
        }
    }

    /** Draws the scale of values, and returns the round value at its top. */
    public double addScale(double highest, Units units) {
        double step = tickStep(highest);
        int ticks = Math.max(1, (int) Math.ceil(highest / step));
        for (int tick = 0; tick <= ticks; tick++) {
            double share = (double) tick / ticks;
            drawing.add("<path d='M%d %.1fh%d' stroke='#e3e6eb'/>", LEFT, y(share), WIDTH);
            addLabel(share, units.of(tick * step));
        }
        return ticks * step;
    }

    /** Heights are shares of the whole, from the bottom. */
    public void addLabel(double height, String text) {
        drawing.add(
                "<text x='%d' y='%.1f' text-anchor='end'>%s</text>", LEFT - 6, y(height) + 4, text);
    }

    /** Each height holds from the end before it, or from zero, to its own. */
    public void addSteps(long[] endsNs, double[] heights, String colour) {
        var path = new Markup().add("M%.1f %.1f", x(0), y(0));
        for (int i = 0; i < endsNs.length; i++) {
            path.add("V%.1fH%.1f", y(heights[i]), x(endsNs[i]));
        }
        drawing.add(
                "<path d='%sV%.1f' stroke='%s' stroke-width='1.5' fill='%<s' fill-opacity='.15'/>",
                path, y(0), colour);
    }

    /** Joins points. A lone one is drawn as a dot. */
    public void addLine(long[] timesNs, double[] heights, String colour) {
        var path = new Markup().add("M%.1f %.1f", x(timesNs[0]), y(heights[0]));
        for (int i = 0; i < timesNs.length; i++) {
            path.add("L%.1f %.1f", x(timesNs[i]), y(heights[i]));
        }
        drawing.add(
                "<path d='%s' stroke='%s' stroke-width='2' stroke-linecap='round' fill='none'/>",
                path, colour);
    }

    /** One of several rows, counted from the top. */
    public void addBar(int row, int rows, long fromNs, long toNs, String colour, String note) {
        double pitch = (double) HEIGHT / rows;
        double thickness = Math.min(18, pitch > 4 ? 0.75 * pitch : pitch);
        drawing.add(
                "<rect x='%.1f' y='%.2f' width='%.1f' height='%.2f'"
                        + " fill='%s'><title>%s</title></rect>",
                x(fromNs),
                TOP + (row + 0.5) * pitch - thickness / 2,
                Math.max(1, x(toNs) - x(fromNs)),
                thickness,
                colour,
                note);
    }

    public Markup finish() {
        return drawing.add("</svg>");
    }

    private double x(long ns) {
        return LEFT + WIDTH * (double) ns / endNs;
    }

    private static double y(double height) {
        return TOP + HEIGHT * (1 - height);
    }

    /** 1, 2 or 5 times a power of ten. */
    private static double tickStep(double range) {
        for (double power = 1; ; power *= 10) {
            for (int digit : new int[] {1, 2, 5}) {
                if (digit * power * MOST_TICKS >= range) {
                    return digit * power;
                }
            }
        }
    }
}
