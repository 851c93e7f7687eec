package io.ubswitch.lab.plan;

import io.ubswitch.config.InvalidValueException;
import io.ubswitch.config.Quantity;
import io.ubswitch.config.Values;
import io.ubswitch.endpoint.transport.Profile;
import io.ubswitch.fabric.routing.RoutingEngine;
import io.ubswitch.link.LinkSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a lab's nodes behave. Files and the command line set these by the same names. */
public final class Settings {
    public enum Scheduler {
        /** A lower lane always goes first. */
        PRIORITY,
        WEIGHTED
    }

    public enum Repair {
        OFF,
        GO_BACK_N,
        SELECTIVE
    }

    public enum Congestion {
        NONE,
        CAQM,
        LDCP,
        DCQCN
    }

    public enum FlowControl {
        CREDITS,
        /** The lanes of a link draw on one pool. */
        SHARED,
        /** Full queues drop frames. */
        NONE
    }

    /** One setting, with the value that it has unless it is set. */
    public record Key<T>(String name, T usual, Function<String, T> parser) {}

    /** The value of a size or a time that the runner works out from the links. */
    public static final long AUTOMATIC = 0;

    public static final int MAX_WEIGHT = 100;
    public static final long MAX_BUFFER_BYTES = 8 << 20;

    /** The routing that suits the topology, or the routes that the lab gives. */
    public static final String USUAL_ROUTING = "auto";

    public static final Key<String> ROUTING =
            new Key<>("routing", USUAL_ROUTING, Settings::engineName);
    public static final Key<Scheduler> SCHEDULER = choice("scheduler", Scheduler.PRIORITY);
    public static final Key<Map<Integer, Integer>> WEIGHTS =
            new Key<>("weights", Map.of(), text -> byLane(text, MAX_WEIGHT));
    public static final Key<Repair> RETRANSMISSION = choice("retransmission", Repair.SELECTIVE);
    public static final Key<Long> RETRY_TIMEOUT =
            new Key<>("retry-timeout", AUTOMATIC, Amounts::delay);
    public static final Key<Congestion> CONGESTION = choice("congestion", Congestion.NONE);
    public static final Key<FlowControl> FLOW_CONTROL = choice("flow-control", FlowControl.CREDITS);
    public static final Key<Long> BUFFER =
            new Key<>(
                    "buffer",
                    AUTOMATIC,
                    text ->
                            Quantity.SIZE.parse(
                                    text, LinkSettings.MIN_LANE_BYTES, MAX_BUFFER_BYTES));
    public static final Key<Integer> LANES =
            number("lanes", LinkSettings.MAX_LANES, LinkSettings.MAX_LANES);
    public static final Key<Integer> CHANNELS = number("channels", 1, Profile.MAX_CHANNELS);
    public static final Key<Boolean> SPRAY = flag("spray");
    public static final Key<Boolean> DETOURS = flag("detours");
    public static final Key<Boolean> ADAPTIVE = flag("adaptive");
    public static final Key<Boolean> ACCESS_SPRAY = flag("access-spray");
    public static final Key<Boolean> ACCESS_DETOURS = flag("access-detours");
    public static final Key<Integer> LOAD_SIZE = new Key<>("load-size", 512, Settings::accessSize);
    public static final Key<Integer> STORE_SIZE =
            new Key<>("store-size", 512, Settings::accessSize);
    public static final Key<Integer> SEED = new Key<>("seed", 1, Amounts::count);

    public static final List<Key<?>> KEYS =
            List.of(
                    ROUTING,
                    SCHEDULER,
                    WEIGHTS,
                    RETRANSMISSION,
                    RETRY_TIMEOUT,
                    CONGESTION,
                    FLOW_CONTROL,
                    BUFFER,
                    LANES,
                    CHANNELS,
                    SPRAY,
                    DETOURS,
                    ADAPTIVE,
                    ACCESS_SPRAY,
                    ACCESS_DETOURS,
                    LOAD_SIZE,
                    STORE_SIZE,
                    SEED);

    public static final Settings USUAL = new Settings(Map.of());

    private final Map<String, Object> values;

    private Settings(Map<String, Object> values) {
        this.values = values;
    }

    public static Key<?> keyNamed(String name) {
        List<String> names = KEYS.stream().map(Key::name).toList();
        return KEYS.get(names.indexOf(Values.choice(name, names.toArray(String[]::new))));
    }

    /** Reads pairs such as {@code 7:1,8:3}. */
    public static Map<Integer, Integer> byLane(String text, int most) {
        Map<Integer, Integer> numbers = new TreeMap<>();
        for (String pair : text.split("[,;]", -1)) {
            String[] parts = pair.split("[:=]", -1);
            if (parts.length == 2) {
                numbers.put(Values.lane(parts[0]), Values.integer(parts[1], 1, most));
            } else if (!pair.isBlank()) {
                throw new InvalidValueException(
                        pair, "is not a lane and a number; write pairs, as in 7:1,8:3");
            }
        }
        return numbers;
    }

    @SuppressWarnings("unchecked") // Only with() adds values, each of its key's type.
    public <T> T get(Key<T> key) {
        return (T) values.getOrDefault(key.name(), key.usual());
    }

    public <T> Settings with(Key<T> key, T value) {
        return with(new Settings(Map.of(key.name(), value)));
    }

    public <T> Settings withText(Key<T> key, String text) {
        return with(key, key.parser().apply(text));
    }

    /** These, but for what the others set. */
    public Settings with(Settings others) {
        Map<String, Object> merged = new HashMap<>(values);
        merged.putAll(others.values);
        return new Settings(merged);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Settings settings && values.equals(settings.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    private static <E extends Enum<E>> Key<E> choice(String name, E usual) {
        return new Key<>(name, usual, text -> Amounts.choice(text, usual.getDeclaringClass()));
    }

    private static Key<Boolean> flag(String name) {
        return new Key<>(name, false, Values::flag);
    }

    private static Key<Integer> number(String name, int usual, int most) {
        return new Key<>(name, usual, text -> Values.integer(text, 1, most));
    }

    private static String engineName(String text) {
        if (text.equalsIgnoreCase(USUAL_ROUTING)) {
            return USUAL_ROUTING;
        }
        return RoutingEngine.named(text).label();
    }

    private static int accessSize(String text) {
        int bytes = (int) Quantity.SIZE.parse(text, 64, 4096);
        if (Integer.bitCount(bytes) != 1) {
            throw new InvalidValueException(
                    text, "is not allowed; use a power of two from 64 to 4096");
        }
        return bytes;
    }
}
