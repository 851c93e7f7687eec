package io.ubswitch.endpoint;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.status.Status;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.TaOpcode;

/**
 * The result of one piece of work. Make one, and let a {@link CompletionQueue} fill it each time.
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

    /** The {@link Jetty#id} of the Jetty that the work was posted to. */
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

    /**
     * Returns this completion if the work succeeded.
     *
     * @throws FabricException if it failed
     */
    public Completion orThrow() throws FabricException {
        if (!isSuccess()) {
            throw new FabricException(toString(), syndrome, peerCna);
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
        jettyId = work.owner.id();
        peerCna = work.peerCna;
        peerJettyId = opcode == Opcode.SEND || work.opcode == Work.RECEIVE ? work.remoteId : 0;
    }
}
