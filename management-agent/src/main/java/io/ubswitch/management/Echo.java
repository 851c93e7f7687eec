package io.ubswitch.management;

/**
 * A ping or its reply.
 *
 * @param id 48 bits that tie a reply to its request
 * @param dataBytes 0 to {@link #MAX_DATA_BYTES}
 */
public record Echo(
        boolean isReply, long id, int source, int destination, int vl, int lbf, int dataBytes) {
    /** The largest MTU (§D.1.13). */
    public static final int MAX_DATA_BYTES = 8192;

    static final int ID_BITS = 48;
}
