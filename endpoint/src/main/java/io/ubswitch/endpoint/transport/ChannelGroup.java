package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.status.Syndrome;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One life of a connection: the channels that share its operations (section 6.5.1.1), and the
 * judgement that the peer is gone.
 */
final class ChannelGroup {
    private final ChannelTerms terms;
    private final Environment environment;
    private final ConduitUser user;
    private final Channel[] channels;

    /** Runs while the peer owes something and no packet of ours would show that it is dead. */
    private final RetryTimer silence;

    private int turn;
    private boolean hasHeardPeer;
    private boolean hasTimedOut;

    ChannelGroup(ChannelTerms terms, Environment environment, ConduitUser user) {
        this.terms = terms;
        this.environment = environment;
        this.user = user;
        channels = new Channel[terms.profile().channels()];
        Arrays.setAll(channels, index -> new Channel(terms, index, environment, user));
        silence = environment.settings.timeouts().newTimer();
    }

    ChannelTerms terms() {
        return terms;
    }

    List<ChannelStatus> status() {
        return IntStream.range(0, channels.length)
                .mapToObj(i -> channels[i].status(terms.local().tpnOf(i), terms.remote().tpnOf(i)))
                .toList();
    }

    /** Whether the peer has shown that it finished the set-up too. */
    boolean hasHeardPeer() {
        return hasHeardPeer;
    }

    /** Whether a timer has just expired, so that there is something to send. */
    boolean hasTimedOut() {
        return hasTimedOut;
    }

    void onPacket(Packet packet, int channel) {
        hasHeardPeer = true;
        if (channels[channel].onPacket(packet)) {
            silence.stop();
        }
    }

    void resume() {
        for (Channel channel : channels) {
            channel.resume();
        }
    }

    /** Repeats the latest TPACKs, which a peer that has lost the channels answers with a reset. */
    void probe() {
        for (Channel channel : channels) {
            channel.receiver().probe();
        }
    }

    void respond() {
        for (Channel channel : channels) {
            channel.respond();
        }
    }

    /** The channels that have room take an operation each, in turn. */
    int transmit(int budgetBytes) {
        int sentBytes = 0;
        for (int idle = 0; idle < channels.length && sentBytes < budgetBytes; ) {
            int bytes = channels[turn].transmitOperation(budgetBytes - sentBytes);
            turn = turn + 1 == channels.length ? 0 : turn + 1;
            idle = bytes > 0 ? 0 : idle + 1;
            sentBytes += bytes;
        }
        return sentBytes;
    }

    /** Starts, stops and runs the timers. Returns why the channels must end, or NONE. */
    Syndrome runTimers() {
        hasTimedOut = false;
        boolean isSending = false;
        boolean awaitsPeer = user.awaitsPeer();
        for (Channel channel : channels) {
            hasTimedOut |= channel.runTimer();
            if (channel.isExhausted()) {
                return Syndrome.RETRIES_EXCEEDED;
            }
            isSending |= channel.isSending();
            awaitsPeer |= channel.receiver().holdsPackets();
        }
        if (isSending || !awaitsPeer) {
            silence.stop();
        } else if (silence.poll(environment.nowNs)) {
            hasTimedOut = true;
            probe();
        }
        return silence.isSpent() ? Syndrome.RESPONSE_TIMEOUT : Syndrome.NONE;
    }

    boolean isIdle() {
        for (Channel channel : channels) {
            if (!channel.isIdle()) {
                return false;
            }
        }
        return true;
    }

    long deadlineNs() {
        long deadlineNs = silence.deadlineNs();
        for (Channel channel : channels) {
            deadlineNs = Math.min(deadlineNs, channel.deadlineNs());
        }
        return deadlineNs;
    }

    void close() {
        for (Channel channel : channels) {
            channel.sender().close();
            channel.receiver().close();
        }
    }
}
