package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.endpoint.transport.SetupMessage.Hello;
import io.ubswitch.endpoint.transport.SetupMessage.Reset;
import io.ubswitch.link.Link;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.transport.Rtph;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** An endpoint's transport layer: checks each frame, finds its channel, and shares out the link. */
public final class Transport<U extends ChannelUser> {
    public static final int MAX_PEERS = 4096;

    /** One cycle sends about this much, so that it is still in the cache for the kernel. */
    private static final int CYCLE_BYTES = 256 * 1024;

    private final int ownCna;
    private final TransportSettings settings;
    private final RandomGenerator random;
    private final Tally tally;
    private final Function<Connection<U>, U> newUser;
    private final long incarnation;
    private final FrameWriter frames;
    private final Datagrams datagrams;
    private final Packet packet = new Packet();
    private final Icrc icrc = new Icrc();
    private final IntMap<Connection<U>> connections = new IntMap<>();
    private final ArrayDeque<Connection<U>> active = new ArrayDeque<>();
    private final ArrayDeque<Connection<U>> served = new ArrayDeque<>();
    private int lastResetTpn = -1;
    private long deadlineNs = NO_DEADLINE;

    public Transport(
            int ownCna,
            TransportSettings settings,
            Link link,
            RandomGenerator random,
            Tally tally,
            Function<Connection<U>, U> newUser) {
        this.ownCna = ownCna;
        this.settings = settings;
        this.random = random;
        this.tally = tally;
        this.newUser = newUser;
        incarnation = random.nextLong();
        frames = new FrameWriter(link, ownCna, tally);
        datagrams = new Datagrams(frames);
        datagrams.listen(SetupMessage.JETTY, this::onSetupMessage);
    }

    public long incarnation() {
        return incarnation;
    }

    public Datagrams datagrams() {
        return datagrams;
    }

    public boolean isLinkUp() {
        return frames.isLinkUp();
    }

    /** The state for a peer, made if need be; null if the table is full of peers in use. */
    public @Nullable Connection<U> connectionTo(int peerCna) {
        Connection<U> connection = connections.get(peerCna);
        if (connection == null && (connections.size() < MAX_PEERS || forgetUnusedPeers())) {
            connection = new Connection<>(this, peerCna, newUser);
            connections.put(peerCna, connection);
        }
        return connection;
    }

    public List<Connection<U>> connections() {
        return connections.values();
    }

    public void onFrame(MemorySegment buffer, long offset, int length) {
        tally.framesReceived++;
        Syndrome fault = check(buffer, offset, length);
        if (fault == Syndrome.NONE) {
            fault = dispatch(buffer, Nth24.scna(buffer, offset + Lph.LENGTH));
        }
        if (fault != Syndrome.NONE) {
            tally.count(fault);
        }
    }

    /** Frames were lost while the link was down, so there is no need to wait for a timer. */
    public void onLinkUp() {
        active.forEach(Connection::onLinkUp);
    }

    /**
     * Sends what the link takes and runs the timers. Peers that send go to the back of the line.
     */
    public void poll(long nowNs) {
        datagrams.transmit();
        lastResetTpn = -1;
        deadlineNs = NO_DEADLINE;
        int budgetBytes = CYCLE_BYTES;
        for (int count = active.size(); count > 0; count--) {
            Connection<U> connection = active.removeFirst();
            int sentBytes = connection.poll(nowNs, budgetBytes);
            budgetBytes -= sentBytes;
            deadlineNs = Math.min(deadlineNs, connection.deadlineNs());
            if (connection.isIdle()) {
                connection.isActive = false;
            } else {
                (sentBytes > 0 ? served : active).addLast(connection);
            }
        }
        while (!served.isEmpty()) {
            active.addLast(served.removeFirst());
        }
        if (budgetBytes <= 0) {
            deadlineNs = nowNs;
        }
        datagrams.transmit();
    }

    /** When {@link #poll} is needed next if nothing arrives and nothing is posted. */
    public long deadlineNs() {
        return deadlineNs;
    }

