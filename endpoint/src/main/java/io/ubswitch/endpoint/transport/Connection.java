package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.transport.SetupMessage.Hello;
import io.ubswitch.endpoint.transport.SetupMessage.Reset;
import io.ubswitch.status.Syndrome;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The transport's state for one peer: it sets up a channel when one is needed, and another when
 * that one ends. A channel begins only on a hello that echoes this side's unused offer, so no
 * delayed or repeated message can disturb one that works.
 */
public final class Connection<U extends ChannelUser> {
    /** Whether the transport visits it in each cycle. */
    boolean isActive;

    private final Transport<U> transport;
    private final int peerCna;
    private final RetryTimer callTimer;
    private final U user;
    private ChannelEnd offer;
    private @Nullable Channel channel;
    private long deadlineNs = NO_DEADLINE;

    Connection(Transport<U> transport, int peerCna, Function<Connection<U>, U> newUser) {
        this.transport = transport;
        this.peerCna = peerCna;
        callTimer = transport.settings().newTimer();
        offer = transport.newOffer();
        user = newUser.apply(this);
    }

    public U user() {
        return user;
    }

    public int peerCna() {
        return peerCna;
    }

    public boolean hasChannel() {
        return channel != null;
    }

    /** The life of the peer that the channel leads to. */
    public long peerIncarnation() {
        return requireNonNull(channel).terms().remote().incarnation();
    }

    /** The channel's MTU. */
    public int mtu() {
        return requireNonNull(channel).terms().mtu();
    }

    /** Says that the user has something new to send. */
    public void activate() {
        if (!isActive) {
            transport.activate(this);
        }
    }

    /** Calls the peer once, or if there is a channel, makes sure that the peer still knows it. */
    public void call() {
        if (channel == null) {
            send(new Hello(offer, 0, false));
        } else {
            channel.probe();
            activate();
        }
    }

    /** Visits the operations that may yet be sent, or sent again. */
    public void forEachOperation(Consumer<Operation> action) {
        if (channel != null) {
            channel.sender().forEachOperation(action);
        }
    }

    /** The only operation that can have packets which were never sent. */
    public @Nullable Operation newestOperation() {
        return channel == null ? null : channel.sender().newestOperation();
    }

    void onHello(Hello hello) {
        ChannelEnd theirs = hello.end();
        if (channel == null || channel.terms().remote().nonce() != theirs.nonce()) {
            if (hello.echo() != offer.nonce()) {
                if (hello.echo() == 0) {
                    send(new Hello(offer, theirs.nonce(), false));
                }
                return;
            }
            if (channel != null) {
                end(resetCause(theirs.incarnation()));
            }
            channel = transport.newChannel(new ChannelTerms(peerCna, offer, theirs), user);
            offer = transport.newOffer();
            callTimer.stop();
            activate();
        }
        if (!hello.isFinal()) {
            confirm(channel.terms());
        }
    }

    void onReset(Reset reset) {
        if (channel != null && channel.terms().joins(reset.receiverTpn(), reset.senderTpn())) {
            end(resetCause(reset.incarnation()));
        }
    }

    /** Returns false if the packet is not of the current channel. */
    boolean onPacket(Packet packet, int localTpn, int remoteTpn) {
        if (channel == null || !channel.terms().joins(localTpn, remoteTpn)) {
            return false;
        }
        channel.onPacket(packet);
        activate();
        return true;
    }

    /** Whether a packet to this TPN has merely overtaken the end of the set-up. */
    boolean hasOffered(int localTpn) {
        return offer.tpn() == localTpn;
    }

    void onLinkUp() {
        if (channel != null) {
            confirmUnlessHeard(channel);
            channel.resume();
        } else if (user.hasWork()) {
            call();
        }
    }

    /** Sends what it can and runs the timers. Returns the bytes of data packets sent. */
    int poll(long nowNs, int budgetBytes) {
        Channel current = channel;
        if (current == null) {
            pollWithoutChannel(nowNs);
            return 0;
        }
        long userDeadlineNs = user.tick(nowNs);
        int sentBytes = current.transmit(nowNs, budgetBytes);
        Syndrome failure = current.runTimers(nowNs);
        if (failure != Syndrome.NONE) {
            close(transport.isLinkUp() ? failure : Syndrome.LINK_DOWN);
        } else if (current.hasTimedOut()) {
            confirmUnlessHeard(current);
            deadlineNs = nowNs;
        } else {
            deadlineNs = Math.min(userDeadlineNs, current.deadlineNs());
        }
        return sentBytes;
    }

    boolean isIdle() {
        return !user.hasWork() && (channel == null || channel.isIdle());
    }

    long deadlineNs() {
        return deadlineNs;
    }

    /** Ends the channel, and tells the peer. */
    void close(Syndrome cause) {
        if (channel != null) {
            ChannelEnd local = channel.terms().local();
            send(new Reset(local.incarnation(), local.tpn(), channel.terms().remote().tpn()));
        }
        end(cause);
    }

    private void pollWithoutChannel(long nowNs) {
        if (user.hasWork()) {
            boolean isFirstCall = !callTimer.isRunning();
            boolean isDue = callTimer.poll(nowNs);
            if (callTimer.isSpent()) {
                end(transport.isLinkUp() ? Syndrome.PEER_UNREACHABLE : Syndrome.LINK_DOWN);
            } else if (isFirstCall || isDue) {
                call();
            }
        } else {
            callTimer.stop();
        }
        deadlineNs = callTimer.deadlineNs();
    }

    private Syndrome resetCause(long incarnation) {
        return incarnation == peerIncarnation() ? Syndrome.CHANNEL_RESET : Syndrome.PEER_RESTARTED;
    }

    private void end(Syndrome cause) {
        if (channel != null) {
            channel.sender().close();
            channel = null;
        }
        callTimer.stop();
        deadlineNs = NO_DEADLINE;
        user.onFailure(cause);
    }

    private void confirmUnlessHeard(Channel current) {
        if (!current.hasHeardPeer()) {
            confirm(current.terms());
        }
    }

    private void confirm(ChannelTerms terms) {
        send(new Hello(terms.local(), terms.remote().nonce(), true));
    }

    private void send(SetupMessage message) {
        transport.datagrams().send(peerCna, SetupMessage.JETTY, message.encode());
    }
}
