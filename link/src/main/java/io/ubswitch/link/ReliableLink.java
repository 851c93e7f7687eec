package io.ubswitch.link;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Lossless, ordered delivery over datagrams that are neither: the link of a {@code udp} port. This
 * class is the state machine of §4.2; docs/link-protocol.md describes the protocol.
 */
public final class ReliableLink implements Link {
    private enum State {
        PARAM_INIT,
        CREDIT_INIT,
        NORMAL,
        DISABLED
    }

    /** What is known from the hello on, before and during a session. */
    private record Opening(
            LinkOffer peerOffer, Neighbour peer, PathProbe probe, SessionTimers timers) {}

    private final LinkSettings settings;
    private final LinkOffer offer;
    private final @Nullable Seal seal;
    private final DatagramSink sink;
    private final LinkListener listener;
    private final LinkMemory memory;
    private final Handshake handshake;
    private final ReceiveCredits receiveCredits;
    private final Counters<LinkCounter> counters = new Counters<>(LinkCounter.class);

    private State state = State.PARAM_INIT;
    private @Nullable Opening opening;
    private @Nullable Session session;
    private long helloDeadlineNs;
    private boolean isPeerQuiet;
    private boolean isDraining;
    private boolean isPeerDraining;
    private volatile Neighbour neighbour = Neighbour.UNKNOWN;
    private volatile int pathBytes;

    /**
     * Makes a link that calls its peer at the first {@link #flush}.
     *
     * @param random the source of session ids, which must differ from one start to the next; with a
     *     key, they must be unpredictable
     */
    public ReliableLink(
            LinkSettings settings,
            DatagramSink sink,
            LinkListener listener,
            SegmentAllocator allocator,
            RandomGenerator random) {
        offer = LinkOffer.of(settings);
        if (!canWork(settings)) {
            throw new IllegalArgumentException(
                    "the buffers or datagrams are too small for a link: " + offer);
        }
        this.settings = settings;
        LinkKey key = settings.options().key();
        seal = key == null ? null : new Seal(key, sink, allocator);
        this.sink = seal == null ? sink : seal;
        this.listener = listener;
        memory = LinkMemory.allocate(settings, allocator);
        handshake = new Handshake(offer, settings.options().self(), allocator, random);
        receiveCredits = new ReceiveCredits(settings.laneBytes());
    }

    /** Whether the buffers and the datagrams are large enough for a link. */
    public static boolean canWork(LinkSettings settings) {
        LinkOffer own = LinkOffer.of(settings);
        return LinkTerms.negotiate(own, own) != null;
    }

    /** Flips one bit of a datagram's stated length, so that the peer refuses it as malformed. */
    public static void damage(MemorySegment datagram, long offset, int bit) {
        int length = LinkHeader.datagramLength(datagram, offset) ^ 1 << (bit & 15);
        LinkHeader.writeStart(datagram, offset, LinkHeader.type(datagram, offset), length);
    }

    @Override
    public boolean isUp() {
        return state == State.NORMAL;
    }

    @Override
    public int laneCount() {
        Session current = session; // Read once, since another thread may be the one that asks.
        return current == null ? settings.laneCount() : current.terms().laneCount();
    }

    @Override
    public Neighbour neighbour() {
        return neighbour;
    }

    @Override
    public int pathBytes() {
        return pathBytes;
    }

    /** The cells that the peer has granted on a lane and that are not spent yet. */
    public int availableCells(int lane) {
        return session == null ? 0 : session.availableCells(lane);
    }

    @Override
    public boolean awaitsAck() {
        return session != null && session.awaitsAck();
    }

    @Override
    public int heldCredit(int lane) {
        return receiveCredits.held(lane);
    }

    @Override
    public void setDraining(boolean value) {
        isDraining = value;
        if (session != null) {
            session.setDraining(value);
        }
    }

    @Override
    public boolean awaitsPeerDrain() {
        return isUp() && requireSession().drain().awaitsPeer();
    }

    @Override
    public boolean isPeerDraining() {
        return isPeerDraining;
    }

