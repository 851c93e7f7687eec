package io.ubswitch.lab.report;

import io.ubswitch.fabric.picture.Markup;
import io.ubswitch.fabric.picture.Svg;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.plan.Routes;
import io.ubswitch.lab.run.Result;
import io.ubswitch.lab.run.Result.Flow;
import io.ubswitch.lab.run.Result.LinkLoad;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The topology, with each link coloured by what its busier direction carried. */
final class LoadMap {
    private static final List<String> COLOURS =
            List.of("#f3c76b", "#eb9a3c", "#d9622b", "#ad2e24", "#641220");
    private static final String IDLE = "#cfd4dc";
    private static final int MOST_ROWS = 8;

    private record Direction(Port from, Port to, Flow flow) {}

    private final Result result;
    private final List<Direction> busiestFirst;
    private final long mostBytes;

    LoadMap(Result result) {
        this.result = result;
        busiestFirst =
                result.links().stream()
                        .map(LoadMap::busierDirection)
                        .sorted(Comparator.comparingLong(direction -> -direction.flow.bytes()))
                        .toList();
        mostBytes = busiestFirst.isEmpty() ? 1 : Math.max(1, busiestFirst.getFirst().flow.bytes());
    }

    Markup picture() {
        Map<Port, Svg.Stroke> strokes = new HashMap<>();
        for (Direction direction : busiestFirst) {
            strokes.put(direction.from, strokeOf(direction));
            strokes.put(direction.to, strokeOf(direction));
        }
        return Svg.of(
                Routes.topologyOf(result.plan(), Set.of()),
                link -> Objects.requireNonNull(strokes.get(new Port(link.node(), link.port()))));
    }

    Markup legend() {
        var legend = new Markup().add("%s idle", Report.swatch(IDLE));
        for (int i = 0; i < COLOURS.size(); i++) {
            String most =
                    Units.RATE.of(
                            Units.bitsPerSecond(mostBytes, result.durationNs())
                                    * (i + 1)
                                    / COLOURS.size());
            legend.add("%s ≤ %s", Report.swatch(COLOURS.get(i)), most);
        }
        return legend;
    }

    Markup busiestLinks() {
        var rows = new Markup().add("<tr><th>From<th>To<th>Mean rate<th>Busy<th>Frames<th>Marks");
        for (Direction each : busiestFirst.subList(0, Math.min(MOST_ROWS, busiestFirst.size()))) {
            rows.add(
                    "<tr><td>%s<td>%s<td>%s<td>%.0f%%<td>%,d<td>%,d",
                    result.plan().nameOf(each.from),
                    result.plan().nameOf(each.to),
                    rateOf(each),
                    100 * result.load(each.flow),
                    each.flow.frames(),
                    each.flow.marks());
        }
        return rows;
    }

    private Svg.Stroke strokeOf(Direction direction) {
        double share = (double) direction.flow.bytes() / mostBytes;
        return share == 0
                ? new Svg.Stroke(IDLE, 1, "idle")
                : new Svg.Stroke(
                        COLOURS.get((int) Math.ceil(share * COLOURS.size()) - 1),
                        1.2 + 2.8 * share,
                        rateOf(direction) + " from " + result.plan().nameOf(direction.from.node()));
    }

    private String rateOf(Direction direction) {
        return Units.RATE.of(Units.bitsPerSecond(direction.flow.bytes(), result.durationNs()));
    }

    private static Direction busierDirection(LinkLoad link) {
        return link.fromOne().bytes() >= link.fromOther().bytes()
                ? new Direction(link.cable().one(), link.cable().other(), link.fromOne())
                : new Direction(link.cable().other(), link.cable().one(), link.fromOther());
    }
}
