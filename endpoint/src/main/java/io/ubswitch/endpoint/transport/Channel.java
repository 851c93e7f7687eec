package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.transport.TpOpcode;

/** One RTP channel: its two halves, their path, and the retransmission timer. */
final class Channel {
    private final int peerCna;
    private final Environment environment;
    private final ConduitUser user;
    private final ChannelPath path;
    private final Throttle throttle;
    private final Sender sender;
    private final Receiver receiver;
    private final RetryTimer timer;
    private int timeoutsInARow;

    /** Only responses are unacknowledged, and the peer is silent: they wait for it to return. */
    private boolean isDormant;

    Channel(ChannelTerms terms, int index, Environment environment, ConduitUser user) {
        this.environment = environment;
        this.user = user;
        peerCna = terms.peerCna();
        path = new ChannelPath(terms, index, environment.network);
        throttle =
                new Throttle(
                        environment,
                        environment.settings.controlFor(terms.profile().signal(), terms.mtu()));
        sender = new Sender(terms, index, path, throttle, environment, user);
        receiver = new Receiver(terms, index, path, environment, user);
        timer = environment.settings.timeouts().newTimer();
    }

    Sender sender() {
        return sender;
    }

    Receiver receiver() {
        return receiver;
    }

    ChannelStatus status(int localTpn, int remoteTpn) {
        String busy = timeoutsInARow > 0 ? "retrying" : "sending";
        return new ChannelStatus(
                isDormant ? "dormant" : sender.isIdle() ? "idle" : busy,
                localTpn,
                remoteTpn,
                sender.unackedPackets(),
                throttle.windowBytes(),
                throttle.roundTrip().smoothedNs(),
                sender.retransmits());
    }

    /** Returns whether it was a data packet. */
    boolean onPacket(Packet packet) {
        if (packet.result() == ParseResult.RESERVED_TP_OPCODE) {
            environment.events.raise(Syndrome.TP_OPCODE_UNEXPECTED, peerCna);
            return false;
        }
        path.onArrival(packet);
        if (isDormant) {
            resume();
        }
        int opcode = packet.rtph().opcode();
        if (opcode == TpOpcode.RTP_DATA) {
            receiver.onData(packet);
        } else if (opcode == TpOpcode.CNP) {
            throttle.onNotification(packet);
        } else if (sender.onResponse(packet)) {
            timer.stop();
            timeoutsInARow = 0;
        }
        return opcode == TpOpcode.RTP_DATA;
    }

    /** Packets may have been lost, and there is no need to wait for the timer. */
    void resume() {
        if (isDormant) {
            isDormant = false;
            timer.stop();
        }
        sender.onTimeout();
    }

    void respond() {
        if (isDormant && user.hasWork()) {
            resume();
        }
        receiver.respond(!isDormant && receiver.owesAck() && sender.hasPacket());
    }

    /** Sends up to the end of an operation, and returns the bytes. */
    int transmitOperation(int budgetBytes) {
        return isDormant ? 0 : sender.transmitOperation(budgetBytes);
    }

    /** Returns whether the timer has just expired. */
    boolean runTimer() {
        if (!isSending()) {
            timer.stop();
            return false;
        }
        if (!timer.poll(environment.nowNs, throttle.roundTrip().timeoutNs())) {
            return false;
        }
        if (timer.isSpent()) {
            isDormant = !user.hasWork();
            return false;
        }
        // One expiry is as likely a busy host as a dead path, and moving reorders packets.
        if (++timeoutsInARow > 1) {
            path.move();
        }
        throttle.roundTrip().backOff();
        sender.onTimeout();
        return true;
    }

    boolean isExhausted() {
        return timer.isSpent() && !isDormant;
    }

    boolean isSending() {
        return !isDormant && !sender.isIdle();
    }

    boolean isIdle() {
        return !isSending() && receiver.isIdle() && (isDormant || !sender.takeOperation());
    }

    long deadlineNs() {
        long sendNs = isDormant ? NO_DEADLINE : Math.min(timer.deadlineNs(), throttle.deadlineNs());
        return Math.min(sendNs, receiver.deadlineNs());
    }
}
