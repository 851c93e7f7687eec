package io.ubswitch.forwarding.route;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One immutable version of a switch's routes. The longest prefix wins, then the default. */
public final class RouteTable {
    public static final RouteTable EMPTY =
            new RouteTable(Family.EMPTY, Family.EMPTY, Family.EMPTY, null, 0);

    /** A trie of fewer routes stays in the cache. */
    private static final int LARGE_SIZE = 4096;

    /** The routes of one kind of address. */
    record Family(PrefixTrie trie, DirectIndex index) {
        static final Family EMPTY = new Family(PrefixTrie.EMPTY, DirectIndex.NONE);

        Family with(Prefix prefix, @Nullable Paths paths) {
            return new Family(
                    trie.with(prefix.high(), prefix.low(), prefix.length(), paths),
                    DirectIndex.NONE);
        }

        Family indexedAfter(Family earlier) {
            return new Family(trie, earlier.index.updatedTo(trie));
        }
    }

    /** A route as it was set. */
    public record Entry(Prefix prefix, Paths paths) {}

    final Family cna;
    final Family ipv4;
    final Family ipv6;
    private final @Nullable Paths defaultPaths;
    private final int size;

    private RouteTable(
            Family cna, Family ipv4, Family ipv6, @Nullable Paths defaultPaths, int size) {
        this.cna = cna;
        this.ipv4 = ipv4;
        this.ipv6 = ipv6;
        this.defaultPaths = defaultPaths;
        this.size = size;
    }

    /** The next version, with this route set, or removed if {@code paths} is null. */
    public RouteTable with(Prefix prefix, @Nullable Paths paths) {
        return switch (prefix.family()) {
            case CNA ->
                    new RouteTable(
                            cna.with(prefix, paths),
                            ipv4,
                            ipv6,
                            defaultPaths,
                            sizeAfter(cna, prefix, paths));
            case IPV4 ->
                    new RouteTable(
                            cna,
                            ipv4.with(prefix, paths),
                            ipv6,
                            defaultPaths,
                            sizeAfter(ipv4, prefix, paths));
            case IPV6 ->
                    new RouteTable(
                            cna,
                            ipv4,
                            ipv6.with(prefix, paths),
                            defaultPaths,
                            sizeAfter(ipv6, prefix, paths));
            case ANY -> new RouteTable(cna, ipv4, ipv6, paths, size);
        };
    }

    /** Whether there is a route for exactly this prefix. */
    public boolean holds(Prefix prefix) {
        return prefix.family() == Prefix.Family.ANY
                ? defaultPaths != null
                : familyOf(prefix).trie.holds(prefix.high(), prefix.low(), prefix.length());
    }

    /** The same routes, made fast if they are many, at a cost that follows what has changed. */
    public RouteTable indexedAfter(RouteTable earlier) {
        return isLarge()
                ? new RouteTable(
                        cna.indexedAfter(earlier.cna),
                        ipv4.indexedAfter(earlier.ipv4),
                        ipv6,
                        defaultPaths,
                        size)
                : this;
    }

    /** A 16-bit CNA is looked up as the 24-bit one of the same value. */
    public @Nullable Paths lookupCna(int destination) {
        return lookup(cna, Prefix.alignCna(destination), 0);
    }

    public @Nullable Paths lookupIpv4(int destination) {
        return lookup(ipv4, Prefix.alignIpv4(destination), 0);
    }

    public @Nullable Paths lookupIpv6(long high, long low) {
        return lookup(ipv6, high, low);
    }

    /** The route that a lookup of this address finds, with its prefix. It is slow. */
    public Optional<Entry> match(Prefix address) {
        Family family = familyOf(address);
        int length = address.length();
        while (length >= 0 && !family.trie.holds(address.high(), address.low(), length)) {
            length--;
        }
        Prefix prefix = length < 0 ? Prefix.DEFAULT : address.truncatedTo(length);
        return Optional.ofNullable(lookup(family, address.high(), address.low()))
                .map(paths -> new Entry(prefix, paths));
    }

    boolean isLarge() {
        return size >= LARGE_SIZE;
    }

    private @Nullable Paths lookup(Family family, long high, long low) {
        Paths match = isLarge() ? family.index.lookup(high) : null;
        match = match != null ? match : family.trie.lookup(high, low);
        return match != null ? match : defaultPaths;
    }

    private Family familyOf(Prefix prefix) {
        return switch (prefix.family()) {
            case CNA -> cna;
            case IPV4 -> ipv4;
            case IPV6 -> ipv6;
            case ANY -> Family.EMPTY;
        };
    }

    private int sizeAfter(Family family, Prefix prefix, @Nullable Paths paths) {
        boolean wasThere = family.trie.holds(prefix.high(), prefix.low(), prefix.length());
        return size + (paths != null ? 1 : 0) - (wasThere ? 1 : 0);
    }
}
