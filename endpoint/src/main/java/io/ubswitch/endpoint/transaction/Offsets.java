package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.transaction.Ofstetah;

/**
 * Positions as OFSTETAH holds them: in KiB, in 24 bits (section 7.2.7). In a long Read they wrap.
 */
final class Offsets {
    private static final int MASK = 0xFF_FFFF;

    private Offsets() {}

    static int encode(long position) {
        return (int) (position / Ofstetah.UNIT_BYTES) & MASK;
    }

    /** The packet's Offset field. */
    static int of(Packet packet) {
        return Ofstetah.offset(packet.buffer(), packet.at(Header.OFSTETAH));
    }
}
