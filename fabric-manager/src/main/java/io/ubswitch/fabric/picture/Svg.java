package io.ubswitch.fabric.picture;

import io.ubswitch.fabric.topology.Topology;
import io.ubswitch.fabric.topology.Topology.Link;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Draws switches as squares and hosts as circles. Pointing at a node or a link names it. */
public final class Svg {
    private static final int WIDTH = 960;
    private static final int MARGIN = 36;
    private static final int ROW_HEIGHT = 120;
    private static final int FREE_HEIGHT = 520;
    private static final int MAX_LABELLED_ACROSS = 32;

    /** How a link is drawn. Wider ones lie on top. */
    public record Stroke(String colour, double width, String note) {
        public static final Stroke PLAIN = new Stroke("#8a94a3", 1.2, "");
    }

    private final Topology topology;
    private final Layout layout;
    private final Markup drawing = new Markup();
    private final int height;
    private final double radius;

    private Svg(Topology topology) {
        this.topology = topology;
        layout = new Layout(topology);
        height = layout.rowCount() == 0 ? FREE_HEIGHT : ROW_HEIGHT * (layout.rowCount() - 1);
        radius = Math.clamp(0.3 * WIDTH / layout.nodesAcross(), 1.5, 10);
    }

    public static Markup of(Topology topology, Function<Link, Stroke> strokes) {
        return new Svg(topology).draw(strokes);
    }

    private Markup draw(Function<Link, Stroke> strokes) {
        drawing.add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' role='img'"
                        + " aria-label='Topology' font-family='sans-serif' font-size='11'"
                        + " text-anchor='middle'>",
                WIDTH + 2 * MARGIN, height + 2 * MARGIN);
        drawing.add("<rect width='100%%' height='100%%' fill='#fff'/>");
        Map<List<Integer>, List<Link>> bundles =
                topology.links().stream().collect(Collectors.groupingBy(Svg::endsOf));
        topology.links().stream()
                .map(link -> Map.entry(link, strokes.apply(link)))
                .sorted(Comparator.comparingDouble(entry -> entry.getValue().width()))
                .forEachOrdered(
                        entry -> {
                            Link link = entry.getKey();
                            int place = bundles.getOrDefault(endsOf(link), List.of()).indexOf(link);
                            drawLink(link, entry.getValue(), place);
                        });
        topology.nodes().forEach(this::drawNode);
        return drawing.add("</svg>");
    }

    /** A link bends if it would hide another: one between the same nodes, or along a row. */
    private void drawLink(Link link, Stroke stroke, int placeInBundle) {
        double x1 = x(link.node());
        double y1 = y(link.node());
        double x2 = x(link.peer());
        double y2 = y(link.peer());
        double bend = 0.1 * (placeInBundle + (y1 == y2 ? 2 : 0));
        drawing.add(
                "<path d='M%.1f %.1fQ%.1f %.1f %.1f %.1f' fill='none' stroke='%s'"
                        + " stroke-width='%.2f'><title>%s port %d to %s port %d%s</title></path>",
                x1,
                y1,
                (x1 + x2) / 2 + bend * (y2 - y1),
                (y1 + y2) / 2 - bend * (x2 - x1),
                x2,
                y2,
                stroke.colour(),
                stroke.width() * Math.min(1, radius / 5),
                topology.name(link.node()),
                link.port(),
                topology.name(link.peer()),
                link.peerPort(),
                stroke.note().isEmpty() ? "" : ": " + stroke.note());
    }

    private void drawNode(int node) {
        String name = topology.name(node);
        if (topology.isHost(node)) {
            drawing.add(
                    "<circle cx='%.1f' cy='%.1f' r='%.1f' fill='#fff'"
                            + " stroke='#1f2937'><title>%s</title></circle>",
                    x(node), y(node), 0.7 * radius, name);
        } else {
            drawing.add(
                    "<rect x='%.1f' y='%.1f' width='%.1f' height='%<.1f' rx='2'"
                            + " fill='#1f2937'><title>%s</title></rect>",
                    x(node) - radius, y(node) - radius, 2 * radius, name);
        }
        if (layout.nodesAcross() <= MAX_LABELLED_ACROSS) {
            drawing.add(
                    "<text x='%.1f' y='%.1f' fill='#1f2937' stroke='#fff' stroke-width='3'"
                            + " paint-order='stroke'>%s</text>",
                    x(node),
                    y(node)
                            + (topology.isHost(node) && layout.rowCount() > 0
                                    ? radius + 10
                                    : -radius - 5),
                    name);
        }
    }

    private double x(int node) {
        return MARGIN + WIDTH * layout.x(node);
    }

    private double y(int node) {
        return MARGIN + height * layout.y(node);
    }

    private static List<Integer> endsOf(Link link) {
        return List.of(link.node(), link.peer());
    }
}
