package io.ubswitch.fabric.discovery;

import io.ubswitch.fabric.routing.Choice;
import io.ubswitch.management.message.RoutePage;
import io.ubswitch.management.message.Way;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Converts between a route as the nodes hold it and as the routing engines do. */
public final class Ways {
    private Ways() {}

    public static Choice toChoice(List<Way> ways) {
        return Choice.of(
                ways.stream().mapToInt(Way::port).toArray(),
                ways.stream().mapToInt(Way::cost).toArray());
    }

    /** The cheapest ports, as many as a route may have. */
    public static List<Way> of(Choice choice) {
        return IntStream.range(0, choice.count())
                .mapToObj(index -> new Way(choice.port(index), choice.cost(index)))
                .sorted(Comparator.comparingInt(Way::cost))
                .limit(RoutePage.MAX_WAYS)
                .toList();
    }
}
