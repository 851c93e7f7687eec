package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.transport.Packet;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.transaction.Ofstetah;

/** Positions as OFSTETAH holds them: in KiB, in 24 bits (section 7.2.7). */
public final class Offsets {
    private static final int MASK = 0xFF_FFFF;

    /** A message is one slice, so all its offsets must fit. In a longer Read they wrap. */
    public static final long MAX_MESSAGE_BYTES = (MASK + 1L) * Ofstetah.UNIT_BYTES;

    private Offsets() {}

    static int encode(long position) {
        return (int) (position / Ofstetah.UNIT_BYTES) & MASK;
    }

    /** The packet's Offset field. */
    static int of(Packet packet) {
        return Ofstetah.offset(packet.buffer(), packet.at(Header.OFSTETAH));
    }
}
