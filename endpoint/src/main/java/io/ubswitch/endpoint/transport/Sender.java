package io.ubswitch.endpoint.transport;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.network.Membership;
import io.ubswitch.endpoint.network.Network;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transport.Nlp;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.RtphWords;
import io.ubswitch.wire.transport.Saetph;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The sending half of an RTP channel: cuts operations into packets, and takes the responses. */
final class Sender {
    private final ChannelTerms terms;
    private final int index;
    private final ChannelPath path;
    private final Throttle throttle;
    private final Environment environment;
    private final ConduitUser user;
    private final PacketLog log = new PacketLog();
    private final Recovery recovery;
    private final int mtu;
    private final int nlp;
    private final int window;
    private final int ackRequestMask;

    // The operations not yet acknowledged. Only the newest can have packets never sent.
    private @Nullable Operation oldest;
    private @Nullable Operation newest;
    private int nextTpmsn;

    private long retransmits;

    // The packet whose round trip is being timed.
    private long timedPacket = PacketLog.NONE;
    private long timedNs;

    Sender(
            ChannelTerms terms,
            int index,
            ChannelPath path,
            Throttle throttle,
            Environment environment,
            ConduitUser user) {
        this.terms = terms;
        this.index = index;
        this.path = path;
        this.throttle = throttle;
        this.environment = environment;
        this.user = user;
        recovery = new Recovery(terms.profile().retransmission(), log);
        mtu = terms.mtu();
        nlp = path.nlp();
        window = environment.settings.window();
        ackRequestMask = Integer.highestOneBit((window + 1) / 4) - 1;
    }

    boolean isIdle() {
        return oldest == null;
    }

    int unackedPackets() {
        return log.size();
    }

    long retransmits() {
        return retransmits;
    }

    /** Whether a packet waits only for the link. */
    boolean hasPacket() {
        return nextPacket() != PacketLog.NONE;
    }

    /** Makes sure that an operation with a new packet is at hand, if the user has one. */
    boolean takeOperation() {
        if (newest != null && newest.endPacket > log.end()) {
            return true;
        }
        Operation operation = user.nextOperation(index);
        if (operation != null) {
            append(operation);
        }
        return operation != null;
    }

    /** Sends packets up to the end of a new operation or of the budget, and returns the bytes. */
    int transmitOperation(int budgetBytes) {
        int sentBytes = 0;
        while (sentBytes < budgetBytes) {
            long packet = nextPacket();
            boolean isResend = packet < log.end();
            int bytes = packet == PacketLog.NONE ? 0 : send(packet, isResend);
            sentBytes += bytes;
            if (bytes == 0 || (!isResend && requireNonNull(newest).endPacket == log.end())) {
                break;
            }
        }
        return sentBytes;
    }

    void onTimeout() {
        recovery.onTimeout();
    }

    /** Takes a TPACK, a TPNAK or a TPSACK, and returns whether it acknowledged anything new. */
    boolean onResponse(Packet packet) {
        RtphWords rtph = packet.rtph();
        boolean isSack = packet.has(Header.SAETPH);
        int rspst = isSack ? Rtph.RSPST_ACK : rtph.rspst();
        int rspinfo = rtph.rspinfo();
        boolean isSuccess = rspst == Rtph.RSPST_TAACK && rspinfo == Rtph.RSPINFO_SUCCESS;
        boolean isAck = rspst == Rtph.RSPST_ACK || isSuccess;
        long first = log.first();
        int count = (rtph.psn() + (isAck ? 1 : 0) - psnOf(first)) & ChannelEnd.MASK;
        if (count > log.size() || (isSack && !terms.profile().retransmission().isSelective())) {
            if (count <= ChannelEnd.MASK / 2) { // One that was overtaken is no fault.
                environment.tally.count(Syndrome.PSN_INVALID);
            }
            return false;
        }
        if (isSuccess && count > 0) {
            reportSuccess(first + count - 1);
        }
        acknowledgeBefore(first + count);
        throttle.onAcknowledgement(packet);
        if (isSack) {
            onSack(packet.buffer(), packet.at(Header.SAETPH));
        } else if (rspst == Rtph.RSPST_ERROR && rspinfo == Rtph.RSPINFO_PSN_ERROR) {
            recovery.onNak();
        } else if (!isAck) {
            onRefusal(rspst, rspinfo);
        }
        return count > 0;
    }

    void close() {
        while (oldest != null) {
            removeOldest(oldest).recycle();
        }
    }

    /** A resend may exceed the congestion window, since what fills that may never be answered. */
    private long nextPacket() {
        boolean hasNew =
                log.size() < window && throttle.allows(log.flyingBytes(), mtu) && takeOperation();
        long resend = recovery.nextResend(hasNew);
        if (resend == PacketLog.NONE) {
            return hasNew ? log.end() : PacketLog.NONE;
        }
        return throttle.allows(resend == log.first() ? 0 : log.flyingBytes(), mtu)
                ? resend
                : PacketLog.NONE;
    }

    private void append(Operation operation) {
        operation.firstPacket = log.end();
        operation.endPacket = log.end() + Math.max(1, Math.ceilDiv(operation.payloadLength(), mtu));
        operation.tpmsn = nextTpmsn++;
        operation.isRefused = false;
        operation.next = null;
        if (newest == null) {
            oldest = operation;
        } else {
            newest.next = operation;
        }
        newest = operation;
    }

