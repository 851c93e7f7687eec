package io.ubswitch.perf.soak.load;

import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.lab.DataPattern;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Names a message in 32 bits, which travel in its user-defined header. Its bytes and its immediate
 * value follow from them, so the receiver needs no copy.
 *
 * @param life the sender's, modulo 16
 * @param isAnswered whether the sender will hear of it; the others have serials of their own
 * @param isFirst whether the sender cannot know what the receiver had last
 */
record Label(int life, int slot, boolean isAnswered, boolean isFirst, int serial) {
    /** A Management message has no user-defined header, so its label follows its MGMTETAH. */
    static final int MANAGEMENT_OFFSET = 8;

    static final int MANAGEMENT_HEAD_BYTES = 16;

    private static final int SERIALS = 1 << 18;
    private static final int TRANSPORT_BITS = 3;
    private static final List<TransportMode> TRANSPORTS = List.of(TransportMode.values());

    Label {
        life &= 0xF;
        serial &= SERIALS - 1;
    }

    static Label of(int bits) {
        return new Label(
                bits >>> 28,
                bits >>> 20 & 0xFF,
                (bits & 2 * SERIALS) != 0,
                (bits & SERIALS) != 0,
                bits);
    }

    int bits() {
        return life << 28
                | slot << 20
                | (isAnswered ? 2 * SERIALS : 0)
                | (isFirst ? SERIALS : 0)
                | serial;
    }

    Label next() {
        return new Label(life, slot, isAnswered, false, serial + 1);
    }

    /** The next message that gets no answer. The low bits of its serial name its transport. */
    Label nextOver(TransportMode transport) {
        return new Label(
                life, slot, false, false, (serial | TRANSPORT_BITS) + 1 + transport.ordinal());
    }

    /** Of a message that gets no answer. */
    TransportMode transport() {
        return TRANSPORTS.get(serial & TRANSPORT_BITS);
    }

    long immediate() {
        return bits() * 0x9E37_79B9_7F4A_7C15L;
    }

    /** The length is part of the pattern, so a message that was cut short is wrong throughout. */
    void fill(MemorySegment message) {
        new DataPattern((int) message.byteSize()).fill(message, position());
    }

    long wrongBytes(MemorySegment message) {
        return new DataPattern((int) message.byteSize()).wrongBytes(message, position());
    }

    private long position() {
        return Integer.toUnsignedLong(bits()) << 10;
    }
}
