package io.ubswitch.endpoint.channel;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;

/**
 * What a member has of the channel's pages. Each set lies within the one before it.
 *
 * @param mapped the pages that it receives
 * @param live those that have their contents
 * @param whole those that lack none of its own puts either
 */
record Holdings(BitSet mapped, BitSet live, BitSet whole) {
    static Holdings decode(ByteBuffer from) {
        var holdings = new Holdings(decodePages(from), decodePages(from), decodePages(from));
        holdings.live.and(holdings.mapped);
        holdings.whole.and(holdings.live);
        return holdings;
    }

    void encode(ByteBuffer to) {
        for (BitSet pages : List.of(mapped, live, whole)) {
            byte[] bytes = pages.toByteArray();
            to.putShort((short) bytes.length).put(bytes);
        }
    }

    private static BitSet decodePages(ByteBuffer from) {
        byte[] bytes = new byte[Short.toUnsignedInt(from.getShort())];
        if (bytes.length > Pages.COUNT / Byte.SIZE) {
            throw new IllegalArgumentException("too many pages");
        }
        from.get(bytes);
        return BitSet.valueOf(bytes);
    }
}
