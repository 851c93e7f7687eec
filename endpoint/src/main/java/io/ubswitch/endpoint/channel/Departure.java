package io.ubswitch.endpoint.channel;

import java.nio.ByteBuffer;

/** The end of a member, which left or failed. */
record Departure(long id, int cna, long round, boolean hasFailed) {
    static Departure decode(ByteBuffer from) {
        return new Departure(from.getLong(), from.getInt(), from.getLong(), from.get() != 0);
    }

    void encode(ByteBuffer to) {
        to.putLong(id).putInt(cna).putLong(round).put((byte) (hasFailed ? 1 : 0));
    }
}
