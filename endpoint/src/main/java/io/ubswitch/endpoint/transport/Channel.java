package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.TpOpcode;
import java.lang.foreign.MemorySegment;

/** One life of an RTP channel: both halves, and the judgement that the peer is gone. */
final class Channel {
    private final ChannelTerms terms;
    private final ChannelUser user;
    private final Tally tally;
    private final Sender sender;
    private final Receiver receiver;

    /** Runs while the peer owes something and no packet of ours would show that it is dead. */
    private final RetryTimer silence;

    private boolean hasHeardPeer;
    private boolean hasTimedOut;

    /** Only responses are unacknowledged, and the peer is silent: they wait for it to return. */
    private boolean isDormant;

    Channel(
            ChannelTerms terms,
            TransportSettings settings,
            FrameWriter frames,
            ChannelUser user,
            Tally tally) {
        this.terms = terms;
        this.user = user;
        this.tally = tally;
        sender = new Sender(terms, settings, frames, user, tally);
        receiver = new Receiver(terms, settings, frames, user, tally);
        silence = settings.newTimer();
    }

    ChannelTerms terms() {
        return terms;
    }

    Sender sender() {
        return sender;
    }

    void onPacket(Packet packet) {
        hasHeardPeer = true;
        if (isDormant) {
            resume();
        }
        MemorySegment buffer = packet.buffer();
        long at = packet.at(Header.RTPH);
        int opcode = Rtph.opcode(buffer, at);
        if (opcode == TpOpcode.RTP_DATA) {
            silence.stop();
            receiver.onData(packet);
            return;
        }
        int rspst = Rtph.rspst(buffer, at);
        boolean isNak =
                rspst == Rtph.RSPST_ERROR && Rtph.rspinfo(buffer, at) == Rtph.RSPINFO_PSN_ERROR;
        if (opcode != TpOpcode.TPACK || (rspst != Rtph.RSPST_ACK && !isNak)) {
            tally.count(Syndrome.FRAME_UNSUPPORTED);
        } else if (!sender.onAcknowledged(Rtph.psn(buffer, at) + (isNak ? 0 : 1), isNak)) {
            tally.count(Syndrome.PSN_INVALID);
        }
    }

    /** Sends again, now, all that is not acknowledged. */
    void resume() {
        if (isDormant) {
            isDormant = false;
            sender.timer().stop();
        }
        sender.goBack();
    }

    void probe() {
        receiver.probe();
    }

    /** Returns the bytes of data packets sent. */
    int transmit(long nowNs, int budgetBytes) {
        if (isDormant && user.hasWork()) {
            resume();
        }
        receiver.respond(nowNs, !isDormant && sender.hasPacket());
        return isDormant ? 0 : sender.transmit(budgetBytes);
    }

    /** Starts, stops and runs the timers. Returns why the channel must end, or NONE. */
    Syndrome runTimers(long nowNs) {
        hasTimedOut = false;
        if (!sender.isIdle()) {
            silence.stop();
            return isDormant ? Syndrome.NONE : runRetryTimer(nowNs);
        }
        if (!user.awaitsPeer()) {
            silence.stop();
        } else if (silence.poll(nowNs)) {
            hasTimedOut = true;
            probe();
        }
        return silence.isSpent() ? Syndrome.RESPONSE_TIMEOUT : Syndrome.NONE;
    }

    /** Whether a timer has just expired, so that there is something to send. */
    boolean hasTimedOut() {
        return hasTimedOut;
    }

    /** Whether the peer has shown that it finished the set-up too. */
    boolean hasHeardPeer() {
        return hasHeardPeer;
    }

    boolean isIdle() {
        return receiver.isIdle() && (isDormant || sender.isIdle());
    }

    long deadlineNs() {
        long retryNs = isDormant ? NO_DEADLINE : sender.timer().deadlineNs();
        return Math.min(retryNs, Math.min(silence.deadlineNs(), receiver.deadlineNs()));
    }

    private Syndrome runRetryTimer(long nowNs) {
        if (!sender.timer().poll(nowNs)) {
            return Syndrome.NONE;
        }
        if (!sender.timer().isSpent()) {
            hasTimedOut = true;
            sender.goBack();
        } else if (user.hasWork()) {
            return Syndrome.RETRIES_EXCEEDED;
        } else {
            isDormant = true;
        }
        return Syndrome.NONE;
    }
}
