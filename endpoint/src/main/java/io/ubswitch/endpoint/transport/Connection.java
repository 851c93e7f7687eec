package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.transport.SetupMessage.Hello;
import io.ubswitch.endpoint.transport.SetupMessage.Reset;
import io.ubswitch.status.Syndrome;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A conduit over RTP. It sets up its group of channels when they are needed, and others when those
 * end. Channels begin only on a hello or a packet that names this side's unused offer, so no
 * delayed or repeated message can disturb those that work.
 */
public final class Connection<U extends ConduitUser> extends Conduit<U> {
    private final RetryTimer callTimer;
    private ChannelEnd offer;
    private @Nullable ChannelGroup group;

    /** The channels that a caller has been offered, while there are none. */
    private @Nullable ChannelTerms proposed;

    private long userDeadlineNs = NO_DEADLINE;

    Connection(Transport<U> transport, int peerCna, Profile profile) {
        super(transport, peerCna, profile);
        callTimer = environment.settings.timeouts().newTimer();
        offer = transport.newOffer(this);
    }

    public boolean isSetUp() {
        return group != null;
    }

    /** Whether work waits for the peer to answer a call. */
    public boolean isCalling() {
        return group == null && callTimer.isRunning();
    }

    /** Empty unless it is set up. */
    public List<ChannelStatus> channels() {
        return group == null ? List.of() : group.status();
    }

    @Override
    public int mtu() {
        return requireNonNull(group).terms().mtu();
    }

    @Override
    public boolean leadsPast(long incarnation) {
        return group != null && group.terms().remote().incarnation() != incarnation;
    }

    @Override
    public long peerIncarnation() {
        return group == null ? 0 : group.terms().remote().incarnation();
    }

    /** Calls the peer once, or if there are channels, makes sure that the peer still knows them. */
    public void call() {
        if (group == null) {
            transport.tell(this, new Hello(offer, key, 0, false));
        } else {
            group.probe();
            activate();
        }
    }

    @Override
    public void close(Syndrome cause) {
        if (group != null) {
            ChannelEnd local = group.terms().local();
            transport.tell(
                    this,
                    new Reset(local.incarnation(), local.tpn(), group.terms().remote().tpn()));
        }
        end(cause);
    }

    void onHello(Hello hello) {
        ChannelEnd theirs = hello.end();
        if (group == null || group.terms().remote().nonce() != theirs.nonce()) {
            if (hello.echo() != offer.nonce()) {
                if (hello.echo() == 0) {
                    transport.tell(this, new Hello(offer, key, theirs.nonce(), false));
                    proposed = group == null ? termsWith(theirs) : null;
                }
                return;
            }
            if (group != null) {
                end(resetCause(theirs.incarnation()));
            }
            group = begin(termsWith(theirs));
        }
        if (!hello.isFinal()) {
            confirm(group.terms());
        }
    }

    void onReset(Reset reset) {
        if (group != null && group.terms().channelOf(reset.receiverTpn(), reset.senderTpn()) >= 0) {
            end(resetCause(reset.incarnation()));
        }
    }

    /** Returns false if the packet is not of a current channel. */
    boolean onPacket(Packet packet, int localTpn, int remoteTpn) {
        // On another path, the first packets can overtake the final hello.
        if (proposed != null
                && proposed.channelOf(localTpn, remoteTpn) >= 0
                && proposed.isFromPeer(packet)) {
            group = begin(proposed);
        }
        int channel = group == null ? -1 : group.terms().channelOf(localTpn, remoteTpn);
        if (group == null || channel < 0 || !group.terms().isFromPeer(packet)) {
            return false;
        }
        group.onPacket(packet, channel);
        activate();
        return true;
    }

    /** Whether a packet to this TPN has merely overtaken the end of the set-up. */
    boolean hasOffered(int localTpn) {
        return offer.indexOf(localTpn) < profile().channels();
    }

    @Override
    void onLinkUp() {
        if (group != null) {
            confirmUnlessHeard(group);
            group.resume();
        } else if (user().hasWork()) {
            call();
        }
    }

    @Override
    void prepare() {
        if (group != null) {
            userDeadlineNs = user().tick();
            group.respond();
        }
    }

    @Override
    int transmit(int budgetBytes) {
        return group == null ? 0 : group.transmit(budgetBytes);
    }

    @Override
    long runTimers() {
        ChannelGroup current = group;
        if (current == null) {
            return runCallTimer();
        }
        Syndrome failure = current.runTimers();
        if (failure != Syndrome.NONE) {
            transport.giveUp(this, failure);
            return NO_DEADLINE;
        }
        if (current.hasTimedOut()) {
            confirmUnlessHeard(current);
            return environment.nowNs;
        }
        return Math.min(userDeadlineNs, current.deadlineNs());
    }

    @Override
    boolean isIdle() {
        return !user().hasWork() && (group == null || group.isIdle());
    }

    @Override
    boolean isEmpty() {
        return group == null;
    }

    @Override
    void dispose() {
        transport.freeTpns(offer, this);
    }

    private ChannelTerms termsWith(ChannelEnd theirs) {
        return new ChannelTerms(peerCna(), profile(), offer, theirs);
    }

    private ChannelGroup begin(ChannelTerms terms) {
        proposed = null;
        offer = transport.newOffer(this);
        callTimer.stop();
        activate();
        return new ChannelGroup(terms, environment, user());
    }

    private long runCallTimer() {
        if (user().hasWork()) {
            boolean isFirstCall = !callTimer.isRunning();
            boolean isDue = callTimer.poll(environment.nowNs);
            if (callTimer.isSpent()) {
                transport.giveUp(this, Syndrome.PEER_UNREACHABLE);
            } else if (isFirstCall || isDue) {
                call();
            }
        } else {
            callTimer.stop();
        }
        return callTimer.deadlineNs();
    }

    private Syndrome resetCause(long incarnation) {
        return leadsPast(incarnation) ? Syndrome.PEER_RESTARTED : Syndrome.CHANNEL_RESET;
    }

    private void end(Syndrome cause) {
        if (group != null) {
            transport.freeTpns(group.terms().local(), this);
            group.close();
            group = null;
        }
        callTimer.stop();
        user().onFailure(cause);
    }

    private void confirmUnlessHeard(ChannelGroup current) {
        if (!current.hasHeardPeer()) {
            confirm(current.terms());
        }
    }

    private void confirm(ChannelTerms terms) {
        transport.tell(this, new Hello(terms.local(), key, terms.remote().nonce(), true));
    }
}
