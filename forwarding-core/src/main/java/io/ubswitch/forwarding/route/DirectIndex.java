package io.ubswitch.forwarding.route;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A trie's answers, laid out by the first 24 bits of the address, so that a lookup in a large table
 * waits for memory once. It has a page for each node 12 bits down. Immutable.
 */
final class DirectIndex {
    private static final int PAGE_BITS = 2 * PrefixTrie.STRIDE;
    private static final int SIZE = 1 << PAGE_BITS;
    private static final @Nullable Paths[] EMPTY_PAGE = new Paths[SIZE];

    static final DirectIndex NONE = new DirectIndex();

    private final @Nullable PrefixTrie[] sources = new PrefixTrie[SIZE];
    private final @Nullable Paths[][] pages = new Paths[SIZE][];

    private DirectIndex() {
        Arrays.fill(pages, EMPTY_PAGE);
    }

    /** The index of a later version of the trie. It shares the pages of the nodes that remain. */
    @SuppressWarnings("ReferenceEquality") // A change makes new nodes on its path, and no others.
    DirectIndex updatedTo(PrefixTrie trie) {
        var index = new DirectIndex();
        for (int page = 0; page < SIZE; page++) {
            PrefixTrie node = twoDown(trie, page);
            index.sources[page] = node;
            if (node != null) {
                index.pages[page] = node == sources[page] ? pages[page] : pageOf(node);
            }
        }
        return index;
    }

    /**
     * The longest match, or null if only the trie can tell: none has 13 to 24 bits, or some more.
     */
    @Nullable Paths lookup(long high) {
        int bits = (int) (high >>> (Long.SIZE - 2 * PAGE_BITS));
        return pages[bits >>> PAGE_BITS][bits & (SIZE - 1)];
    }

    private static @Nullable Paths[] pageOf(PrefixTrie node) {
        @Nullable Paths[] page = new Paths[SIZE];
        for (int bits = 0; bits < SIZE; bits++) {
            page[bits] = twoDown(node, bits) == null ? node.lookup(aligned(bits), 0) : null;
        }
        return page;
    }

    private static @Nullable PrefixTrie twoDown(PrefixTrie node, int bits) {
        PrefixTrie child = node.child(aligned(bits));
        return child == null ? null : child.child(aligned(bits) << PrefixTrie.STRIDE);
    }

    private static long aligned(int bits) {
        return (long) bits << (Long.SIZE - PAGE_BITS);
    }
}
