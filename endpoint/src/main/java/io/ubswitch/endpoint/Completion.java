package io.ubswitch.endpoint;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.status.Status;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;

/**
 * The result of one piece of work. Make one, and let a {@link Jfc} fill it each time. It belongs to
 * one thread at a time.
 */
public final class Completion {
    private long id;
    private Opcode opcode = Opcode.RECEIVE;
    private Syndrome syndrome = Syndrome.NONE;
    private long length;
    private int jettyId;
    private int peerCna;
    private int peerJettyId;
    private boolean hasImmediate;
    private long immediate;
    private boolean hasUserHeader;
    private int userHeader;
    private boolean isStored;
    private long senderLife;
    private boolean hasSender;

    /** Makes an empty holder. */
    public Completion() {}

    /** The id that the work was posted with. */
    public long id() {
        return id;
    }

    /** The kind of work. */
    public Opcode opcode() {
        return opcode;
    }

    /** Whether the work succeeded. */
    public boolean isSuccess() {
        return syndrome == Syndrome.NONE;
    }

    /** The coarse result, to branch on. */
    public Status status() {
        return syndrome.status();
    }

    /** The exact cause of a failure, or {@link Syndrome#NONE}. */
    public Syndrome syndrome() {
        return syndrome;
    }

    /**
     * The bytes moved, which for a receive is the length of the message or the Write; 0 after a
     * failure.
     */
    public long length() {
        return length;
    }

    /** The id of the Jetty that the work was posted to, or that a message was sent to. */
    public int jettyId() {
        return jettyId;
    }

    /** The CNA of the target or the sender, or 0 for a receive that no message had reached. */
    public int peerCna() {
        return peerCna;
    }

    /** The id of the peer's Jetty for a Send or a receive, and otherwise 0. */
    public int peerJettyId() {
        return peerJettyId;
    }

    /** Whether this is a receive that came with an immediate value. */
    public boolean hasImmediate() {
        return hasImmediate;
    }

    /** That value, or else 0. */
    public long immediate() {
        return immediate;
    }

    /** Whether this is a receive that came with a user-defined header. */
    public boolean hasUserHeader() {
        return hasUserHeader;
    }

    /** That header, or else 0. */
    public int userHeader() {
        return userHeader;
    }

    /**
     * Whether the peer has said that a Write or an atomic is stored, and not only accepted. A
     * change to a mapped file is only accepted, unless its segment is {@linkplain
     * SegmentBuilder#durable durable}. Bypass, and ROL without TAACKs, never say so.
     */
    public boolean isStored() {
        return isStored;
    }

    /**
     * The Jetty that sent this message, to answer it.
     *
     * @param token that Jetty's
     * @throws IllegalStateException if this is not a receive that a message reached
     */
    public RemoteJetty sender(int token) {
        if (!hasSender) {
            throw new IllegalStateException("only a message has a sender, not: " + this);
        }
        return new RemoteJetty(new Remote(peerCna, senderLife, peerJettyId, 0, 0, token));
    }

    /**
     * Returns this completion if the work succeeded.
     *
     * @throws FabricException if it failed
     */
    public Completion orThrow() throws FabricException {
        if (!isSuccess()) {
            throw toException();
        }
        return this;
    }

    /** A line for people, which names the peer and any cause of failure; its form may change. */
    @Override
    public String toString() {
        String peer = peerCna == 0 ? "" : " with peer " + Checks.cnaText(peerCna);
        String result = isSuccess() ? length + " bytes" : status() + ", " + syndrome.describe();
        return "%s %d on Jetty %d%s: %s".formatted(opcode, id, jettyId, peer, result);
    }

    FabricException toException() {
        return new FabricException(toString(), syndrome, peerCna);
    }

    void fill(Work work) {
        id = work.id;
        opcode = Opcode.of(work);
        hasImmediate =
                work.opcode == Work.RECEIVE
                        && !work.hasFailed()
                        && (work.arrivedOpcode == TaOpcode.SEND_WITH_IMMEDIATE
                                || work.arrivedOpcode == TaOpcode.WRITE_WITH_IMMEDIATE);
        immediate = hasImmediate ? work.immediate : 0;
        syndrome = work.syndrome;
        length = work.hasFailed() ? 0 : work.length;
        hasUserHeader = work.opcode == Work.RECEIVE && !work.hasFailed() && work.hasUserHeader;
        userHeader = hasUserHeader ? work.userHeader : 0;
        isStored =
                work.isStored && isSuccess() && (opcode == Opcode.WRITE || opcode == Opcode.ATOMIC);
        hasSender = work.opcode == Work.RECEIVE && work.peerCna != 0;
        senderLife = work.peerIncarnation;
        jettyId = work.localId;
        peerCna = work.peerCna;
        peerJettyId =
                opcode == Opcode.SEND || work.opcode == Work.RECEIVE
                        ? work.remoteId & Remote.ID_MASK
                        : 0;
    }
}
