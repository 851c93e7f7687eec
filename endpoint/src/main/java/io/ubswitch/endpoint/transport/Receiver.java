package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.TpOpcode;
import java.lang.foreign.MemorySegment;

/** The receiving half of an RTP channel: go-back-N with fast retransmit (section 6.4.2.2.1). */
final class Receiver {
    /** How far ahead a PSN may be and still show a loss: W of section 6.4.1. */
    static final int WINDOW = 2048;

    private final ChannelTerms terms;
    private final FrameWriter frames;
    private final ChannelUser user;
    private final Tally tally;
    private final long ackDelayNs;

    private int expectedPsn;
    private int expectedTpmsn;
    private int echoedTpmsn;
    private boolean owesAck;
    private boolean isAckUrgent;
    private long ackDeadlineNs = NO_DEADLINE;
    private boolean owesNak;
    private boolean isNakSuppressed;

    Receiver(
            ChannelTerms terms,
            TransportSettings settings,
            FrameWriter frames,
            ChannelUser user,
            Tally tally) {
        this.terms = terms;
        this.frames = frames;
        this.user = user;
        this.tally = tally;
        ackDelayNs = settings.ackDelayNs();
        expectedPsn = terms.remote().firstPsn();
    }

    void onData(Packet packet) {
        MemorySegment buffer = packet.buffer();
        long at = packet.at(Header.RTPH);
        int distance = (Rtph.psn(buffer, at) - expectedPsn) & ChannelEnd.MASK;
        if (distance == 0) {
            onExpected(packet, buffer, at);
        } else if (distance > ChannelEnd.MASK / 2) {
            echoedTpmsn = Rtph.tpmsn(buffer, at);
            oweAck(true);
        } else if (distance > WINDOW) {
            tally.count(Syndrome.PSN_INVALID);
        } else if (!isNakSuppressed) {
            echoedTpmsn = Rtph.tpmsn(buffer, at);
            owesNak = true;
            isNakSuppressed = true;
        }
    }

    /** Repeats the latest TPACK, which a peer that has lost the channel answers with a reset. */
    void probe() {
        oweAck(true);
    }

    boolean isIdle() {
        return !owesAck && !owesNak;
    }

    /** When a TPACK that is being held back must go. */
    long deadlineNs() {
        return ackDeadlineNs;
    }

    /** Sends the responses that are due, or all if data is about to leave anyway. */
    void respond(long nowNs, boolean dataFollows) {
        if (owesAck) {
            if (ackDeadlineNs == NO_DEADLINE) {
                ackDeadlineNs = nowNs + ackDelayNs;
            }
            if (isAckUrgent || owesNak || dataFollows || nowNs >= ackDeadlineNs) {
                ackDeadlineNs = NO_DEADLINE;
                owesAck = !send(expectedPsn - 1, Rtph.RSPST_ACK);
                isAckUrgent = owesAck;
            }
        }
        if (owesNak) {
            owesNak = !send(expectedPsn, Rtph.RSPST_ERROR);
        }
    }

    private void onExpected(Packet packet, MemorySegment buffer, long at) {
        if (Rtph.tpmsn(buffer, at) != expectedTpmsn) {
            tally.count(Syndrome.TPMSN_MISMATCH);
        } else if (packet.result() == ParseResult.OK && packet.payloadLength() > terms.mtu()) {
            tally.count(Syndrome.FRAME_MALFORMED);
        } else if (!user.hasRoom()) {
            tally.count(Syndrome.RESPONSE_QUEUE_FULL);
        } else {
            echoedTpmsn = expectedTpmsn;
            expectedPsn = (expectedPsn + 1) & ChannelEnd.MASK;
            if (Rtph.last(buffer, at)) {
                expectedTpmsn = (expectedTpmsn + 1) & ChannelEnd.MASK;
            }
            oweAck(Rtph.a(buffer, at));
            if (!Rtph.f(buffer, at)) {
                user.onPacket(packet);
            }
        }
    }

    private void oweAck(boolean isUrgent) {
        owesAck = true;
        isAckUrgent |= isUrgent;
        isNakSuppressed = false;
    }

    private boolean send(int psn, int rspst) {
        long at = frames.begin(terms.peerCna(), Rtph.LENGTH);
        if (at == FrameWriter.NO_ROOM) {
            return false;
        }
        Rtph.writeResponse(
                frames.buffer(),
                at,
                TpOpcode.TPACK,
                terms.local().tpn(),
                terms.remote().tpn(),
                psn,
                rspst,
                Rtph.RSPINFO_PSN_ERROR,
                echoedTpmsn);
        frames.finish();
        return true;
    }
}
