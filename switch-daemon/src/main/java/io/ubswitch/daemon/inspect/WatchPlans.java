package io.ubswitch.daemon.inspect;

import io.ubswitch.config.Destination;
import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Values;
import io.ubswitch.daemon.control.CommandException;
import io.ubswitch.daemon.json.JsonObject;
import io.ubswitch.daemon.pipeline.RouteCompiler;
import io.ubswitch.forwarding.observe.FrameFilter;
import io.ubswitch.forwarding.observe.Observatory;
import io.ubswitch.forwarding.observe.Sighting;
import io.ubswitch.forwarding.observe.Watch;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.link.Lph;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** Reads what a client wants to watch. */
final class WatchPlans {
    private static final int MAX_TRACED_FRAMES = 1000;

    private WatchPlans() {}

    static Watch.Plan capture(JsonObject arguments, Set<String> portNames) throws CommandException {
        Set<Sighting.Kind> kinds = EnumSet.noneOf(Sighting.Kind.class);
        texts(arguments, "directions").forEach(word -> kinds.add(direction(word)));
        int snapBytes = number(arguments, "snap", 1, Integer.MAX_VALUE, Lph.MAX_FRAME_LENGTH);
        return new Watch.Plan(
                filter(arguments, portNames),
                kinds.isEmpty() ? EnumSet.of(Sighting.Kind.RECEIVED, Sighting.Kind.SENT) : kinds,
                false,
                Math.min(snapBytes, Lph.MAX_FRAME_LENGTH),
                arguments.has("count")
                        ? number(arguments, "count", 1, Integer.MAX_VALUE, 1)
                        : Watch.Plan.NO_LIMIT,
                durationNs(arguments));
    }

    static Watch.Plan liveTrace(JsonObject arguments, Set<String> portNames)
            throws CommandException {
        return new Watch.Plan(
                filter(arguments, portNames),
                EnumSet.of(Sighting.Kind.RECEIVED),
                true,
                Observatory.HEAD_BYTES,
                number(arguments, "count", 1, MAX_TRACED_FRAMES, 1),
                durationNs(arguments));
    }

    static String port(String name, Set<String> portNames) throws CommandException {
        try {
            return Values.portName(name.strip(), portNames);
        } catch (InvalidValueException e) {
            throw CommandException.of(e, Syndrome.PORT_UNKNOWN);
        }
    }

    static Set<String> ports(JsonObject arguments, Set<String> portNames) throws CommandException {
        Set<String> ports = new LinkedHashSet<>();
        for (String name : texts(arguments, "ports")) {
            ports.add(port(name, portNames));
        }
        return ports;
    }

    static List<String> texts(JsonObject arguments, String key) {
        return arguments.has(key) ? arguments.texts(key) : List.of();
    }

    static int number(JsonObject arguments, String key, int min, int max, int usual) {
        return arguments.has(key)
                ? parse(key, arguments.text(key), text -> Values.integer(text, min, max))
                : usual;
    }

    private static FrameFilter filter(JsonObject arguments, Set<String> portNames)
            throws CommandException {
        int lanes = 0;
        for (String lane : texts(arguments, "vls")) {
            lanes |=
                    1 << parse("vl", lane, vl -> Values.integer(vl, 0, LinkSettings.MAX_LANES - 1));
        }
        return new FrameFilter(
                ports(arguments, portNames),
                prefix(arguments, "from"),
                prefix(arguments, "to"),
                prefix(arguments, "host"),
                lanes == 0 ? FrameFilter.ANY_LANE : lanes);
    }

    private static Prefix prefix(JsonObject arguments, String key) {
        return arguments.has(key)
                ? RouteCompiler.prefixOf(parse(key, arguments.text(key), Destination::parse))
                : Prefix.DEFAULT;
    }

    private static long durationNs(JsonObject arguments) {
        return arguments.has("duration_ms")
                ? Duration.ofMillis(number(arguments, "duration_ms", 1, Integer.MAX_VALUE, 1))
                        .toNanos()
                : Watch.Plan.NO_LIMIT;
    }

    private static Sighting.Kind direction(String word) {
        return switch (word.strip().toLowerCase(Locale.ROOT)) {
            case "in" -> Sighting.Kind.RECEIVED;
            case "out" -> Sighting.Kind.SENT;
            case "dropped" -> Sighting.Kind.DROPPED;
            default ->
                    throw new InvalidValueException(
                            word, "is not a direction; use in, out or dropped");
        };
    }

    private static <T> T parse(String key, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (InvalidValueException e) {
            throw new InvalidValueException(key + ": " + e.getMessage());
        }
    }
}
