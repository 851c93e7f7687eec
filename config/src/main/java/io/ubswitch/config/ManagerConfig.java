package io.ubswitch.config;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A fabric manager's settings.
 *
 * @param engine one of {@link #ENGINES}
 * @param admitsAll whether nodes that are not listed may join too
 * @param ipv4Network a /8; a node's address has its CNA as the last 24 bits
 * @param ipv6Network likewise a /104
 */
public record ManagerConfig(
        String engine,
        Duration sweep,
        boolean admitsAll,
        List<Node> nodes,
        Destination ipv4Network,
        Destination ipv6Network) {
    public static final List<String> ENGINES =
            List.of("min-hop", "up-down", "fat-tree", "dimension-order", "layered");
    public static final int DEFAULT_UPI = 1;
    public static final ManagerConfig DEFAULT =
            new ManagerConfig(
                    "layered",
                    Duration.ofSeconds(2),
                    true,
                    List.of(),
                    Destination.parse("10.0.0.0/8"),
                    Destination.parse("fd00::/104"));

    /**
     * A node that is listed. It is known by its GUID, or else by the one that follows from its
     * name, or else by the one that an endpoint with this CNA has.
     *
     * @param guid 32 hexadecimal digits
     */
    public record Node(Optional<String> name, Optional<String> guid, OptionalInt cna, int upi) {}

    public ManagerConfig {
        nodes = List.copyOf(nodes);
    }

    public ManagerConfig withEngine(String other) {
        return new ManagerConfig(other, sweep, admitsAll, nodes, ipv4Network, ipv6Network);
    }

    /** An engine's label. It ignores letter case and punctuation, and knows OpenSM's names too. */
    public static Optional<String> engineNamed(String name) {
        return Optional.ofNullable(
                switch (name.toLowerCase(Locale.ROOT).replaceAll("[\\p{Punct}\\s]", "")) {
                    case "minhop", "minimumhop" -> "min-hop";
                    case "updown", "updn" -> "up-down";
                    case "fattree", "ftree" -> "fat-tree";
                    case "dimensionorder", "dor" -> "dimension-order";
                    case "layered", "lash", "dfsssp" -> "layered";
                    default -> null;
                });
    }
}
