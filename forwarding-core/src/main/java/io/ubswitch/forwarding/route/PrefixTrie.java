package io.ubswitch.forwarding.route;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An immutable longest-prefix trie; a change copies only the nodes on its path. A node covers six
 * bits of address, and stores its children and routes densely, each found by counting the bits set
 * below it in a 64-bit map. So memory follows the number of routes, and a CNA takes four steps.
 *
 * @param fullBits routes that use all six of this node's bits, numbered by those bits
 * @param shortBits routes that use n of them, 0 to 5, numbered 2^n + those bits
 */
@SuppressWarnings("ArrayRecordComponent") // Private to this package, and never compared.
record PrefixTrie(
        long childBits,
        PrefixTrie[] children,
        long fullBits,
        Paths[] fullRoutes,
        long shortBits,
        Paths[] shortRoutes) {

    static final PrefixTrie EMPTY =
            new PrefixTrie(0, new PrefixTrie[0], 0, new Paths[0], 0, new Paths[0]);

    static final int STRIDE = 6;

    /** For each six bits, the short routes that match them. Longer ones have higher numbers. */
    private static final long[] MATCHING_SHORT = new long[1 << STRIDE];

    static {
        for (int bits = 0; bits < MATCHING_SHORT.length; bits++) {
            for (int length = 0; length < STRIDE; length++) {
                MATCHING_SHORT[bits] |= 1L << shortNumber(bits, length);
            }
        }
    }

    @Nullable Paths lookup(long addressHigh, long addressLow) {
        Paths best = null;
        PrefixTrie node = this;
        for (long high = addressHigh, low = addressLow; ; high = shift(high, low), low <<= STRIDE) {
            int bits = topBits(high);
            long shortMatches = node.shortBits & MATCHING_SHORT[bits];
            if (has(node.fullBits, bits)) {
                best = node.fullRoutes[rank(node.fullBits, bits)];
            } else if (shortMatches != 0) {
                int longest = Long.SIZE - 1 - Long.numberOfLeadingZeros(shortMatches);
                best = node.shortRoutes[rank(node.shortBits, longest)];
            }
            if (!has(node.childBits, bits)) {
                return best;
            }
            node = node.children[rank(node.childBits, bits)];
        }
    }

    /** This trie with the prefix set to these paths, or removed if they are null. */
    PrefixTrie with(long high, long low, int length, @Nullable Paths paths) {
        int bits = topBits(high);
        if (length < STRIDE) {
            int number = shortNumber(bits, length);
            return new PrefixTrie(
                    childBits,
                    children,
                    fullBits,
                    fullRoutes,
                    mark(shortBits, number, paths),
                    put(shortRoutes, shortBits, number, paths));
        }
        if (length == STRIDE) {
            return new PrefixTrie(
                    childBits,
                    children,
                    mark(fullBits, bits, paths),
                    put(fullRoutes, fullBits, bits, paths),
                    shortBits,
                    shortRoutes);
        }
        PrefixTrie before = has(childBits, bits) ? children[rank(childBits, bits)] : EMPTY;
        PrefixTrie after = before.with(shift(high, low), low << STRIDE, length - STRIDE, paths);
        PrefixTrie child = after.isEmpty() ? null : after;
        return new PrefixTrie(
                mark(childBits, bits, child),
                put(children, childBits, bits, child),
                fullBits,
                fullRoutes,
                shortBits,
                shortRoutes);
    }

    /** The node for the bits that follow, if there is one. */
    @Nullable PrefixTrie child(long high) {
        int bits = topBits(high);
        return has(childBits, bits) ? children[rank(childBits, bits)] : null;
    }

    /** Whether exactly this prefix has a route. */
    boolean holds(long high, long low, int length) {
        if (length <= STRIDE) {
            int bits = topBits(high);
            return length == STRIDE
                    ? has(fullBits, bits)
                    : has(shortBits, shortNumber(bits, length));
        }
        PrefixTrie child = child(high);
        return child != null && child.holds(shift(high, low), low << STRIDE, length - STRIDE);
    }

    boolean isEmpty() {
        return (childBits | fullBits | shortBits) == 0;
    }

    private static int topBits(long high) {
        return (int) (high >>> (Long.SIZE - STRIDE));
    }

    static long shift(long high, long low) {
        return high << STRIDE | topBits(low);
    }

    private static int shortNumber(int bits, int length) {
        return (1 << length) + (bits >> (STRIDE - length));
    }

    private static boolean has(long map, int number) {
        return (map >>> number & 1) != 0;
    }

    private static int rank(long map, int number) {
        return Long.bitCount(map & ((1L << number) - 1));
    }

    private static long mark(long map, int number, @Nullable Object value) {
        return value == null ? map & ~(1L << number) : map | 1L << number;
    }

    /** A copy of a dense array with one entry added, replaced or, for null, removed. */
    private static <T> T[] put(T[] entries, long map, int number, @Nullable T value) {
        int index = rank(map, number);
        int tailFrom = has(map, number) ? index + 1 : index;
        int tailTo = value == null ? index : index + 1;
        T[] result = Arrays.copyOf(entries, entries.length - tailFrom + tailTo);
        System.arraycopy(entries, tailFrom, result, tailTo, entries.length - tailFrom);
        if (value != null) {
            result[index] = value;
        }
        return result;
    }
}
