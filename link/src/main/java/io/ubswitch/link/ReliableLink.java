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

    private final LinkSettings settings;
    private final LinkOffer offer;
    private final DatagramSink sink;
    private final LinkListener listener;
    private final LinkMemory memory;
    private final Handshake handshake;
    private final ReceiveCredits receiveCredits;
    private final Counters<LinkCounter> counters = new Counters<>(LinkCounter.class);

    private State state = State.PARAM_INIT;
    private @Nullable Session session;
    private long helloDeadlineNs;

    /**
     * Makes a link that calls its peer at the first {@link #flush}.
     *
     * @param random the source of session ids, which must differ from one start to the next
     */
    public ReliableLink(
            LinkSettings settings,
            DatagramSink sink,
            LinkListener listener,
            SegmentAllocator allocator,
            RandomGenerator random) {
        offer = LinkOffer.of(settings);
        if (LinkTerms.negotiate(offer, offer) == null) {
            throw new IllegalArgumentException(
                    "the buffers or datagrams are too small for a link: " + settings);
        }
        this.settings = settings;
        this.sink = sink;
        this.listener = listener;
        memory = LinkMemory.allocate(settings, allocator);
        handshake = new Handshake(offer, allocator, random);
        receiveCredits = new ReceiveCredits(settings.laneBytes());
    }

    @Override
    public boolean isUp() {
        return state == State.NORMAL;
    }

    @Override
    public int laneCount() {
        return session == null ? settings.laneCount() : session.terms().laneCount();
    }

    /** The cells that the peer has granted on a lane and that are not spent yet. */
    public int availableCells(int lane) {
        return session == null ? 0 : session.availableCells(lane);
    }

    /** Whether the peer has yet to acknowledge something that was flushed. */
    public boolean awaitsAck() {
        return session != null && session.awaitsAck();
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
        } else if (!isWellFormed(buffer, offset, length)) {
            listener.onMalformedDatagram(length);
        } else if (LinkHeader.type(buffer, offset) == LinkHeader.HELLO) {
            onHello(buffer, offset);
        } else if (session == null
                || LinkHeader.session(buffer, offset) != handshake.incomingSession()) {
            counters.increment(LinkCounter.WRONG_SESSION);
        } else {
            onSessionDatagram(session, buffer, offset, length);
        }
    }

    @Override
    public void onPeerUnreachable() {
        if (state == State.NORMAL) {
            endSession(DownCause.PEER_UNREACHABLE, State.PARAM_INIT);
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
        if (session != null) {
            runSession(session, nowNs);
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
            return session.timers().nextDeadlineNs();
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

    private static boolean isWellFormed(MemorySegment buffer, long offset, int length) {
        return switch (LinkHeader.type(buffer, offset)) {
            case LinkHeader.DATA -> length > LinkHeader.DATA_LENGTH;
            case LinkHeader.STATUS -> length >= StatusDatagram.MIN_LENGTH;
            case LinkHeader.HELLO -> HelloDatagram.isWellFormed(buffer, offset, length);
            case LinkHeader.CLOSE -> true;
            default -> false;
        };
    }

    private void onHello(MemorySegment buffer, long offset) {
        long peerId = HelloDatagram.senderId(buffer, offset);
        if (!handshake.onHello(peerId, HelloDatagram.echoedId(buffer, offset))) {
            return;
        }
        LinkTerms terms = LinkTerms.negotiate(offer, HelloDatagram.offer(buffer, offset));
        if (terms == null) {
            counters.increment(LinkCounter.UNUSABLE_OFFER);
            return;
        }
        endSession(DownCause.PEER_RESTARTED, State.CREDIT_INIT);
        handshake.beginSession(peerId);
        session =
                new Session(
                        terms,
                        handshake.outgoingSession(),
                        memory,
                        sink,
                        counters,
                        new SessionTimers(settings),
                        receiveCredits,
                        listener);
    }

    private void onSessionDatagram(Session current, MemorySegment buffer, long offset, int length) {
        switch (LinkHeader.type(buffer, offset)) {
            case LinkHeader.DATA -> {
                // Data that overtook the initial grant is dropped (§4.2); the peer repeats it.
                if (state == State.NORMAL && !current.onData(buffer, offset, length)) {
                    endSession(DownCause.PROTOCOL_ERROR, State.PARAM_INIT);
                }
            }
            case LinkHeader.STATUS -> {
                if (!current.onStatus(buffer, offset, length)) {
                    endSession(DownCause.PROTOCOL_ERROR, State.PARAM_INIT);
                } else if (state == State.CREDIT_INIT) {
                    state = State.NORMAL;
                    counters.increment(LinkCounter.SESSIONS);
                    listener.onUp();
                }
            }
            default -> endSession(DownCause.PEER_CLOSED, State.PARAM_INIT);
        }
    }

    private void runSession(Session current, long nowNs) {
        SessionTimers timers = current.timers();
        boolean isKeepAliveDue = timers.tick(nowNs);
        if (isKeepAliveDue && timers.isPeerDead()) {
            endSession(DownCause.PEER_SILENT, State.PARAM_INIT);
        } else if (state == State.NORMAL) {
            current.sendPending(isKeepAliveDue, nowNs);
        } else if (timers.isPollDue(true, nowNs) || isKeepAliveDue) {
            handshake.sendHello(sink);
            current.sendStatus(true);
        }
    }

    private void endSession(DownCause cause, State next) {
        boolean wasUp = isUp();
        state = next;
        session = null;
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
