package io.ubswitch.forwarding.route;

import org.jspecify.annotations.Nullable;

/** One immutable version of a switch's routes. The longest prefix wins, then the default. */
public final class RouteTable {
    public static final RouteTable EMPTY =
            new RouteTable(PrefixTrie.EMPTY, PrefixTrie.EMPTY, PrefixTrie.EMPTY, null);

    private final PrefixTrie cna;
    private final PrefixTrie ipv4;
    private final PrefixTrie ipv6;
    private final @Nullable Paths defaultPaths;

    private RouteTable(
            PrefixTrie cna, PrefixTrie ipv4, PrefixTrie ipv6, @Nullable Paths defaultPaths) {
        this.cna = cna;
        this.ipv4 = ipv4;
        this.ipv6 = ipv6;
        this.defaultPaths = defaultPaths;
    }

    /** The next version, with this route set, or removed if {@code paths} is null. */
    public RouteTable with(Prefix prefix, @Nullable Paths paths) {
        return switch (prefix.family()) {
            case CNA -> new RouteTable(change(cna, prefix, paths), ipv4, ipv6, defaultPaths);
            case IPV4 -> new RouteTable(cna, change(ipv4, prefix, paths), ipv6, defaultPaths);
            case IPV6 -> new RouteTable(cna, ipv4, change(ipv6, prefix, paths), defaultPaths);
            case ANY -> new RouteTable(cna, ipv4, ipv6, paths);
        };
    }

    /** A 16-bit CNA is looked up as the 24-bit one of the same value. */
    public @Nullable Paths lookupCna(int destination) {
        return orDefault(cna.lookup(Prefix.alignCna(destination), 0));
    }

    public @Nullable Paths lookupIpv4(int destination) {
        return orDefault(ipv4.lookup(Prefix.alignIpv4(destination), 0));
    }

    public @Nullable Paths lookupIpv6(long high, long low) {
        return orDefault(ipv6.lookup(high, low));
    }

    private @Nullable Paths orDefault(@Nullable Paths match) {
        return match != null ? match : defaultPaths;
    }

    private static PrefixTrie change(PrefixTrie trie, Prefix prefix, @Nullable Paths paths) {
        return trie.with(prefix.high(), prefix.low(), prefix.length(), paths);
    }
}
