package io.ubswitch.endpoint.rpc;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks whether a server still has some calls, which it may have lost in a restart or with their
 * Responses. The format is the project's own.
 */
record Probe(int channel, List<Integer> ids) {
    private static final int TYPE = 15;
    private static final int HEAD_BYTES = 4;

    /** Returns null for any other message. */
    static @Nullable Probe get(ByteBuffer from) {
        if (from.remaining() < HEAD_BYTES || from.get(0) != Wire.firstByte(TYPE)) {
            return null;
        }
        int channel = Wire.get24(from.position(1));
        List<Integer> ids = new ArrayList<>();
        while (from.remaining() >= Integer.BYTES) {
            ids.add(from.getInt());
        }
        return new Probe(channel, ids);
    }

    ByteBuffer encode() {
        ByteBuffer to = Wire.allocate(HEAD_BYTES + ids.size() * Integer.BYTES);
        Wire.put24(to.put(Wire.firstByte(TYPE)), channel);
        ids.forEach(to::putInt);
        return to.flip();
    }
}
