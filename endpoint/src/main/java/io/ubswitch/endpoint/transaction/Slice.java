package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.transport.Packet;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.TaOpcode;
import org.jspecify.annotations.Nullable;

/** The part of a transaction that has one TASSN and gets one response (section 7.3.1). */
final class Slice {
    /** The most bytes in a slice of a Write or a Read. A Send is never sliced. */
    static final int MAX_BYTES = 64 * 1024;

    enum State {
        SENT,
        /** The target was not ready, and it must be sent again. */
        REFUSED,
        /** Sent again as poison, only so that the target stops waiting for it. */
        CANCELLED,
        ANSWERED
    }

    State state = State.ANSWERED;

    /** Null once the work has been flushed. */
    @Nullable Work work;

    int opcode;
    int remoteId;
    long start;
    long length;
    private long receivedBytes;

    /** Takes the next part of the work. */
    void cutFrom(Work source) {
        work = source;
        state = State.SENT;
        opcode = source.opcode;
        remoteId = source.remoteId;
        start = source.slicedBytes;
        length =
                opcode == TaOpcode.SEND
                        ? source.length
                        : Math.min(MAX_BYTES, source.length - start);
        receivedBytes = 0;
        source.slicedBytes += length;
        source.openSlices++;
    }

    boolean awaitsResponse() {
        return state == State.SENT || state == State.CANCELLED;
    }

    void prepareRetry() {
        state = work == null || work.hasFailed() ? State.CANCELLED : State.SENT;
        receivedBytes = 0;
    }

    void fail(Syndrome cause) {
        if (work != null) {
            // The target cannot tell why data was poisoned, but this side can.
            work.fail(work.region.isUsable() ? cause : Syndrome.SEGMENT_CLOSED);
        }
    }

    /** Stores one packet of a successful Read response. */
    void onReadData(Packet packet) {
        if (work == null || work.hasFailed()) {
            return;
        }
        int bytes = packet.payloadLength();
        long position = start + receivedBytes;
        receivedBytes += bytes;
        if (Atah.poison(packet.buffer(), packet.at(Header.ATAH))) {
            fail(Syndrome.RESPONSE_POISONED);
        } else if (Offsets.of(packet) != Offsets.encode(position)
                || (packet.isLast() ? receivedBytes != length : receivedBytes >= length)) {
            fail(Syndrome.RESPONSE_LENGTH_MISMATCH);
        } else if (!work.region.store(
                work.offset + position, packet.buffer(), packet.payloadOffset(), bytes)) {
            fail(Syndrome.SEGMENT_CLOSED);
        }
    }
}
