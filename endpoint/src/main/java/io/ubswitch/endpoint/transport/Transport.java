package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;
import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.endpoint.transport.SetupMessage.Hello;
import io.ubswitch.endpoint.transport.SetupMessage.Reset;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An endpoint's transport layer: finds each packet's conduit, and shares out the links. */
public final class Transport<U extends ConduitUser> {
    public static final int MAX_CONDUITS = 4096;
    public static final int MAX_CONDUITS_PER_PEER = 256;

    /** A channel's tables grow to about 44 KiB, and do not shrink. */
    public static final int MAX_CHANNELS = 8192;

    /** One cycle sends about this much, so that it is still in the cache for the kernel. */
    private static final int CYCLE_BYTES = 256 * 1024;

    private final Environment environment;
    private final RandomGenerator random;
    private final Function<Conduit<U>, U> newUser;
    private final long incarnation;
    private final Datagrams datagrams;
    private final Packet packet;
    private final ConduitTable<U> conduits = new ConduitTable<>();
    private final IntMap<Connection<U>> byTpn = new IntMap<>();
    private final LaneRota rota;
    private final Consumer<Conduit<?>> timerRunner = this::runTimersOf;
    private int lastResetTpn = -1;
    private long deadlineNs = NO_DEADLINE;

    public Transport(
            Environment environment,
            long incarnation,
            RandomGenerator random,
            Function<Conduit<U>, U> newUser) {
        this.environment = environment;
        this.incarnation = incarnation;
        this.random = random;
        this.newUser = newUser;
        packet = environment.network.newPacketView();
        rota = new LaneRota(environment.settings, environment.network);
        datagrams = new Datagrams(environment.network);
        datagrams.listen(SetupMessage.JETTY, this::onSetupMessage);
    }

    public long incarnation() {
        return incarnation;
    }

    public Environment environment() {
        return environment;
    }

    public Datagrams datagrams() {
        return datagrams;
    }

    /** The conduit for a profile's key, made if need be; null if the table is full of busy ones. */
    public @Nullable Conduit<U> conduitTo(int peerCna, long key) {
        Conduit<U> conduit = conduits.find(peerCna, key);
        if (conduit != null) {
            return conduit;
        }
        Profile profile = requireNonNull(Profile.ofKey(key));
        if (conduits.makeRoomFor(peerCna, profile.channels())) {
            conduit =
                    profile.transport() == TransportMode.RTP
                            ? new Connection<>(this, peerCna, profile)
                            : new Connectionless<>(this, peerCna, profile);
            conduit.setUser(newUser.apply(conduit));
            conduits.add(conduit);
        }
        return conduit;
    }

    public List<Conduit<U>> conduits() {
        return conduits.all();
    }

    /** Visits the users of the conduits that are not idle, which include all that have work. */
    @SuppressWarnings("unchecked") // Only this transport's conduits are in its rota.
    public void forEachActive(Consumer<U> action) {
        rota.forEach(conduit -> action.accept((U) conduit.user()));
    }

    /** A peer has shown which life it is in, so channels to any other are of no more use. */
    public void onPeerLife(int peerCna, long peerIncarnation) {
        for (Conduit<U> conduit : conduits.to(peerCna)) {
            if (conduit.leadsPast(peerIncarnation)) {
                conduit.close(Syndrome.PEER_RESTARTED);
            }
        }
    }

    public void onFrame(int port, MemorySegment buffer, long offset, int length) {
        Syndrome fault = environment.network.accept(packet, port, buffer, offset, length);
        if (fault == Syndrome.NONE) {
            fault = packet.has(Header.RTPH) ? onRtpPacket() : onOtherPacket();
        }
        if (fault == Syndrome.EID_UNKNOWN) {
            environment.events.raise(fault, packet.source());
        } else if (fault != Syndrome.NONE) {
            environment.tally.count(fault);
        }
    }

    /** Frames were lost while a link was down, so there is no need to wait for a timer. */
    public void onLinkChanged() {
        rota.forEach(Conduit::onLinkUp);
    }

    /** Sends what the links take, and runs the timers. */
    public void poll() {
        datagrams.transmit();
        lastResetTpn = -1;
        deadlineNs = NO_DEADLINE;
        rota.forEach(Conduit::prepare);
        if (rota.transmit(CYCLE_BYTES) <= 0) {
            deadlineNs = environment.nowNs;
        }
        rota.forEach(timerRunner);
        rota.prune();
        datagrams.transmit();
    }

    /** When {@link #poll} is needed next if nothing arrives and nothing is posted. */
    public long deadlineNs() {
        return deadlineNs;
    }

    /** Whether nothing waits to be sent or acknowledged. Valid after a poll. */
    public boolean isIdle() {
        return rota.isEmpty();
    }

    public void close() {
        for (Conduit<U> conduit : conduits.all()) {
            conduit.close(Syndrome.JETTY_CLOSED);
            conduit.dispose();
        }
        datagrams.transmit();
    }

