package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.network.StoredPacket;
import io.ubswitch.endpoint.service.Retransmission;
import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.RtphWords;

/**
 * The receiving half of an RTP channel (section 6.4.2). It keeps early packets, unless its mode is
 * fast go-back-N, and so delivers in order whatever the paths do.
 */
final class Receiver {
    /** How far ahead a PSN may be and still show a loss: W of section 6.4.1. */
    static final int WINDOW = 2048;

    /** Under spraying a few early packets mean nothing, and wait for the usual delay. */
    private static final int SACK_THRESHOLD = 4;

    private final ChannelTerms terms;
    private final int index;
    private final Environment environment;
    private final ConduitUser user;
    private final Retransmission mode;
    private final ResponseWriter responses;
    private final IntMap<StoredPacket> early = new IntMap<>();

    private int expectedPsn;
    private int expectedTpmsn;
    private int echoedTpmsn;

    /** How many PSNs from the expected one on lie at or below the highest seen. */
    private int seenSpan;

    /** The user's refusal of the expected packet, which stands until a fake one replaces it. */
    private int refusal = ConduitUser.ACCEPTED;

    private boolean hasJustEndedOperation;
    private boolean owesAck;
    private boolean isAckUrgent;
    private long ackDeadlineNs = NO_DEADLINE;
    private boolean owesNak;
    private boolean isNakSuppressed;

    Receiver(
            ChannelTerms terms,
            int index,
            ChannelPath path,
            Environment environment,
            ConduitUser user) {
        this.terms = terms;
        this.index = index;
        this.environment = environment;
        this.user = user;
        mode = terms.profile().retransmission();
        responses = new ResponseWriter(terms.profile().signal(), path, environment);
        expectedPsn = terms.remote().firstPsn();
    }

    void onData(Packet packet) {
        int psn = packet.rtph().psn();
        int distance = (psn - expectedPsn) & ChannelEnd.MASK;
        if (distance > WINDOW && distance <= ChannelEnd.MASK / 2) {
            environment.tally.count(Syndrome.PSN_INVALID);
            return;
        }
        echoedTpmsn = packet.rtph().tpmsn();
        if (distance > WINDOW) {
            oweAck(true);
        } else if (distance > 0) {
            onEarly(packet, psn, distance);
        } else if (early.size() > 0 && early.get(psn) != null) {
            oweAck(true);
        } else if (deliver(packet)) {
            responses.onAccepted(packet);
            deliverStored();
        }
    }

    void probe() {
        oweAck(true);
    }

    boolean owesAck() {
        return owesAck;
    }

    boolean holdsPackets() {
        return early.size() > 0;
    }

    boolean isIdle() {
        return !owesAck && !owesNak && !holdsPackets() && responses.isIdle();
    }

    /** When a response that is being held back must go. */
    long deadlineNs() {
        return Math.min(ackDeadlineNs, responses.deadlineNs());
    }

    /** Sends the responses that are due, or all if data is about to leave anyway. */
    void respond(boolean dataFollows) {
        deliverStored();
        responses.notifyIfDue();
        if (owesAck) {
            if (ackDeadlineNs == NO_DEADLINE) {
                ackDeadlineNs = environment.nowNs + environment.settings.ackDelayNs();
            }
            if (isAckUrgent || owesNak || dataFollows || environment.nowNs >= ackDeadlineNs) {
                ackDeadlineNs = NO_DEADLINE;
                owesAck = !acknowledge();
                isAckUrgent = owesAck;
            }
        }
        if (owesNak) {
            owesNak =
                    !responses.send(
                            expectedPsn, Rtph.RSPST_ERROR, Rtph.RSPINFO_PSN_ERROR, echoedTpmsn);
        }
    }

    void close() {
        early.values().forEach(environment.store::free);
        early.clear();
    }

    private boolean acknowledge() {
        if (refusal != ConduitUser.ACCEPTED) {
            return responses.send(expectedPsn, refusal >> Byte.SIZE, refusal & 0xFF, expectedTpmsn);
        }
        if (mode.isSelective() && seenSpan > 0) {
            return responses.sendSack(expectedPsn, seenSpan, early, echoedTpmsn);
        }
        boolean isResult =
                hasJustEndedOperation && terms.profile().answers() == Profile.Answers.BY_TPACK;
        return isResult
                ? responses.send(
                        expectedPsn - 1, Rtph.RSPST_TAACK, Rtph.RSPINFO_SUCCESS, echoedTpmsn)
                : responses.send(expectedPsn - 1, Rtph.RSPST_ACK, 0, echoedTpmsn);
    }

    /** Behind a refusal every mode keeps packets, since nothing was lost. */
    private void onEarly(Packet packet, int psn, int distance) {
        boolean isRefusing = refusal != ConduitUser.ACCEPTED;
        if (mode == Retransmission.GO_BACK_N && !isRefusing) {
            owesNak |= !isNakSuppressed;
            isNakSuppressed = true;
            return;
        }
        seenSpan = Math.max(seenSpan, distance + 1);
        StoredPacket copy = early.get(psn) == null ? environment.store.keep(packet) : null;
        if (copy != null) {
            early.put(psn, copy);
            responses.onAccepted(packet);
        }
        if (isRefusing || mode.isSelective()) {
            oweAck(isRefusing || mode.isFast() || early.size() >= SACK_THRESHOLD);
        }
    }

    private void deliverStored() {
        while (early.size() > 0 && user.hasRoom()) {
            StoredPacket next = early.get(expectedPsn);
            if (next == null) {
                return;
            }
            early.remove(expectedPsn);
            deliver(next.openIn(environment.storedView));
            environment.store.free(next);
            isAckUrgent = owesAck;
        }
    }

    /** Takes the expected packet, and returns false if it was dropped. */
    private boolean deliver(Packet packet) {
        RtphWords rtph = packet.rtph();
        boolean isFake = rtph.f();
        if (refusal != ConduitUser.ACCEPTED && !isFake) {
            oweAck(true);
            return false;
        }
        if (rtph.tpmsn() != expectedTpmsn) {
            environment.events.raise(Syndrome.TPMSN_MISMATCH, terms.peerCna());
            return false;
        }
        boolean isTooLong =
                packet.result() == ParseResult.OK && packet.payloadLength() > terms.mtu();
        if (isTooLong || !user.hasRoom()) {
            environment.tally.count(
                    isTooLong ? Syndrome.FRAME_MALFORMED : Syndrome.RESPONSE_QUEUE_FULL);
            return false;
        }
        refusal = isFake ? ConduitUser.ACCEPTED : user.onPacket(packet, index);
        if (refusal == ConduitUser.ACCEPTED) {
            advance(rtph.last());
            hasJustEndedOperation = rtph.last() && packet.has(Header.BTAH);
        }
        oweAck(rtph.a() || refusal != ConduitUser.ACCEPTED);
        return true;
    }

    private void advance(boolean isLast) {
        expectedPsn = (expectedPsn + 1) & ChannelEnd.MASK;
        expectedTpmsn = (expectedTpmsn + (isLast ? 1 : 0)) & ChannelEnd.MASK;
        seenSpan = Math.max(0, seenSpan - 1);
        owesNak = false;
    }

    private void oweAck(boolean isUrgent) {
        owesAck = true;
        isAckUrgent |= isUrgent;
        isNakSuppressed = false;
    }
}
