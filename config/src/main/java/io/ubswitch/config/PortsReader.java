package io.ubswitch.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads the entries under {@code ports}, and checks them against each other. */
final class PortsReader {
    static final List<String> KEYS =
            List.of(
                    "name",
                    "type",
                    "listen",
                    "peer",
                    "npi",
                    "rate",
                    "mtu",
                    "lanes",
                    "link-timeout",
                    "queue-limit",
                    "priority",
                    "weights",
                    "mark-from",
                    "mark-all");

    private static final List<String> LINK_KEYS = List.of("lanes", "link-timeout");
    private static final int MAX_NPI = 0xFF_FFFF;
    private static final int MAX_NPI_COUNT = 4096;
    private static final int MAX_WEIGHT = 1000;
    private static final long MIN_RATE_BITS_PER_SECOND = 1_000;
    private static final long MAX_RATE_BITS_PER_SECOND = 10_000_000_000_000L;
    private static final int MIN_QUEUE_BYTES = 64 << 10;
    private static final int MAX_QUEUE_BYTES = 1 << 30;
    private static final Duration MIN_LINK_TIMEOUT = Duration.ofMillis(20);

    private final List<PortConfig> ports = new ArrayList<>();
    private final Map<String, Integer> linesByName = new LinkedHashMap<>();
    private final Map<HostPort, Integer> linesByListen = new LinkedHashMap<>();

    List<PortConfig> ports() {
        return ports;
    }

    /** Faulty ports too, so that their routes are not reported as well. */
    Set<String> names() {
        return linesByName.keySet();
    }