    /** Work that is released during a poll may have missed its turn, so another poll follows. */
    void activate(Conduit<U> conduit) {
        deadlineNs = environment.nowNs;
        if (!conduit.isActive) {
            conduit.isActive = true;
            rota.add(conduit);
        }
    }

    void tell(Conduit<U> conduit, SetupMessage message) {
        datagrams.send(conduit.profile(), conduit.peerCna(), SetupMessage.JETTY, message.encode());
    }

    /** The peer has been silent for too long: a class B event, besides the work that fails. */
    void giveUp(Conduit<U> conduit, Syndrome cause) {
        Syndrome reported = environment.network.isUp() ? cause : Syndrome.LINK_DOWN;
        environment.events.raise(reported, conduit.peerCna());
        conduit.close(reported);
    }

    /** Chooses and reserves a TPN for each of the connection's channels. */
    ChannelEnd newOffer(Connection<U> connection) {
        int count = connection.profile().channels();
        long nonce = random.nextLong() | 1;
        int tpn = random.nextInt() & ChannelEnd.MASK;
        while (isAnyTaken(tpn, count)) {
            tpn = random.nextInt() & ChannelEnd.MASK;
        }
        List<Integer> portCnas =
                environment.network.settings().portCnas().stream()
                        .filter(cna -> cna != NetworkSettings.NO_PORT_CNA)
                        .toList();
        var offer =
                new ChannelEnd(
                        incarnation,
                        nonce,
                        tpn,
                        random.nextInt() & ChannelEnd.MASK,
                        environment.settings.mtu(),
                        portCnas);
        for (int channel = 0; channel < count; channel++) {
            byTpn.put(offer.tpnOf(channel), connection);
        }
        return offer;
    }

    void freeTpns(ChannelEnd end, Connection<U> connection) {
        for (int channel = 0; channel < connection.profile().channels(); channel++) {
            byTpn.remove(end.tpnOf(channel));
        }
    }

    private boolean isAnyTaken(int firstTpn, int count) {
        return IntStream.range(0, count)
                .anyMatch(i -> byTpn.get((firstTpn + i) & ChannelEnd.MASK) != null);
    }

    private void runTimersOf(Conduit<?> conduit) {
        long nextNs = conduit.runTimers();
        deadlineNs = Math.min(deadlineNs, nextNs);
    }

    private Syndrome onRtpPacket() {
        int localTpn = packet.rtph().dstTpn();
        int remoteTpn = packet.rtph().srcTpn();
        Connection<U> connection = byTpn.get(localTpn);
        if (connection != null && connection.onPacket(packet, localTpn, remoteTpn)) {
            return Syndrome.NONE;
        }
        // One reset answers a whole burst.
        if (localTpn != lastResetTpn && (connection == null || !connection.hasOffered(localTpn))) {
            lastResetTpn = localTpn;
            datagrams.reply(
                    packet,
                    SetupMessage.JETTY,
                    new Reset(incarnation, localTpn, remoteTpn).encode());
        }
        return Syndrome.CHANNEL_UNKNOWN;
    }

    private Syndrome onOtherPacket() {
        if (Datagrams.isWellKnown(packet)) {
            return datagrams.deliver(packet) ? Syndrome.NONE : Syndrome.FRAME_UNSUPPORTED;
        }
        long key = Profile.keyOf(packet.transport(), packet.format(), packet.sl(), packet.npiId());
        return conduitTo(packet.sender(), key) instanceof Connectionless<U> conduit
                ? conduit.onPacket(packet)
                : Syndrome.PEER_LIMIT_REACHED;
    }

    private boolean onSetupMessage(Packet carrier, ByteBuffer bytes) {
        int peerCna = carrier.source();
        switch (SetupMessage.decode(bytes)) {
            case null -> {
                return false;
            }
            case Hello hello -> {
                return onHello(carrier, hello);
            }
            case Reset reset -> {
                Connection<U> connection = byTpn.get(reset.receiverTpn());
                if (connection != null && connection.peerCna() == peerCna) {
                    connection.onReset(reset);
                }
            }
            case SetupMessage.Release release -> {
                Conduit<U> conduit = conduits.find(peerCna, release.profileKey());
                if (conduit != null) {
                    conduit.user().onContextReleased(release.scid());
                }
            }
        }
        return true;
    }

    /** A hello travels in its profile's own format, so it has passed that partition's check. */
    private boolean onHello(Packet carrier, Hello hello) {
        Profile profile = Profile.ofKey(hello.profileKey());
        if (profile == null
                || profile.transport() != TransportMode.RTP
                || profile.conflict() != null
                || profile.format() != carrier.format()
                || profile.npiId() != carrier.npiId()) {
            return false;
        }
        if (conduitTo(carrier.source(), profile.key()) instanceof Connection<U> connection) {
            connection.onHello(hello);
        } else {
            environment.tally.count(Syndrome.PEER_LIMIT_REACHED);
        }
        return true;
    }
}
