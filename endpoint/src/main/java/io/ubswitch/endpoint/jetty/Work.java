package io.ubswitch.endpoint.jetty;

import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.status.Syndrome;

/** A work request from posting until its completion is polled: the SQE or RQE, and then the CQE. */
public final class Work {
    /** The opcode of a receive; the others are those of {@link TaOpcode}. */
    public static final int RECEIVE = -1;

    public final WorkQueues owner;
    public int opcode;
    public long id;
    public boolean wantsCompletion;
    public Region region = Region.NONE;
    public long offset;

    /** For a receive, the buffer's size and then the message's. */
    public long length;

    public int peerCna;
    public long peerIncarnation;

    /** The peer's TokenID or Jetty id. */
    public int remoteId;

    public long remoteAddress;
    public int remoteToken;
    public Syndrome syndrome = Syndrome.NONE;

    // The initiator's progress.
    public long slicedBytes;
    public int openSlices;
    public long waitedAtPostNs;

    Work(WorkQueues owner) {
        this.owner = owner;
    }

    /** Aims a request at a place in a peer's segment, or with offset 0 at its Jetty. */
    public Work to(Remote remote, long remoteOffset) {
        peerCna = remote.cna();
        peerIncarnation = remote.incarnation();
        remoteId = remote.id();
        remoteAddress = remote.address() + remoteOffset;
        remoteToken = remote.token();
        return this;
    }

    public boolean hasFailed() {
        return syndrome != Syndrome.NONE;
    }

    /** Keeps the first cause. */
    public void fail(Syndrome cause) {
        if (!hasFailed()) {
            syndrome = cause;
        }
    }

    /** Hands the work to its completion queue, or frees it if nobody wants to hear of it. */
    public void complete() {
        owner.complete(this);
    }

    /** Frees the work's place in its queue. */
    public void recycle() {
        region = Region.NONE;
        owner.recycle(this);
    }
}
