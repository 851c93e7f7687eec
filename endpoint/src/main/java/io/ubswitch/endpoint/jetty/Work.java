package io.ubswitch.endpoint.jetty;

import io.ubswitch.endpoint.memory.Buffer;
import io.ubswitch.endpoint.memory.Gather;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.support.Chain;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A work request from posting until its completion is polled: the SQE or RQE, and then the CQE. */
public final class Work {
    /** The opcode of a receive; the others are those of {@link TaOpcode}. */
    public static final int RECEIVE = -1;

    /** Room for the largest byte enables, or two operands of the largest atomic. */
    public static final int INLINE_BYTES = 128;

    /** The most data that is copied at posting. */
    public static final int MAX_COPIED_BYTES = 512;

    /** Where a request goes once its send queue lets it. */
    public interface Outlet {
        void onReleased(Work work);

        /** Whether the target or the lower layer runs strongly ordered requests in their turn. */
        boolean ordersAtTarget();
    }

    public final WorkQueues owner;

    public int opcode;
    public long id;
    public boolean wantsCompletion;

    /** The Jetty that it was posted to, or that a message for a shared receive was sent to. */
    public int localId;

    /** What the poster wants back with the completion. */
    public @Nullable Object attachment;

    public Region region = Region.NONE;
    public long offset;

    /** For a receive, the buffer's size and then the message's. For an atomic, the operand's. */
    public long length;

    /** The mark of section 7.3.2: NO, RO or SO, as in {@link Btah}. */
    public int order;

    public boolean isFenced;
    public boolean completesInOrder;
    public boolean isPoisoned;
    public boolean isSolicited;
    public boolean isExclusive;
    public boolean hasUserHeader;
    public int userHeader;

    /** False once a target has said that it only accepted the data. */
    public boolean isStored;

    public int peerCna;
    public long peerIncarnation;

    /** The peer's TokenID or Jetty id. */
    public int remoteId;

    public long remoteAddress;
    public int remoteToken;

    // The Jetty that an immediate goes to, or the place of a notification.
    public int secondId;
    public int secondToken;
    public long secondAddress;

    /** The immediate value or the notification, or the sub-operation of an atomic. */
    public long immediate;

    /** For a receive, the opcode of what consumed it. */
    public int arrivedOpcode;

    public Syndrome syndrome = Syndrome.NONE;

    // The initiator's progress.
    public final Chain.Node<Work> inFlow = new Chain.Node<>(this);
    public long slicedBytes;
    public int openSlices;
    public boolean isSliced;
    public boolean isFinished;
    public long waitedAtPostNs;

    // The send queue's.
    long serial;
    final Chain.Node<Work> inOrder = new Chain.Node<>(this);
    SendOrder.Stage stage = SendOrder.Stage.RELEASED;
    @Nullable Outlet outlet;

    private byte @Nullable [] inline;
    private @Nullable Gather gather;
    private @Nullable Region copy;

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

    /** Names the Jetty that gets a Write's immediate value, or the place of its notification. */
    public Work telling(Remote remote, long remoteOffset, long value) {
        secondId = remote.id();
        secondToken = remote.token();
        secondAddress = remote.address() + remoteOffset;
        immediate = value;
        return this;
    }

    /** An atomic's operands or a Write's byte enables, as they go on the wire. */
    public byte[] inline() {
        if (inline == null) {
            inline = new byte[INLINE_BYTES];
        }
        return inline;
    }

    /** Ranges that are added here take the place of the region. */
    public Gather gather() {
        if (gather == null) {
            gather = new Gather();
        }
        return gather;
    }

    /** Memory of its own, for data that is copied at posting. */
    public Region ownMemory() {
        if (copy == null || !copy.isUsable()) {
            copy = Region.local(MemorySegment.ofArray(new byte[MAX_COPIED_BYTES]));
        }
        return copy;
    }

    /** Where its payload comes from or goes to, at {@link #offset}. */
    public Buffer data() {
        return gather == null || gather.isEmpty() ? region : gather;
    }

    public boolean isWriteback() {
        return opcode == TaOpcode.WRITEBACK || opcode == TaOpcode.WRITEBACK_WITH_BE;
    }

    /** Whether its completion at the target must follow those of earlier such messages. */
    public boolean isOrderedMessage() {
        return completesInOrder && TaOpcode.isMessage(opcode);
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
        outlet = null;
        attachment = null;
        if (gather != null) {
            gather.clear();
        }
        owner.recycle(this);
    }

    Work begin(int newOpcode, long workId, Region local, long localOffset, long bytes) {
        opcode = newOpcode;
        id = workId;
        region = local;
        offset = localOffset;
        length = bytes;
        wantsCompletion = true;
        order =
                isWriteback() || owner.service().mode() == ServiceMode.UNO
                        ? Btah.ODR_NO
                        : Btah.ODR_RO;
        isFenced = false;
        completesInOrder = owner.service().mode() != ServiceMode.UNO;
        isPoisoned = false;
        isSolicited = false;
        isExclusive = false;
        hasUserHeader = false;
        isStored = owner.service().awaitsTaacks() && !owner.service().isCompact();
        localId = owner.id();
        peerCna = 0;
        remoteId = 0;
        remoteAddress = 0;
        immediate = 0;
        arrivedOpcode = TaOpcode.SEND;
        syndrome = Syndrome.NONE;
        slicedBytes = 0;
        openSlices = 0;
        isSliced = false;
        isFinished = false;
        return this;
    }
}
