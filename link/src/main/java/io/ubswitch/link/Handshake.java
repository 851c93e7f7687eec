package io.ubswitch.link;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.random.RandomGenerator;

/**
 * The hello exchange. A session begins only when the peer echoes an id that no session has used
 * yet, so a hello that is late, repeated or replayed can never disturb a working link.
 */
final class Handshake {
    static final long NO_ID = 0;

    private static final long OWN_HELLO = 0;
    private static final long REPLY = HelloDatagram.LENGTH;

    private final RandomGenerator random;
    private final MemorySegment hellos;
    private long nextId;
    private long localId = NO_ID;
    private long peerId = NO_ID;
    private long callerId = NO_ID;

    Handshake(LinkOffer offer, Neighbour self, SegmentAllocator memory, RandomGenerator random) {
        this.random = random;
        hellos = memory.allocate(2L * HelloDatagram.LENGTH);
        HelloDatagram.writeOffer(hellos, OWN_HELLO, offer, self);
        HelloDatagram.writeOffer(hellos, REPLY, offer, self);
        nextId = newId();
    }

    /** Returns true if this hello proves that the peer hears us and wants a new session. */
    boolean onHello(long senderId, long echoedId) {
        if (senderId == nextId || senderId == peerId) {
            return false; // Our own hello came back, or this one is from the session in progress.
        }
        if (echoedId == NO_ID) {
            callerId = senderId;
        }
        return echoedId == nextId;
    }

    /** Whether the hello belongs to an exchange that is over. */
    boolean isSpent(long senderId, long echoedId) {
        return senderId == peerId || (echoedId != NO_ID && echoedId != nextId);
    }

    long localId() {
        return localId;
    }

    void beginSession(long senderId) {
        localId = nextId;
        peerId = senderId;
        callerId = NO_ID;
        nextId = newId();
    }

    void endSession() {
        localId = NO_ID;
        peerId = NO_ID;
    }

    int outgoingSession() {
        return session(localId, peerId);
    }

    int incomingSession() {
        return session(peerId, localId);
    }

    /** Calls for a session, or confirms the one just begun. */
    void sendHello(DatagramSink sink) {
        HelloDatagram.writeIds(hellos, OWN_HELLO, peerId == NO_ID ? nextId : localId, peerId);
        sink.send(hellos, OWN_HELLO, HelloDatagram.LENGTH);
    }

    void sendReplyIfCalled(DatagramSink sink) {
        if (callerId != NO_ID) {
            HelloDatagram.writeIds(hellos, REPLY, nextId, callerId);
            sink.send(hellos, REPLY, HelloDatagram.LENGTH);
            callerId = NO_ID;
        }
    }

    /** Differs by direction, so that a datagram reflected to its sender is refused. */
    private static int session(long senderId, long receiverId) {
        return (int) (senderId >>> Integer.SIZE) ^ (int) receiverId;
    }

    private long newId() {
        return random.nextLong() | 1;
    }
}