    @Override
    public void onDatagram(MemorySegment buffer, long offset, int length) {
        if (state == State.DISABLED) {
            return;
        }
        if (length < LinkHeader.LENGTH || LinkHeader.datagramLength(buffer, offset) != length) {
            listener.onMalformedDatagram(length);
        } else if (LinkHeader.version(buffer, offset) != LinkHeader.VERSION) {
            counters.increment(LinkCounter.WRONG_VERSION);
        } else {
            onCurrentVersion(buffer, offset, length);
        }
    }

    @Override
    public void onPeerUnreachable() {
        if (state == State.NORMAL) {
            endSession(DownCause.PEER_UNREACHABLE, State.PARAM_INIT);
            helloDeadlineNs = 0; // The peer may be back already, however young the session was.
        }
    }

    @Override
    public boolean hasRoom() {
        return state == State.NORMAL && requireSession().hasRoom();
    }

    @Override
    public boolean canSend(int lane, int frameLength) {
        return state == State.NORMAL && requireSession().canSend(lane, frameLength);
    }

    @Override
    public void send(MemorySegment buffer, long offset, int frameLength) {
        requireSession().send(buffer, offset, frameLength);
    }

    @Override
    public MemorySegment sendBuffer() {
        return memory.outgoing();
    }

    @Override
    public long claim(int frameLength) {
        return requireSession().claim(frameLength);
    }

    @Override
    public void commit(int frameLength) {
        requireSession().commit(frameLength);
    }

    @Override
    public void release(int lane, int credit) {
        receiveCredits.release(lane, credit);
    }

    @Override
    public void flush(long nowNs) {
        if (opening != null) {
            runSession(opening, nowNs);
        }
        if (state == State.PARAM_INIT && nowNs >= helloDeadlineNs) {
            handshake.sendHello(sink);
            helloDeadlineNs = nowNs + settings.keepAliveNs();
        }
        handshake.sendReplyIfCalled(sink);
        sink.flush();
    }

    @Override
    public long nextDeadlineNs() {
        if (session != null) {
            return session.nextDeadlineNs();
        }
        if (opening != null) {
            return opening.timers().nextDeadlineNs();
        }
        return state == State.DISABLED ? NO_DEADLINE : helloDeadlineNs;
    }

    @Override
    public void close() {
        if (session != null) {
            session.sendClose();
            sink.flush();
        }
        endSession(DownCause.CLOSED, State.DISABLED);
    }

    @Override
    public Counters<LinkCounter> counters() {
        return counters;
    }

    private void onCurrentVersion(MemorySegment buffer, long offset, int length) {
        boolean isSealed = (LinkHeader.type(buffer, offset) & LinkHeader.SEALED) != 0;
        if (isSealed != (seal != null)) {
            counters.increment(LinkCounter.WRONG_KEY);
            return;
        }
        LinkCounter refusal = seal == null ? null : seal.open(buffer, offset, length);
        if (refusal != null) {
            counters.increment(refusal);
        } else {
            onPlainDatagram(buffer, offset, length - settings.overheadBytes());
        }
    }

    private void onPlainDatagram(MemorySegment buffer, long offset, int length) {
        int type = LinkHeader.type(buffer, offset);
        if (!LinkHeader.isWellFormed(buffer, offset, length)) {
            listener.onMalformedDatagram(length);
        } else if (type == LinkHeader.HELLO) {
            onHello(buffer, offset);
        } else if (opening == null
                || LinkHeader.session(buffer, offset) != handshake.incomingSession()) {
            counters.increment(LinkCounter.WRONG_SESSION);
        } else if (type == LinkHeader.CLOSE) {
            endSession(DownCause.PEER_CLOSED, State.PARAM_INIT);
        } else if (type == LinkHeader.PROBE) {
            onProbe(opening, buffer, offset, length);
        } else if (session != null) {
            onSessionDatagram(session, buffer, offset, length);
        }
    }

