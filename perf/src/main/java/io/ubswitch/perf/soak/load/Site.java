package io.ubswitch.perf.soak.load;

import io.ubswitch.config.HostPort;
import io.ubswitch.config.Values;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.ContextBuilder;
import io.ubswitch.lab.Host;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Where an endpoint attaches.
 *
 * @param keys those of {@link #KEYS} that are given, with values as a config file has them
 */
public record Site(Map<String, String> keys) implements Serializable {
    public static final List<String> KEYS =
            List.of("cna", "name", "listen", "via", "stream", "aeron-dir", "key-file");

    /** Throws {@link InvalidValueException} or {@link IllegalArgumentException} for a bad value. */
    public ContextBuilder context() {
        ContextBuilder builder = Context.builder();
        keys.forEach(
                (key, value) -> {
                    switch (key) {
                        case "cna" -> builder.cna(Values.cna(value));
                        case "name" -> builder.name(value);
                        case "listen" -> builder.listen(Host.resolve(HostPort.parse(value)));
                        case "via" -> builder.peer(Host.resolve(HostPort.parse(value)));
                        case "stream" -> builder.aeron(Values.integer(value, 1, Integer.MAX_VALUE));
                        case "aeron-dir" -> builder.aeronDriver(Path.of(value), false);
                        case "key-file" -> builder.keyFile(Path.of(value));
                        default ->
                                throw new IllegalArgumentException(
                                        "%s is not a key; use %s"
                                                .formatted(
                                                        Values.quote(key),
                                                        String.join(", ", KEYS)));
                    }
                });
        return builder;
    }
}
