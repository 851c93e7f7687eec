package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.ReceiveQueue;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.memory.Gather;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Describes work that needs more than a {@code post} method has: scatter-gather, inline data, a
 * user-defined header, or a place in a list. Each method that names an operation starts afresh, so
 * one object serves for ever without allocating. It is free again once posted, and belongs to one
 * thread at a time.
 *
 * {@snippet :
 * jetty.post(request.send(1, peer).add(headers, 0, 16).add(body, 0, 4096).userHeader(7));
 * }
 */
public final class WorkRequest {
    /** The most ranges in one request. */
    public static final int MAX_RANGES = Gather.MAX_RANGES;

    /** The most bytes of inline data. */
    public static final int MAX_INLINE_BYTES = Work.MAX_COPIED_BYTES;

    private static final int NOTHING = -2;

    private final @Nullable Segment[] segments = new Segment[MAX_RANGES];
    private final long[] offsets = new long[MAX_RANGES];
    private final long[] lengths = new long[MAX_RANGES];
    private int ranges;
    private long length;
    private @Nullable MemorySegment inlineData;
    private long inlineOffset;
    private int opcode = NOTHING;
    private long id;
    private int flags;
    private @Nullable Remote target;
    private long targetOffset;
    private @Nullable Remote told;
    private long value;
    private long expected;
    private boolean hasUserHeader;
    private int userHeader;

    /** Makes an empty request. */
    public WorkRequest() {}

    /** Starts a Write. */
    public WorkRequest write(long workId, RemoteSegment to, long offset) {
        return start(TaOpcode.WRITE, workId, to.remote, offset, 0);
    }

    /**
     * Starts a Write that completes a receive of the peer's, as {@link Jfs#postWriteWithImmediate}.
     */
    public WorkRequest writeWithImmediate(
            long workId, RemoteSegment to, long offset, RemoteJetty jetty, long immediate) {
        Requests.checkSamePeer(to.remote, jetty.remote);
        start(TaOpcode.WRITE_WITH_IMMEDIATE, workId, to.remote, offset, immediate);
        told = jetty.remote;
        return this;
    }

    /** Starts a Read. */
    public WorkRequest read(long workId, RemoteSegment from, long offset) {
        return start(TaOpcode.READ, workId, from.remote, offset, 0);
    }

    /** Starts a Send. */
    public WorkRequest send(long workId, RemoteJetty to) {
        return start(TaOpcode.SEND, workId, to.remote, 0, 0);
    }

    /** Starts a Send with an immediate value. */
    public WorkRequest sendWithImmediate(long workId, RemoteJetty to, long immediate) {
        return start(TaOpcode.SEND_WITH_IMMEDIATE, workId, to.remote, 0, immediate);
    }

    /**
     * Starts an addition to an aligned {@code long}. Add one range of 8 bytes for its old value.
     */
    public WorkRequest fetchAdd(long workId, RemoteSegment to, long offset, long addend) {
        Requests.checkAligned("an atomic", to, offset, Long.BYTES);
        return start(Atomic.FETCH_ADD.opcode, workId, to.remote, offset, addend);
    }

    /** As {@link #fetchAdd}, but stores a value if the peer's is the expected one. */
    public WorkRequest compareSwap(
            long workId, RemoteSegment to, long offset, long expectedValue, long newValue) {
        Requests.checkAligned("an atomic", to, offset, Long.BYTES);
        expected = expectedValue;
        return start(Atomic.COMPARE_SWAP.opcode, workId, to.remote, offset, newValue);
    }

    /** Starts a receive, for {@link Receiver#postReceives}. */
    public WorkRequest receive(long workId) {
        return start(Work.RECEIVE, workId, null, 0, 0);
    }

    /** Adds a range of local memory. The ranges count as one buffer, in this order. */
    public WorkRequest add(Segment segment, long offset, long bytes) {
        Checks.range("local segment", offset, bytes, segment.length());
        if (ranges == MAX_RANGES || inlineData != null) {
            throw new IllegalArgumentException(
                    "a request has up to " + MAX_RANGES + " ranges, or else inline data");
        }
        segments[ranges] = segment;
        offsets[ranges] = offset;
        lengths[ranges++] = bytes;
        length += bytes;
        return this;
    }