    void read(Fields fields) {
        fields.require("name", "a");
        fields.require("listen", "127.0.0.1:9000");
        fields.require("peer", "127.0.0.1:9001");
        Optional<String> name = fields.value("name", text -> newName(text, fields.lineOf("name")));
        Optional<HostPort> listen =
                fields.value("listen", text -> newListen(text, fields.lineOf("listen")));
        Optional<HostPort> peer = fields.value("peer", text -> peer(text, listen));
        PortType type = fields.value("type", PortsReader::type).orElse(PortType.UDP);
        if (type != PortType.UDP) {
            LINK_KEYS.stream()
                    .filter(fields::has)
                    .forEach(
                            key ->
                                    fields.fault(
                                            key,
                                            "a "
                                                    + type.label()
                                                    + " port has no link; remove the key, or use"
                                                    + " 'type: udp'"));
        }
        Optional<List<Integer>> npi = npi(fields);
        OptionalLong rate =
                fields.value("rate", ConfigReader.unlessOff(PortsReader::rate))
                        .flatMap(Function.identity())
                        .map(OptionalLong::of)
                        .orElse(OptionalLong.empty());
        OptionalInt mtu =
                fields.value("mtu", text -> OptionalInt.of(Values.integer(text, 576, 65_535)))
                        .orElse(OptionalInt.empty());
        int lanes =
                fields.value("lanes", text -> Values.integer(text, 1, PortConfig.MAX_LANES))
                        .orElse(PortConfig.MAX_LANES);
        Duration linkTimeout =
                fields.value("link-timeout", text -> ConfigReader.duration(text, MIN_LINK_TIMEOUT))
                        .orElse(PortConfig.DEFAULT_LINK_TIMEOUT);
        QueueConfig queues = queues(fields);
        if (name.isPresent() && listen.isPresent() && peer.isPresent()) {
            ports.add(
                    new PortConfig(
                            name.get(),
                            type,
                            listen.get(),
                            peer.get(),
                            npi,
                            rate,
                            mtu,
                            lanes,
                            linkTimeout,
                            queues));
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

    private HostPort newListen(String text, int line) {
        HostPort listen = HostPort.parse(text);
        linesByListen.forEach(
                (taken, takenLine) -> {
                    if (taken.overlaps(listen)) {
                        throw new InvalidValueException(
                                text,
                                "is taken by "
                                        + taken
                                        + " on line "
                                        + takenLine
                                        + "; give each port its own address");
                    }
                });
        linesByListen.put(listen, line);
        return listen;
    }

    private static HostPort peer(String text, Optional<HostPort> listen) {
        HostPort peer = HostPort.parse(text);
        if (peer.isWildcard()) {
            throw new InvalidValueException(
                    text, "is a wildcard; give the one address that the other end listens on");
        }
        if (listen.isPresent()) {
            HostPort local = listen.get();
            if (local.equals(peer)) {
                throw new InvalidValueException(
                        text,
                        "is the port's own address; give the one that the other end listens on");
            }
            if ((local.isIpv4() && peer.isIpv6()) || (local.isIpv6() && peer.isIpv4())) {
                throw new InvalidValueException(
                        text, "cannot be reached from " + local + "; make both IPv4 or both IPv6");
            }
        }
        return peer;
    }

    private static PortType type(String text) {
        for (PortType type : PortType.values()) {
            if (type.label().equalsIgnoreCase(text)) {
                return type;
            }
        }
        String labels =
                Arrays.stream(PortType.values())
                        .map(PortType::label)
                        .collect(Collectors.joining(" or "));
        throw new InvalidValueException(text, "is not a port type; use " + labels);
    }

    private static long rate(String text) {
        return Quantity.RATE.parse(text, MIN_RATE_BITS_PER_SECOND, MAX_RATE_BITS_PER_SECOND);
    }

    private static Optional<List<Integer>> npi(Fields fields) {
        if (fields.isBlank("npi")) {
            fields.fault(
                    "npi",
                    "has no value; list the partitions, write [] to pass no IP frame, or remove the"
                            + " key to pass all");
        }
        // Section 5.3.3: id 0 is invalid.
        List<Integer> ids = fields.values("npi", text -> Values.integer(text, 1, MAX_NPI));
        if (ids.size() > MAX_NPI_COUNT) {
            fields.fault(
                    "npi", ids.size() + " partitions are too many; the limit is " + MAX_NPI_COUNT);
        }
        return fields.has("npi") ? Optional.of(ids) : Optional.empty();
    }

    private static QueueConfig queues(Fields fields) {
        QueueConfig defaults =
                fields.value(
                                "queue-limit",
                                text -> QueueConfig.withLimit(size(text, MIN_QUEUE_BYTES)))
                        .orElse(QueueConfig.DEFAULT);
        Optional<Integer> from = fields.value("mark-from", text -> size(text, 0));
        Optional<Integer> all = fields.value("mark-all", text -> size(text, from.orElse(0)));
        // A threshold that is left out gives way to the one that is set.
        int markAll = all.orElse(Math.max(defaults.markAllBytes(), from.orElse(0)));
        int markFrom = from.orElse(Math.min(defaults.markFromBytes(), markAll));
        List<Integer> priority = fields.values("priority", PortsReader::vl);
        return new QueueConfig(
                defaults.limitBytes(), priority, weights(fields, priority), markFrom, markAll);
    }

    private static int size(String text, int minBytes) {
        return (int) Quantity.SIZE.parse(text, minBytes, MAX_QUEUE_BYTES);
    }

    private static int vl(String text) {
        return Values.integer(text, 0, PortConfig.MAX_LANES - 1);
    }

    private static Map<Integer, Integer> weights(Fields fields, List<Integer> priority) {
        Map<Integer, Integer> weights = new HashMap<>();
        YamlNode node = fields.node("weights").orElse(new YamlNode.Sequence(0, List.of()));
        if (node instanceof YamlNode.Mapping mapping) {
            for (YamlNode.Entry entry : mapping.entries()) {
                Optional<Integer> weight =
                        fields.parse(
                                "weights",
                                entry.value(),
                                text -> Values.integer(text, 1, MAX_WEIGHT));
                YamlNode key = new YamlNode.Scalar(entry.line(), entry.key());
                fields.parse("weights", key, text -> weightedVl(text, weights.keySet(), priority))
                        .ifPresent(vl -> weights.put(vl, weight.orElse(1)));
            }
        } else if (!(node instanceof YamlNode.Sequence list && list.items().isEmpty())) {
            fields.fault(
                    "weights",
                    "found " + node.describe() + "; give each VL its weight, as in {0: 1, 1: 4}");
        }
        return weights;
    }

    private static int weightedVl(String text, Set<Integer> weighted, List<Integer> priority) {
        int vl = vl(text);
        if (weighted.contains(vl)) {
            throw new InvalidValueException(text, "is repeated; give each VL one weight");
        }
        if (priority.contains(vl)) {
            throw new InvalidValueException(
                    text, "is also under 'priority', where weights do not count; remove one");
        }
        return vl;
    }
}