    /** Whether nothing waits to be sent or acknowledged. Valid after a poll. */
    public boolean isIdle() {
        return active.isEmpty();
    }

    public void close() {
        connections().forEach(connection -> connection.close(Syndrome.JETTY_CLOSED));
        datagrams.transmit();
    }

    TransportSettings settings() {
        return settings;
    }

    ChannelEnd newOffer() {
        return ChannelEnd.random(incarnation, settings.mtu(), random);
    }

    Channel newChannel(ChannelTerms terms, ChannelUser user) {
        return new Channel(terms, settings, frames, user, tally);
    }

    void activate(Connection<U> connection) {
        connection.isActive = true;
        active.addLast(connection);
    }

    private Syndrome check(MemorySegment buffer, long offset, int length) {
        if (Lph.cfg(buffer, offset) != Cfg.CNA24) {
            return Syndrome.FRAME_UNSUPPORTED;
        }
        ParseResult result = packet.wrap(buffer, offset, length);
        if (!packet.has(Header.NTH24)) {
            return Syndrome.FRAME_MALFORMED;
        }
        if (!icrc.isValid(buffer, offset, length)) {
            return Syndrome.ICRC_MISMATCH;
        }
        if (Nth24.dcna(buffer, offset + Lph.LENGTH) != ownCna) {
            return Syndrome.WRONG_DESTINATION;
        }
        if (packet.has(Header.CTPH)
                || packet.has(Header.UPIH32)
                || result == ParseResult.ENCRYPTED) {
            return Syndrome.FRAME_UNSUPPORTED;
        }
        return result == ParseResult.OK || result.isTransactionFault()
                ? Syndrome.NONE
                : Syndrome.FRAME_MALFORMED;
    }

    private Syndrome dispatch(MemorySegment buffer, int peerCna) {
        if (packet.has(Header.UTPH)) {
            return datagrams.deliver(peerCna, packet) ? Syndrome.NONE : Syndrome.FRAME_UNSUPPORTED;
        }
        int localTpn = Rtph.dstTpn(buffer, packet.at(Header.RTPH));
        int remoteTpn = Rtph.srcTpn(buffer, packet.at(Header.RTPH));
        Connection<U> connection = connections.get(peerCna);
        if (connection != null && connection.onPacket(packet, localTpn, remoteTpn)) {
            return Syndrome.NONE;
        }
        // One reset answers a whole burst.
        if (localTpn != lastResetTpn && (connection == null || !connection.hasOffered(localTpn))) {
            lastResetTpn = localTpn;
            var reset = new Reset(incarnation, localTpn, remoteTpn);
            datagrams.send(peerCna, SetupMessage.JETTY, reset.encode());
        }
        return Syndrome.CHANNEL_UNKNOWN;
    }

    private boolean onSetupMessage(int peerCna, ByteBuffer bytes) {
        SetupMessage message = SetupMessage.decode(bytes);
        if (message instanceof Hello hello) {
            Connection<U> connection = connectionTo(peerCna);
            if (connection == null) {
                tally.count(Syndrome.PEER_LIMIT_REACHED);
            } else {
                connection.onHello(hello);
            }
        } else if (message instanceof Reset reset) {
            Connection<U> connection = connections.get(peerCna);
            if (connection != null) {
                connection.onReset(reset);
            }
        }
        return message != null;
    }

    /** Forgets all peers that have no channel or, failing that, one whose channel is at rest. */
    private boolean forgetUnusedPeers() {
        Connection<U> resting = null;
        for (Connection<U> connection : connections()) {
            if (connection.isActive) {
                continue;
            }
            if (connection.hasChannel()) {
                resting = connection;
            } else {
                connections.remove(connection.peerCna());
            }
        }
        if (connections.size() == MAX_PEERS && resting != null) {
            resting.close(Syndrome.CHANNEL_RESET);
            connections.remove(resting.peerCna());
        }
        return connections.size() < MAX_PEERS;
    }
}