    /**
     * Gives a Write or a Send data that is copied at posting, in place of ranges. It can be any
     * memory, on the heap too, and needs no registration.
     */
    public WorkRequest inline(MemorySegment data, long offset, int bytes) {
        Checks.within("the length of inline data", bytes, 0, MAX_INLINE_BYTES);
        Checks.range("local segment", offset, bytes, data.byteSize());
        if (ranges > 0 || inlineData != null || takesData()) {
            throw new IllegalArgumentException(
                    "only a Write or a Send without other data can have inline data");
        }
        inlineData = data;
        inlineOffset = offset;
        length = bytes;
        return this;
    }

    /** Sets the flags of {@link Jfs}. */
    public WorkRequest flags(int bits) {
        flags = bits;
        return this;
    }

    /** Adds the user-defined header, which the peer's {@link Completion#userHeader} gives. */
    public WorkRequest userHeader(int bits) {
        if (opcode < 0 || !TaOpcode.isMessage(opcode)) {
            throw new IllegalArgumentException(
                    "only a Send or a Write with an immediate value can have a user header");
        }
        hasUserHeader = true;
        userHeader = bits;
        return this;
    }

    /** Takes a place in the send queue, or throws and takes none. The caller holds the driver. */
    Work toWork(Driver driver, Requests requests) {
        if (target == null) {
            throw new IllegalArgumentException(
                    opcode == NOTHING
                            ? "the request names no operation"
                            : "a receive is posted with postReceives");
        }
        checkRanges(driver);
        if (TaOpcode.isAtomic(opcode) && (ranges != 1 || length != Long.BYTES)) {
            throw new IllegalArgumentException(
                    "an atomic needs one range of 8 bytes for its result");
        }
        if (opcode != TaOpcode.SEND && opcode != TaOpcode.SEND_WITH_IMMEDIATE) {
            Checks.range("remote segment", targetOffset, length, target.length());
        }
        if (inlineData != null) {
            Checks.usableHere(inlineData);
        }
        Work work = requests.begin(opcode, id, length, flags).to(target, targetOffset);
        attachData(work);
        work.hasUserHeader = hasUserHeader;
        work.userHeader = userHeader;
        if (TaOpcode.isAtomic(opcode)) {
            Requests.putOperand(work, 0, value);
            Requests.putOperand(work, 1, opcode == Atomic.COMPARE_SWAP.opcode ? expected : 0);
        } else {
            work.immediate = value;
        }
        return told == null ? work : work.telling(told, 0, value);
    }

    /** The caller holds the driver. */
    void checkAsReceive(Driver driver) {
        if (opcode != Work.RECEIVE || flags != 0) {
            throw new IllegalArgumentException("postReceives takes only receives, without flags");
        }
        checkRanges(driver);
    }

    Work toReceive(ReceiveQueue queue) {
        Work work = queue.newReceive(id, Region.NONE, 0, length);
        attachData(work);
        return work;
    }

    private WorkRequest start(
            int newOpcode, long workId, @Nullable Remote remote, long offset, long operand) {
        Arrays.fill(segments, 0, ranges, null);
        opcode = newOpcode;
        id = workId;
        target = remote;
        targetOffset = offset;
        value = operand;
        told = null;
        ranges = 0;
        length = 0;
        inlineData = null;
        flags = 0;
        hasUserHeader = false;
        return this;
    }

    private boolean takesData() {
        return opcode < 0 || TaOpcode.fetches(opcode);
    }

    private void checkRanges(Driver driver) {
        for (int i = 0; i < ranges; i++) {
            requireNonNull(segments[i]).regionFor(driver, offsets[i], lengths[i], takesData());
        }
    }

    private void attachData(Work work) {
        if (inlineData != null) {
            Requests.copyIn(work, inlineData, inlineOffset);
        } else if (ranges == 1) {
            work.region = requireNonNull(segments[0]).region;
            work.offset = offsets[0];
        } else {
            for (int i = 0; i < ranges; i++) {
                work.gather().add(requireNonNull(segments[i]).region, offsets[i], lengths[i]);
            }
        }
    }
}
