package io.ubswitch.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the entries under {@code ports}, and checks them against each other. */
final class PortsReader {
    static final List<String> KEYS_OF_SOME_TYPES =
            Arrays.stream(PortType.values())
                    .flatMap(type -> ownKeys(type).stream())
                    .distinct()
                    .toList();

    static final List<String> KEYS =
            concatenate(
                    List.of("name", "type", "admin"),
                    KEYS_OF_SOME_TYPES,
                    PolicyKeys.KEYS,
                    QueueKeys.KEYS,
                    List.of("faults"));

    private final Function<String, Path> path;
    private final List<PortConfig> ports = new ArrayList<>();
    private final Map<String, Integer> linesByName = new LinkedHashMap<>();
    private final ListenAddresses addresses = new ListenAddresses();
    private final AeronKeys streams = new AeronKeys(addresses);
    private final SocketKeys sockets = new SocketKeys(addresses);
    private final DeviceKeys devices = new DeviceKeys();

    PortsReader(Function<String, Path> path) {
        this.path = path;
    }

    List<PortConfig> ports() {
        return ports;
    }

    /** Faulty ports too, so that their routes are not reported as well. */
    Set<String> names() {
        return linesByName.keySet();
    }

    void read(Fields fields) {
        fields.require("name", "a");
        Optional<String> name = fields.value("name", text -> newName(text, fields.lineOf("name")));
        Optional<PortType> named = fields.value("type", PortsReader::type);
        if (named.isEmpty() && fields.has("type")) {
            return; // Nothing says which keys it should have.
        }
        PortType type = named.orElse(PortType.UDP);
        refuseKeysOfOtherTypes(fields, type);
        Optional<Medium> medium = medium(fields, type);
        LinkConfig link = type.hasLink() ? LinkKeys.read(fields, path) : LinkConfig.DEFAULT;
        PolicyConfig policy = PolicyKeys.read(fields, type);
        QueueConfig queues = QueueKeys.read(fields);
        FaultConfig faults =
                fields.within("faults", FaultKeys.KEYS)
                        .map(keys -> FaultKeys.read(keys, type.hasLink()))
                        .orElse(FaultConfig.NONE);
        FaultKeys.conflict(faults, link).ifPresent(text -> fields.fault("faults", text));
        AdminState admin = fields.value("admin", AdminState::parse).orElse(AdminState.UP);
        if (name.isPresent() && medium.isPresent()) {
            ports.add(
                    new PortConfig(
                            name.get(), type, medium.get(), link, policy, queues, faults, admin));
        }
    }

    private Optional<Medium> medium(Fields fields, PortType type) {
        return switch (type) {
            case AERON -> streams.read(fields, path);
            case UDP, RAW -> sockets.read(fields);
            case TUN, UBOE -> devices.read(fields);
        };
    }

    /** The keys that this type has and some other does not. */
    static List<String> ownKeys(PortType type) {
        return switch (type) {
            case AERON -> concatenate(AeronKeys.KEYS, LinkKeys.KEYS);
            case UDP -> concatenate(SocketKeys.KEYS, LinkKeys.KEYS);
            case RAW -> SocketKeys.KEYS;
            case TUN, UBOE -> DeviceKeys.KEYS;
        };
    }

    private static void refuseKeysOfOtherTypes(Fields fields, PortType type) {
        for (String key : KEYS_OF_SOME_TYPES) {
            if (fields.has(key) && !ownKeys(type).contains(key)) {
                List<String> owners =
                        Arrays.stream(PortType.values())
                                .filter(other -> ownKeys(other).contains(key))
                                .map(other -> "'type: " + other.label() + "'")
                                .toList();
                fields.fault(
                        key,
                        "a port of type %s has no such setting; remove the key, or use %s"
                                .formatted(type.label(), String.join(" or ", owners)));
            }
        }
    }

    private String newName(String text, int line) {
        Integer earlier = linesByName.putIfAbsent(Values.name(text), line);
        if (earlier != null) {
            throw new InvalidValueException(
                    text, "is already the port on line " + earlier + "; rename one");
        }
        return text;
    }

    static PortType type(String text) {
        String[] labels =
                Arrays.stream(PortType.values()).map(PortType::label).toArray(String[]::new);
        return PortType.valueOf(Values.choice(text, labels).toUpperCase(Locale.ROOT));
    }

    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    private static List<String> concatenate(List<String>... lists) {
        return Stream.of(lists).flatMap(List::stream).toList();
    }
}
