package io.ubswitch.link;

import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;

/** One life of a reliable link: both directions' windows and credits, from hello to link down. */
final class Session implements SendWindow.Transmitter {
    private final LinkTerms terms;
    private final int outgoingId;
    private final LinkMemory memory;
    private final DatagramSink sink;
    private final Counters<LinkCounter> counters;
    private final SessionTimers timers;
    private final QuietWatch quietWatch;
    private final SendWindow sendWindow;
    private final SendCredits sendCredits;
    private final ReceiveWindow receiveWindow;
    private final ReceiveCredits receiveCredits;
    private final LinkListener listener;
    private final DrainFlags drain = new DrainFlags();

    private int lastSentStamp;
    private int newestPeerStamp;
    private int newestAnsweredStamp;
    private boolean isPolled;

    Session(
            LinkTerms terms,
            int outgoingId,
            LinkMemory memory,
            DatagramSink sink,
            Counters<LinkCounter> counters,
            LinkSettings settings,
            boolean sharesCredits,
            ReceiveCredits receiveCredits,
            LinkListener listener) {
        this.terms = terms;
        this.outgoingId = outgoingId;
        this.memory = memory;
        this.sink = sink;
        this.counters = counters;
        this.listener = listener;
        timers = new SessionTimers(settings);
        quietWatch = new QuietWatch(settings.options().quietNs());
        sendCredits = new SendCredits(sharesCredits, 2 * terms.cells(Lph.MAX_FRAME_LENGTH));
        this.receiveCredits = receiveCredits;
        receiveCredits.beginSession(terms);
        sendWindow = new SendWindow(memory.outgoing(), terms);
        var assembler = new FrameAssembler(memory.partialFrame(), terms, receiveCredits, listener);
        receiveWindow = new ReceiveWindow(memory.early(), terms, assembler);
    }

    LinkTerms terms() {
        return terms;
    }

    SessionTimers timers() {
        return timers;
    }

    long nextDeadlineNs() {
        return Math.min(timers.nextDeadlineNs(), quietWatch.nextDeadlineNs());
    }

    boolean isPeerQuiet() {
        return quietWatch.isQuiet();
    }

    void setDraining(boolean isDraining) {
        drain.setDraining(isDraining, lastSentStamp);
    }

    DrainFlags drain() {
        return drain;
    }

    boolean isBlackHoled() {
        return sendWindow.isBlackHoled();
    }

    int availableCells(int lane) {
        return sendCredits.availableCells(lane);
    }

    boolean awaitsAck() {
        return sendWindow.awaitsAck();
    }

    boolean hasRoom() {
        return sendWindow.hasRoom(Lph.MAX_FRAME_LENGTH);
    }

    boolean canSend(int lane, int frameLength) {
        return sendWindow.hasRoom(frameLength)
                && sendCredits.covers(lane, terms.cells(frameLength));
    }

    void send(MemorySegment buffer, long offset, int frameLength) {
        spend(buffer, offset, frameLength);
        sendWindow.append(buffer, offset, frameLength);
    }

    long claim(int frameLength) {
        return sendWindow.claim(frameLength);
    }

    void commit(int frameLength) {
        spend(memory.outgoing(), claim(frameLength), frameLength);
        sendWindow.commit(frameLength);
    }

    /** Returns false if the peer broke the protocol. */
    boolean onData(MemorySegment buffer, long offset, int length) {
        quietWatch.onTraffic();
        drain.onData();
        if (onHeader(buffer, offset)
                && !sendCredits.onLimit(
                        LinkHeader.creditLane(buffer, offset),
                        LinkHeader.creditLimit(buffer, offset))) {
            return false;
        }
        return length <= terms.segmentBytes()
                && receiveWindow.onSegment(
                        LinkHeader.sequence(buffer, offset),
                        buffer,
                        offset + LinkHeader.DATA_LENGTH,
                        length - LinkHeader.DATA_LENGTH);
    }

