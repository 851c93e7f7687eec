package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.network.Membership;
import io.ubswitch.endpoint.network.Network;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.network.Route;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.transport.CetphCnp;
import io.ubswitch.wire.transport.Ctph;
import io.ubswitch.wire.transport.Nlp;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.Utph;
import org.jspecify.annotations.Nullable;

/**
 * A conduit over CTP, UTP or bypass: each operation is one packet, sent once. So a response that
 * does not come within the peer timeout never will.
 */
final class Connectionless<U extends ConduitUser> extends Conduit<U> {
    /** Waiting is counted in periods that this side ran, so a pause of its own counts as one. */
    private static final int PERIODS_PER_TIMEOUT = 8;

    private final Route route;
    private final Throttle throttle;
    private final Notifier notifier;
    private final int nlp;
    private @Nullable Operation pending;
    private long userDeadlineNs = NO_DEADLINE;
    private long periodEndNs = NO_DEADLINE;
    private int turn;

    Connectionless(Transport<U> transport, int peerCna, Profile profile) {
        super(transport, peerCna, profile);
        route = profile.routeTo(peerCna, profile.transport());
        nlp = environment.network.membership().nlp(route);
        throttle = new Throttle(environment, environment.settings.controlFor(signal(), mtu()));
        notifier = new Notifier(environment);
    }

    @Override
    public int mtu() {
        return environment.settings.mtu();
    }

    @Override
    public boolean leadsPast(long incarnation) {
        return false;
    }

    @Override
    public void close(Syndrome cause) {
        if (pending != null) {
            pending.recycle();
            pending = null;
        }
        periodEndNs = NO_DEADLINE;
        user().onLoss(cause);
    }

    @Override
    void dispose() {
        user().onFailure(Syndrome.CHANNEL_RESET);
    }

    Syndrome onPacket(Packet packet) {
        activate();
        if (packet.has(Header.CETPH_CNP)) {
            throttle.onNotification(packet);
            return Syndrome.NONE;
        }
        if (packet.payloadLength() > TransportSettings.LARGEST_MTU) {
            return Syndrome.FRAME_MALFORMED;
        }
        if (!user().hasRoom()) {
            return Syndrome.RESPONSE_QUEUE_FULL;
        }
        if (packet.has(Header.CTPH)) {
            notifier.onData(packet.cci());
        }
        user().onPacket(packet, 0);
        return Syndrome.NONE;
    }

    @Override
    void onLinkUp() {}

    @Override
    void prepare() {
        userDeadlineNs = user().tick();
        if (notifier.isDue()) {
            sendNotification();
        }
    }

    @Override
    int transmit(int budgetBytes) {
        int sentBytes = 0;
        while (sentBytes < budgetBytes
                && (pending != null || takeOperation())
                && throttle.allows(0, 0)) {
            int bytes = send(requireNonNull(pending));
            if (bytes == 0) {
                break;
            }
            sentBytes += bytes;
        }
        return sentBytes;
    }

    @Override
    long runTimers() {
        if (!user().awaitsPeer()) {
            periodEndNs = NO_DEADLINE;
        } else if (periodEndNs == NO_DEADLINE || environment.nowNs >= periodEndNs) {
            periodEndNs =
                    environment.nowNs
                            + environment.settings.timeouts().peerNs() / PERIODS_PER_TIMEOUT;
            if (user().countWaitingPeriod() > PERIODS_PER_TIMEOUT) {
                transport.giveUp(this, Syndrome.RESPONSE_TIMEOUT);
            }
        }
        long paceNs = pending == null ? NO_DEADLINE : throttle.deadlineNs();
        return Math.min(
                Math.min(userDeadlineNs, periodEndNs), Math.min(paceNs, notifier.deadlineNs()));
    }

    @Override
    boolean isIdle() {
        return pending == null && notifier.isIdle() && !user().hasWork() && !takeOperation();
    }

    @Override
    boolean isEmpty() {
        return !user().hasState();
    }

    /** CTP has notifications alone (section 6.6.2), and the other two have nothing. */
    private Signal signal() {
        Signal own = environment.settings.signal();
        if (own == Signal.NONE || route.transport != TransportMode.CTP) {
            return Signal.NONE;
        }
        return own == Signal.FECN_RTT ? own : Signal.FECN;
    }

    private boolean takeOperation() {
        pending = user().nextOperation(0);
        return pending != null;
    }

    private int send(Operation operation) {
        operation.steer(route);
        if (route.isFromPort && (route.rt & Lph.RT_PER_PACKET) != 0) {
            route.port = turn;
        }
        // UTP may have no EIDH, and then only the source tells the receiver who sent a message.
        route.isFromPort &= route.transport != TransportMode.UTP;
        int transportHeader =
                switch (route.transport) {
                    case CTP -> Ctph.LENGTH;
                    case BYPASS -> 0;
                    case RTP, UTP -> Utph.LENGTH;
                };
        int headers = transportHeader + Membership.headerLength(nlp);
        int payload = (int) operation.payloadLength();
        int bytes = headers + operation.headerLength(true) + payload;
        Network network = environment.network;
        route.cci = throttle.cci();
        long at = network.begin(route, bytes);
        if (at == Network.NO_ROOM) {
            return 0;
        }
        if (route.transport == TransportMode.CTP) {
            Ctph.write(network.buffer(), at, Ctph.DATA, Rtph.paddingFor(bytes), nlp);
        } else if (route.transport == TransportMode.UTP) {
            Utph.write(network.buffer(), at, Rtph.paddingFor(bytes), nlp);
        }
        network.membership().writeHeaders(network.buffer(), at + transportHeader, nlp, peerCna());
        operation.write(network.buffer(), at + headers, 0, payload, true);
        network.finish();
        throttle.onSent(bytes);
        turn = (turn + 1) % network.portCount();
        pending = null;
        operation.onDelivered();
        operation.recycle();
        return bytes;
    }

    /** It has no EIDH, so it goes between Primary CNAs, which is how it finds its conduit. */
    private void sendNotification() {
        route.destination = peerCna();
        route.isFromPort = false;
        route.rt = Lph.RT_SHORTEST;
        route.cci = notifier.cci();
        int bytes = Ctph.LENGTH + CetphCnp.LENGTH;
        Network network = environment.network;
        long at = network.begin(route, bytes);
        if (at != Network.NO_ROOM) {
            Ctph.write(network.buffer(), at, Ctph.CNP, Rtph.paddingFor(bytes), Nlp.TAH);
            notifier.write(network.buffer(), at + Ctph.LENGTH);
            network.finish();
        }
    }
}
