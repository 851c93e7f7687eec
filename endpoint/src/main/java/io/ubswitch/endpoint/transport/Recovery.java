package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.service.Retransmission;

/** Decides which of a channel's packets are lost, and when they go again (section 6.4.2). */
final class Recovery {
    /** At a timeout, more packets than this are not all sent again on suspicion. */
    private static final int MOST_BLIND_RESENDS = 8;

    private static final long UNSET = Long.MAX_VALUE;

    private final Retransmission mode;
    private final PacketLog log;

    /** One past HighRtxPSN: the holes before it have been queued once. */
    private long queuedEnd;

    /** MarkPSN: the first new packet after the latest resends. */
    private long mark;

    private boolean isResendPhase;

    Recovery(Retransmission mode, PacketLog log) {
        this.mode = mode;
        this.log = log;
    }

    /** The packet to send again now, or NONE. MarkPSN's resends wait while new packets can go. */
    long nextResend(boolean hasNewPacket) {
        long packet = log.nextLost();
        if (packet == PacketLog.NONE) {
            isResendPhase = false;
        }
        boolean waits = mode == Retransmission.SELECTIVE_MARK_PSN && !isResendPhase && hasNewPacket;
        return waits ? PacketLog.NONE : packet;
    }

    void onSent(long packet, boolean isResend) {
        mark = isResend ? UNSET : Math.min(mark, packet);
    }

    void onNak() {
        log.repeatMissing(log.first(), log.end());
    }

    /** A TPSACK has been recorded, which tells of all the packets before {@code knownEnd}. */
    void onSack(long knownEnd) {
        if (!mode.isFast()) {
            return;
        }
        // A packet that left after every resend has arrived, so the resends that have not are lost.
        boolean hasPassedMark = mode == Retransmission.SELECTIVE_MARK_PSN && knownEnd > mark;
        log.repeatMissing(hasPassedMark ? log.first() : queuedEnd, knownEnd);
        queuedEnd = Math.max(queuedEnd, knownEnd);
        isResendPhase |= hasPassedMark;
    }

    void repeatNow(long packet) {
        log.repeat(packet);
        isResendPhase = true;
    }

    /**
     * On a lossless fabric a timeout mostly means a long queue, which a window of resends would
     * double. Where gaps are reported, the oldest and the newest packet are enough to find them.
     */
    void onTimeout() {
        if (log.size() == 0) {
            return;
        }
        if (mode.isFast() && log.size() > MOST_BLIND_RESENDS) {
            log.repeat(log.end() - 1);
            queuedEnd = log.first() + 1;
        } else {
            log.repeatMissing(log.first(), log.end());
        }
        repeatNow(log.first());
    }
}
