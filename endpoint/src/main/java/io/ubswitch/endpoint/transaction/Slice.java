package io.ubswitch.endpoint.transaction;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The part of a transaction that has one TASSN and gets one response (section 7.3.1). */
final class Slice {
    /** The most bytes in a slice of a Write or a Read over RTP. A Send is never sliced. */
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

    /** The latest attempt, while the transport has it and it may read the work's memory. */
    @Nullable Request attempt;

    int opcode;

    /** The three bits of ODR. */
    int order;

    int remoteId;
    long start;
    long length;
    int retries;
    int waitedPeriods;

    /** The place of its latest attempt among all on its conduit. */
    long serial;

    private long receivedBytes;

    /**
     * Whether the work's next slice is the one that must follow all its data (section 7.4.2.1.2).
     */
    static boolean isLastPacketNext(Work work, int mtu) {
        return endsWithEffect(work) && work.length - work.slicedBytes <= mtu;
    }

    /** Takes the next part of the work, of at most so many bytes if it can be divided. */
    void cutFrom(Work source, int mostBytes, int mtu) {
        work = source;
        opcode = source.opcode;
        order = source.order;
        remoteId = source.remoteId;
        start = source.slicedBytes;
        length = source.length - start;
        if (endsWithEffect(source)) {
            cutAroundLastPacket(source, mostBytes, mtu);
        } else if (opcode == TaOpcode.WRITE
                || opcode == TaOpcode.READ
                || opcode == TaOpcode.PREFETCH_TGT) {
            length = Math.min(length, mostBytes);
        } else if (opcode == TaOpcode.WRITEBACK) {
            length = Math.min(length, mtu);
        }
        if (source.owner.service().isCompact()) {
            length = Long.highestOneBit(length);
        }
        order |=
                source.completesInOrder && TaOpcode.isMessage(opcode)
                        ? Btah.ODR_COMPLETION_ORDER
                        : 0;
        retries = 0;
        begin(State.SENT);
        source.slicedBytes += length;
        source.isSliced = source.slicedBytes == source.length;
        source.openSlices++;
    }

    boolean awaitsResponse() {
        return state == State.SENT || state == State.CANCELLED;
    }

    /** Whether the last packet has been sent, before which no success can be true. */
    boolean hasLeft() {
        return attempt == null || attempt.hasLeft();
    }

    /**
     * Whatever is still sent, or sent again, goes as poison: the target has no more use for the
     * data, and its memory may soon be the user's again.
     */
    void stopSending() {
        if (attempt != null) {
            attempt.poison();
            attempt = null;
        }
    }

    /** Whether it is a message that the transport has delivered, and that has had no answer. */
    boolean isUnansweredMessage() {
        return awaitsResponse() && attempt == null && TaOpcode.isMessage(opcode);
    }

    boolean isOrderedMessage() {
        return (order & Btah.ODR_COMPLETION_ORDER) != 0;
    }

    void prepareRetry() {
        retries++;
        begin(work == null || work.hasFailed() ? State.CANCELLED : State.SENT);
    }

    void onAccepted(boolean isStored) {
        if (work != null) {
            work.isStored &= isStored;
        }
    }

    void fail(Syndrome cause) {
        if (work != null) {
            // The target cannot tell why data was poisoned, but this side can.
            work.fail(work.data().isUsable() ? cause : Syndrome.SEGMENT_CLOSED);
        }
    }

    /** Stores one packet of a successful response to a Read or an atomic. */
    void onData(Packet packet) {
        if (work == null || work.hasFailed()) {
            return;
        }
        boolean isCompact = packet.has(Header.ATAH_COMPACT);
        int bytes = packet.payloadLength();
        long position = start + receivedBytes;
        long expected = opcode == TaOpcode.ATOMIC_STORE ? 0 : length;
        receivedBytes += bytes;
        if (Atah.poison(
                packet.buffer(), packet.at(isCompact ? Header.ATAH_COMPACT : Header.ATAH))) {
            fail(Syndrome.RESPONSE_POISONED);
        } else if ((packet.has(Header.OFSTETAH) && Offsets.of(packet) != Offsets.encode(position))
                || (packet.isLast()
                        ? receivedBytes != expected
                        : opcode != TaOpcode.READ || receivedBytes >= expected)) {
            fail(Syndrome.RESPONSE_LENGTH_MISMATCH);
        } else if (!store(work, position, packet)) {
            fail(Syndrome.SEGMENT_CLOSED);
        }
    }

    private static boolean endsWithEffect(Work work) {
        return work.opcode == TaOpcode.WRITE_WITH_IMMEDIATE
                || work.opcode == TaOpcode.WRITE_WITH_NOTIFY;
    }

    /** The last packet is a slice of its own, and strongly ordered behind the others. */
    private void cutAroundLastPacket(Work source, int mostBytes, int mtu) {
        if (length > mtu) {
            opcode = TaOpcode.WRITE;
            order = Math.max(order, Btah.ODR_RO);
            length = Math.min((length - 1) / mtu * mtu, mostBytes);
        } else if (source.length > length) {
            order = Btah.ODR_SO;
        }
    }

    private void begin(State next) {
        state = next;
        receivedBytes = 0;
        waitedPeriods = 0;
    }

    /** An atomic's result travels highest byte first, as the specification draws it. */
    private boolean store(Work target, long position, Packet packet) {
        MemorySegment buffer = packet.buffer();
        long at = packet.payloadOffset();
        int bytes = packet.payloadLength();
        if (opcode == TaOpcode.READ) {
            return target.data().store(target.offset + position, buffer, at, bytes);
        }
        byte[] result = target.inline();
        for (int i = 0; i < bytes; i++) {
            result[i] = buffer.get(JAVA_BYTE, at + bytes - 1 - i);
        }
        return target.region.store(target.offset, result, bytes);
    }
}
