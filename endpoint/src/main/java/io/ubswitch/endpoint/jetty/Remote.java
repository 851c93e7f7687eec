package io.ubswitch.endpoint.jetty;

import io.ubswitch.wire.transaction.Mtetah;

/**
 * An imported segment or Jetty.
 *
 * @param incarnation the life of the peer that it belongs to, or {@link #ANY_LIFE}
 * @param id the TokenID, or the whole MTETAH that names a Jetty or a group
 * @param address the UB address of a segment's first byte
 */
public record Remote(int cna, long incarnation, int id, long address, long length, int token) {
    public static final long ANY_LIFE = 0;

    /** The bits of a TokenID, and those of an MTETAH that hold the TCID. */
    public static final int ID_MASK = 0xF_FFFF;

    /** The bits of an MTETAH that mark a group. */
    public static final int GROUP = Mtetah.TC_TYPE_GROUP << 20;

    private static final int HINT_SHIFT = 24;

    public static boolean areOneLife(long first, long second) {
        return first == second || first == ANY_LIFE || second == ANY_LIFE;
    }

    public Remote withHint(int hint) {
        int named = id & (1 << HINT_SHIFT) - 1;
        return new Remote(cna, incarnation, hint << HINT_SHIFT | named, address, length, token);
    }

    public Remote withToken(int value) {
        return new Remote(cna, incarnation, id, address, length, value);
    }
}
