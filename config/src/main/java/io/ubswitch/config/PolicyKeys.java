package io.ubswitch.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys of a port that make its {@link PolicyConfig}. */
final class PolicyKeys {
    static final List<String> KEYS =
            List.of("npi", "npi-in", "npi-out", "trusted", "sl-to-vl", "dscp-to-vl", "vl-map");

    private static final int MAX_NPI_COUNT = 4096;
    private static final int MAX_SL = 15;
    private static final int MAX_DSCP = 63;

    private PolicyKeys() {}

    static PolicyConfig read(Fields fields, PortType type) {
        return new PolicyConfig(
                npi(fields),
                fields.value("npi-in", Npi::parse),
                fields.value("npi-out", Npi::parse),
                fields.value("trusted", Values::flag).orElse(type.hasLink()),
                lanes(fields, "sl-to-vl", MAX_SL),
                lanes(fields, "dscp-to-vl", MAX_DSCP),
                lanes(fields, "vl-map", LinkConfig.MAX_LANES - 1));
    }

    static void write(PolicyConfig policy, PortType type, Tree tree) {
        policy.npi().ifPresent(held -> tree.put("npi", held.stream().map(Npi::written).toList()));
        policy.npiIn().ifPresent(npi -> tree.put("npi-in", npi.written()));
        policy.npiOut().ifPresent(npi -> tree.put("npi-out", npi.written()));
        tree.putUnless(type.hasLink(), "trusted", policy.isTrusted());
        tree.putUnless(Map.of(), "sl-to-vl", policy.laneBySl());
        tree.putUnless(Map.of(), "dscp-to-vl", policy.laneByDscp());
        tree.putUnless(Map.of(), "vl-map", policy.laneByLane());
    }

    private static Optional<List<Npi>> npi(Fields fields) {
        if (fields.isBlank("npi")) {
            fields.fault(
                    "npi",
                    "has no value; list the partitions, write [] to pass no IP frame, or remove the"
                            + " key to pass all");
        }
        List<Npi> held = fields.values("npi", Npi::parse);
        if (held.size() > MAX_NPI_COUNT) {
            fields.fault(
                    "npi", held.size() + " partitions are too many; the limit is " + MAX_NPI_COUNT);
        }
        return fields.has("npi") ? Optional.of(held) : Optional.empty();
    }

    private static Map<Integer, Integer> lanes(Fields fields, String key, int maxFrom) {
        return fields.pairs(key, text -> Values.integer(text, 0, maxFrom), Values::lane);
    }
}