    /** Returns false if the peer broke the protocol. */
    boolean onStatus(MemorySegment buffer, long offset, int length) {
        if (!onHeader(buffer, offset)) {
            return true;
        }
        int flags = StatusDatagram.flags(buffer, offset);
        isPolled |= (flags & StatusDatagram.POLL) != 0;
        drain.onStatus(flags, StatusDatagram.newestStamp(buffer, offset));
        if (StatusDatagram.newestStamp(buffer, offset) != newestAnsweredStamp) {
            newestAnsweredStamp = StatusDatagram.newestStamp(buffer, offset);
            quietWatch.onAnswer();
        }
        sendWindow.findLosses(buffer, offset, length);
        for (int lane = 0; lane < terms.laneCount(); lane++) {
            if (!sendCredits.onLimit(lane, StatusDatagram.creditLimit(buffer, offset, lane))) {
                return false;
            }
        }
        return true;
    }

    /** Sends the data that is ready, then a status unless the data said all there is to say. */
    void sendPending(boolean isKeepAliveDue, long nowNs) {
        sendWindow.transmit(this);
        boolean isWaiting = sendWindow.awaitsAck() || sendCredits.isStarved() || drain.awaitsPeer();
        if (sendWindow.awaitsAck() || timers.hasMissedKeepAlives()) {
            quietWatch.onTraffic();
        }
        boolean poll = timers.isPollDue(isWaiting, nowNs);
        poll |= quietWatch.tick(nowNs);
        boolean isOwed = receiveWindow.isAckOwed() || receiveCredits.isOwed();
        if (poll
                || isPolled
                || isKeepAliveDue
                || drain.hasNews(isClear())
                || receiveWindow.isStatusUrgent()
                || receiveCredits.isOwedMuch()
                || timers.isDelayedAckDue(isOwed, nowNs)) {
            sendStatus(poll || (isKeepAliveDue && timers.isPeerQuiet()));
        }
    }

    void sendStatus(boolean poll) {
        MemorySegment status = memory.control();
        int flags = drain.state(isClear()) | (poll ? StatusDatagram.POLL : 0);
        StatusDatagram.write(status, 0, newestPeerStamp, flags);
        for (int lane = 0; lane < LinkSettings.MAX_LANES; lane++) {
            StatusDatagram.setCreditLimit(status, 0, lane, receiveCredits.state(lane));
        }
        send(LinkHeader.STATUS, status, 0, receiveWindow.describeArrivals(status, 0));
        isPolled = false;
        timers.onStatusSent();
    }

    void sendClose() {
        sendWindow.transmit(this);
        send(LinkHeader.CLOSE, memory.control(), 0, LinkHeader.LENGTH);
    }

    @Override
    public int transmit(long offset, int length, int sequence, boolean isRepeat) {
        int lane = receiveCredits.nextLaneToState();
        LinkHeader.writeData(memory.outgoing(), offset, sequence, lane, receiveCredits.state(lane));
        send(LinkHeader.DATA, memory.outgoing(), offset, length);
        if (isRepeat) {
            counters.increment(LinkCounter.RETRANSMITS);
        }
        return lastSentStamp;
    }

    private boolean isClear() {
        return drain.isPeerDraining() && !sendWindow.awaitsAck() && !listener.hasBacklog();
    }

    private void send(int type, MemorySegment buffer, long offset, int length) {
        LinkHeader.writeStart(buffer, offset, type, length);
        LinkHeader.writeSession(
                buffer, offset, outgoingId, ++lastSentStamp, receiveWindow.acknowledge());
        sink.send(buffer, offset, length);
    }

    private void spend(MemorySegment buffer, long offset, int frameLength) {
        if (!sendWindow.hasRoom(frameLength)) {
            throw new IllegalStateException("a frame was sent into a full window");
        }
        sendCredits.spend(Lph.vl(buffer, offset), terms.cells(frameLength));
    }

    /** Returns false for a datagram that was overtaken or repeated, whose state is out of date. */
    private boolean onHeader(MemorySegment buffer, long offset) {
        int stamp = LinkHeader.stamp(buffer, offset);
        if (stamp - newestPeerStamp <= 0) {
            return false;
        }
        newestPeerStamp = stamp;
        timers.onHeard();
        if (sendWindow.onAck(LinkHeader.ack(buffer, offset))) {
            timers.onProgress();
            quietWatch.onAnswer();
        }
        return true;
    }
}
