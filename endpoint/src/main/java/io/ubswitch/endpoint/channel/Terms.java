package io.ubswitch.endpoint.channel;

import java.nio.ByteBuffer;

/** The settings that all members of a channel must share. */
record Terms(boolean isTotallyOrdered, boolean needsMajority, long timeoutNs) {
    static Terms decode(ByteBuffer from) {
        return new Terms(from.get() != 0, from.get() != 0, from.getLong());
    }

    void encode(ByteBuffer to) {
        to.put((byte) (isTotallyOrdered ? 1 : 0)).put((byte) (needsMajority ? 1 : 0));
        to.putLong(timeoutNs);
    }
}