    private void onHello(MemorySegment buffer, long offset) {
        long peerId = HelloDatagram.senderId(buffer, offset);
        long echoedId = HelloDatagram.echoedId(buffer, offset);
        if (seal != null && isUp() && handshake.isSpent(peerId, echoedId)) {
            counters.increment(LinkCounter.REPLAYED);
        }
        if (!handshake.onHello(peerId, echoedId)) {
            return;
        }
        LinkOffer peerOffer = HelloDatagram.offer(buffer, offset);
        LinkTerms best = LinkTerms.negotiate(offer, peerOffer);
        if (best == null) {
            counters.increment(LinkCounter.UNUSABLE_OFFER);
            return;
        }
        endSession(DownCause.PEER_RESTARTED, State.CREDIT_INIT);
        handshake.beginSession(peerId);
        if (seal != null) {
            seal.beginSession(handshake.localId(), peerId, handshake.incomingSession());
        }
        var probe =
                new PathProbe(
                        best.segmentBytes(),
                        settings.overheadBytes(),
                        handshake.outgoingSession(),
                        memory);
        opening =
                new Opening(
                        peerOffer,
                        HelloDatagram.sender(buffer, offset),
                        probe,
                        new SessionTimers(settings));
    }

    private void onProbe(Opening current, MemorySegment buffer, long offset, int length) {
        current.probe().onProbe(buffer, offset, length);
        if (session != null || !current.probe().isSettled()) {
            return;
        }
        LinkTerms terms =
                LinkTerms.negotiate(
                        offer.withMaxDatagramBytes(current.probe().datagramBytes()),
                        current.peerOffer());
        if (terms == null) {
            counters.increment(LinkCounter.UNUSABLE_OFFER);
            endSession(DownCause.PROTOCOL_ERROR, State.PARAM_INIT);
            return;
        }
        boolean sharesCredits =
                settings.options().sharesCredits() && current.peerOffer().poolsCredit();
        session =
                new Session(
                        terms,
                        handshake.outgoingSession(),
                        memory,
                        sink,
                        counters,
                        settings,
                        sharesCredits,
                        receiveCredits,
                        listener);
        session.setDraining(isDraining);
    }

    private void onSessionDatagram(Session current, MemorySegment buffer, long offset, int length) {
        // Data that overtook the initial grant is dropped (§4.2); the peer repeats it.
        boolean isStatus = LinkHeader.type(buffer, offset) == LinkHeader.STATUS;
        boolean keepsTheRules =
                isStatus
                        ? current.onStatus(buffer, offset, length)
                        : !isUp() || current.onData(buffer, offset, length);
        if (!keepsTheRules) {
            endSession(DownCause.PROTOCOL_ERROR, State.PARAM_INIT);
        } else if (isStatus && state == State.CREDIT_INIT && opening != null) {
            state = State.NORMAL;
            neighbour = opening.peer();
            pathBytes = current.terms().segmentBytes() + settings.overheadBytes();
            isPeerDraining = current.drain().isPeerDraining();
            counters.increment(LinkCounter.SESSIONS);
            listener.onUp();
        } else if (isStatus && isPeerDraining != current.drain().isPeerDraining()) {
            isPeerDraining = !isPeerDraining;
            listener.onPeerDrain();
        }
    }

    private void runSession(Opening opened, long nowNs) {
        Session current = session;
        SessionTimers timers = current == null ? opened.timers() : current.timers();
        boolean isKeepAliveDue = timers.tick(nowNs);
        if (isKeepAliveDue && timers.isPeerDead()) {
            endSession(DownCause.PEER_SILENT, State.PARAM_INIT);
        } else if (current != null && current.isBlackHoled()) {
            endSession(DownCause.PATH_NARROWED, State.PARAM_INIT);
        } else if (current != null && state == State.NORMAL) {
            current.sendPending(isKeepAliveDue, nowNs);
            if (isPeerQuiet != current.isPeerQuiet()) {
                isPeerQuiet = !isPeerQuiet;
                listener.onQuiet(isPeerQuiet);
            }
        } else if (timers.isPollDue(true, nowNs) || isKeepAliveDue || opened.probe().hasNews()) {
            handshake.sendHello(sink);
            opened.probe().sendRound(sink);
            if (current != null) {
                current.sendStatus(true);
            }
        }
    }

    private void endSession(DownCause cause, State next) {
        boolean wasUp = isUp();
        state = next;
        opening = null;
        session = null;
        isPeerQuiet = false;
        isPeerDraining = false;
        neighbour = Neighbour.UNKNOWN;
        pathBytes = 0;
        handshake.endSession();
        if (wasUp) {
            listener.onDown(cause);
        }
    }

    private Session requireSession() {
        if (session == null) {
            throw new IllegalStateException("a frame was sent on a link that is down");
        }
        return session;
    }
}