    private Operation removeOldest(Operation operation) {
        oldest = operation.next;
        if (oldest == null) {
            newest = null;
        }
        return operation;
    }

    private void acknowledgeBefore(long packet) {
        log.acknowledgeBefore(packet);
        if (timedPacket < packet) {
            finishTiming();
        }
        while (oldest != null && oldest.endPacket <= packet) {
            Operation operation = removeOldest(oldest);
            operation.onDelivered();
            operation.recycle();
        }
    }

    private void finishTiming() {
        if (timedPacket != PacketLog.NONE) {
            throttle.roundTrip().onSample(Math.max(1, environment.nowNs - timedNs));
            timedPacket = PacketLog.NONE;
        }
    }

    /** Entry 0 of the bitmap is the last packet acknowledged. */
    private void onSack(MemorySegment buffer, long at) {
        int entries = Byte.SIZE * (Saetph.length(buffer, at) - Saetph.BITMAP_OFFSET);
        int seen = (Saetph.maxRcvPsn(buffer, at) + 1 - psnOf(log.first())) & ChannelEnd.MASK;
        int known = seen > log.size() ? 0 : Math.min(seen, entries - 1);
        for (int entry = 1; entry <= known; entry++) {
            long packet = log.first() + entry - 1;
            if (Saetph.entry(buffer, at, entry) && !log.operationOf(packet).isRefused) {
                log.onArrived(packet);
                if (packet == timedPacket) {
                    finishTiming();
                }
            }
        }
        recovery.onSack(log.first() + known);
    }

    private void reportSuccess(long packet) {
        Operation operation = log.operationOf(packet);
        if (operation.endPacket == packet + 1
                && terms.profile().answers() == Profile.Answers.BY_TAACK) {
            operation.onStatus(Atah.RSPST_SUCCESS, 0);
        }
    }

    /** The receiver repeats this until a fake packet takes the place of the last one. */
    private void onRefusal(int rspst, int rspinfo) {
        Operation operation = oldest;
        if (log.size() == 0 || operation == null || operation.endPacket != log.first() + 1) {
            environment.tally.count(Syndrome.PSN_INVALID);
        } else if (!operation.isRefused) {
            operation.isRefused = true;
            recovery.repeatNow(log.first());
            if (rspst != Rtph.RSPST_TAACK) {
                operation.onStatus(rspst, rspinfo);
            } else if (rspinfo == Rtph.RSPINFO_RETRYABLE) {
                operation.onStatus(Atah.RSPST_RNR, 0);
            } else {
                operation.onStatus(Atah.RSPST_ERROR, Atah.RSPINFO_REMOTE_ABORT);
            }
        }
    }

    /** Returns the bytes sent, or 0 if the link has no room. */
    private int send(long packet, boolean isResend) {
        Operation operation = isResend ? log.operationOf(packet) : requireNonNull(newest);
        if (!isResend && operation.isAbandoned()) {
            operation.endPacket = packet + 1;
        }
        boolean isLast = packet + 1 == operation.endPacket;
        boolean isFake = isLast && operation.isRefused;
        long position = (packet - operation.firstPacket) * mtu;
        int payload = (int) Math.min(mtu, operation.payloadLength() - position);
        int headers = Rtph.LENGTH + Membership.headerLength(nlp);
        int bytes = isFake ? Rtph.LENGTH : headers + operation.headerLength(isLast) + payload;
        long at = path.begin(throttle.cci(), bytes);
        if (at == Network.NO_ROOM) {
            return 0;
        }
        Network network = environment.network;
        MemorySegment buffer = network.buffer();
        Rtph.writeData(
                buffer,
                at,
                isLast,
                Rtph.paddingFor(bytes),
                isFake ? Nlp.TAH : nlp,
                path.localTpn(),
                path.remoteTpn(),
                isResend || wantsAck(packet, isLast),
                psnOf(packet),
                operation.tpmsn);
        if (isFake) {
            Rtph.setF(buffer, at, true);
        } else {
            network.membership().writeHeaders(buffer, at + Rtph.LENGTH, nlp, terms.peerCna());
            operation.write(buffer, at + headers, position, payload, isLast);
        }
        network.finish();
        onSent(operation, packet, isResend, bytes + Rtph.paddingFor(bytes) + Icrc.LENGTH);
        return bytes;
    }

    private boolean wantsAck(long packet, boolean isLast) {
        return ((packet + 1) & ackRequestMask) == 0
                || throttle.hasWindow()
                || (isLast && terms.profile().answers() != Profile.Answers.BY_TAACK);
    }

    private void onSent(Operation operation, long packet, boolean isResend, int bytes) {
        throttle.onSent(bytes);
        recovery.onSent(packet, isResend);
        if (isResend) {
            log.onResent(packet);
            retransmits++;
            environment.tally.retransmits++;
            // Its acknowledgement could answer either copy, and holds back those of later packets.
            timedPacket =
                    packet == timedPacket || !terms.profile().retransmission().isSelective()
                            ? PacketLog.NONE
                            : timedPacket;
            return;
        }
        log.append(operation, bytes);
        if (timedPacket == PacketLog.NONE) {
            timedPacket = packet;
            timedNs = environment.nowNs;
        }
    }

    private int psnOf(long packet) {
        return (int) (terms.local().firstPsn() + packet) & ChannelEnd.MASK;
    }
}
