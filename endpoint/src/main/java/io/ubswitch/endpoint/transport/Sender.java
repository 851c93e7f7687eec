package io.ubswitch.endpoint.transport;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.wire.transport.Nlp;
import io.ubswitch.wire.transport.Rtph;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sending half of an RTP channel: go-back-N with fast retransmit (section 6.4.2.2). */
final class Sender {
    private final ChannelTerms terms;
    private final FrameWriter frames;
    private final ChannelUser user;
    private final Tally tally;
    private final RetryTimer timer;
    private final int mtu;
    private final int window;
    private final int ackRequestMask;

    // The operations not yet acknowledged, and among them the one that holds the next packet.
    private @Nullable Operation oldest;
    private @Nullable Operation newest;
    private @Nullable Operation current;

    // Packets counted from the channel's first: acknowledged <= nextPacket <= everSent.
    private long acknowledged;
    private long nextPacket;
    private long everSent;
    private int nextTpmsn;

    Sender(
            ChannelTerms terms,
            TransportSettings settings,
            FrameWriter frames,
            ChannelUser user,
            Tally tally) {
        this.terms = terms;
        this.frames = frames;
        this.user = user;
        this.tally = tally;
        timer = settings.newTimer();
        mtu = terms.mtu();
        window = settings.window();
        ackRequestMask = Integer.highestOneBit(window / 4) - 1;
    }

    boolean isIdle() {
        return oldest == null;
    }

    RetryTimer timer() {
        return timer;
    }

    /** Whether a packet waits only for the link. */
    boolean hasPacket() {
        if (nextPacket - acknowledged >= window) {
            return false;
        }
        if (current == null) {
            Operation operation = user.nextOperation();
            if (operation == null) {
                return false;
            }
            append(operation);
        }
        return true;
    }

    /** Sends packets until about so many bytes have gone, and returns the bytes. */
    int transmit(int budgetBytes) {
        int sentBytes = 0;
        while (hasPacket() && sentBytes < budgetBytes) {
            int bytes = sendPacket(requireNonNull(current));
            if (bytes == 0) {
                break;
            }
            sentBytes += bytes;
        }
        return sentBytes;
    }

    /** Takes the news that all before this PSN arrived; false if it names a packet never sent. */
    boolean onAcknowledged(int firstMissingPsn, boolean isNak) {
        int count = (firstMissingPsn - psnOf(acknowledged)) & ChannelEnd.MASK;
        if (count > everSent - acknowledged) {
            return count > ChannelEnd.MASK / 2; // One that was overtaken is no fault.
        }
        if (count > 0) {
            acknowledged += count;
            timer.stop();
            while (oldest != null && oldest.endPacket <= acknowledged) {
                recycleOldest(oldest);
            }
        }
        if (isNak || nextPacket < acknowledged) {
            goBack();
        }
        return true;
    }

    /** Starts again at the oldest packet not acknowledged. */
    void goBack() {
        nextPacket = acknowledged;
        current = oldest;
    }

    void forEachOperation(Consumer<Operation> action) {
        for (Operation operation = oldest; operation != null; operation = operation.next) {
            action.accept(operation);
        }
    }

    @Nullable Operation newestOperation() {
        return newest;
    }

    void close() {
        while (oldest != null) {
            recycleOldest(oldest);
        }
        current = null;
    }

    private void append(Operation operation) {
        operation.firstPacket = everSent;
        operation.endPacket = everSent + Math.max(1, Math.ceilDiv(operation.payloadLength(), mtu));
        operation.tpmsn = nextTpmsn++;
        operation.next = null;
        if (newest == null) {
            oldest = operation;
        } else {
            newest.next = operation;
        }
        newest = operation;
        current = operation;
    }

    private void recycleOldest(Operation operation) {
        oldest = operation.next;
        if (oldest == null) {
            newest = null;
        }
        operation.recycle();
    }

    /** Returns the bytes sent, or 0 if the link has no room. */
    private int sendPacket(Operation operation) {
        boolean isResend = nextPacket < everSent;
        if (!isResend && operation.isAbandoned()) {
            operation.endPacket = nextPacket + 1;
        }
        long position = (nextPacket - operation.firstPacket) * mtu;
        int payloadBytes = (int) Math.min(mtu, operation.payloadLength() - position);
        int bytes = Rtph.LENGTH + operation.headerLength() + payloadBytes;
        long at = frames.begin(terms.peerCna(), bytes);
        if (at == FrameWriter.NO_ROOM) {
            return 0;
        }
        boolean isLast = nextPacket + 1 == operation.endPacket;
        boolean wantsAck = isResend || ((nextPacket + 1) & ackRequestMask) == 0;
        Rtph.writeData(
                frames.buffer(),
                at,
                isLast,
                Rtph.paddingFor(bytes),
                Nlp.TAH,
                terms.local().tpn(),
                terms.remote().tpn(),
                wantsAck,
                psnOf(nextPacket),
                operation.tpmsn);
        operation.write(frames.buffer(), at + Rtph.LENGTH, position, payloadBytes);
        frames.finish();

        nextPacket++;
        if (isResend) {
            tally.retransmits++;
        } else {
            everSent = nextPacket;
        }
        if (isLast) {
            current = operation.next;
        }
        return bytes;
    }

    private int psnOf(long packet) {
        return (int) (terms.local().firstPsn() + packet) & ChannelEnd.MASK;
    }
}
