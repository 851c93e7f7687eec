package io.ubswitch.endpoint.loadstore;

import io.ubswitch.endpoint.Atomic;
import io.ubswitch.endpoint.Completion;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.Jfc;
import io.ubswitch.endpoint.Jfs;
import io.ubswitch.endpoint.RemoteSegment;
import io.ubswitch.endpoint.Segment;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.status.Syndrome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Carries one access of a mapping at a time, and chooses its way. Each unit has send queues of its
 * own, so an access that meets a page fault holds up no other (section 8.2.7).
 *
 * <p>Data passes through a buffer that starts at the access's 64-byte block.
 */
final class AccessUnit {
    /** What a compact header counts addresses and lengths in. */
    private static final int BLOCK_BYTES = 64;

    /** The longest masked Write, and the smallest MTU: so much is always one packet. */
    private static final int PACKET_BYTES = 1024;

    private static final int LONGEST_PIECE_BYTES = 256 * 1024;
    private static final int LAST_SHORT_CNA = 0xFFFF;

    /** The context's own timeouts end every request; this is only how long one wait lasts. */
    private static final Duration NAP = Duration.ofHours(1);

    private final Context context;
    private final RemoteSegment remote;
    private final Jfc completions;
    private final Jfs channel;
    private final @Nullable Jfs bypass;
    private final Completion completion = new Completion();
    private final BitSet mask = new BitSet(PACKET_BYTES);
    private Segment buffer;
    private boolean isInFlight;

    // Written by the one thread that has the unit.
    private volatile long bypassRequests;
    private volatile long channelRequests;

    AccessUnit(Context context, RemoteSegment remote, boolean mayBypass) {
        this.context = context;
        this.remote = remote;
        completions = context.createJfc();
        buffer = newBuffer(context, 2 * BLOCK_BYTES);
        channel = context.jetty(completions).sendDepth(1).createJfs();
        bypass =
                mayBypass && context.cna() <= LAST_SHORT_CNA && remote.cna() <= LAST_SHORT_CNA
                        ? context.jetty(completions)
                                .sendDepth(1)
                                .transportMode(TransportMode.BYPASS)
                                .createJfs()
                        : null;
    }

    long bypassRequests() {
        return bypassRequests;
    }

    long channelRequests() {
        return channelRequests;
    }

    /** Whether its user stopped waiting, which leaves the unit of no further use. */
    boolean isAbandoned() {
        return isInFlight;
    }

    MemorySegment buffer() {
        return buffer.memory();
    }

    /** Where the byte at this offset of the segment lies in the buffer. */
    int placeOf(long offset) {
        return (int) (remote.address() + offset) & (BLOCK_BYTES - 1);
    }

    /**
     * Makes room for the next request of a bulk access, and returns its length. One of several
     * packets starts on a block, so that no packet ends inside a word.
     */
    int preparePiece(long offset, long remaining) {
        int place = placeOf(offset);
        long bytes = Math.min(remaining, LONGEST_PIECE_BYTES);
        if (place + bytes > PACKET_BYTES && place != 0) {
            bytes = (long) BLOCK_BYTES - place;
        } else if (bytes > PACKET_BYTES && bypass != null) {
            bytes &= -BLOCK_BYTES;
        }
        if (place + bytes > buffer.length()) {
            Segment larger = newBuffer(context, powerOfTwoFor(place + (int) bytes));
            buffer.close();
            buffer = larger;
        }
        return (int) bytes;
    }

    void read(long offset, int bytes) throws FabricException, InterruptedException {
        int place = placeOf(offset);
        int span = (place + bytes + BLOCK_BYTES - 1) & -BLOCK_BYTES;
        if (bypass != null && liesWithin(offset - place, span)) {
            bypass.postRead(0, buffer, 0, remote, offset - place, span);
            if (awaitBypass()) {
                return;
            }
        }
        channel.postRead(0, buffer, place, remote, offset, bytes);
        awaitChannel();
    }

    void write(long offset, int bytes) throws FabricException, InterruptedException {
        if (bypass == null || !tryPostCompactWrite(bypass, offset, bytes) || !awaitBypass()) {
            channel.postWrite(0, buffer, placeOf(offset), remote, offset, bytes);
            awaitChannel();
        }
    }

    /** The operands are at the start of the buffer, and the value from before replaces them. */
    void atomic(Atomic operation, long offset, int size)
            throws FabricException, InterruptedException {
        if (bypass != null && size == BLOCK_BYTES) {
            bypass.postAtomic(0, operation, buffer, 0, remote, offset, size, 0);
            if (awaitBypass()) {
                return;
            }
        }
        channel.postAtomic(0, operation, buffer, 0, remote, offset, size, 0);
        awaitChannel();
    }

    /** Fails the request in flight. Any thread may call it. */
    void cancel() {
        channel.close();
        if (bypass != null) {
            bypass.close();
        }
    }

    void close() {
        cancel();
        buffer.close();
    }

    private boolean tryPostCompactWrite(Jfs compact, long offset, int bytes) {
        int place = placeOf(offset);
        if (place == 0 && bytes % BLOCK_BYTES == 0) {
            compact.postWrite(0, buffer, 0, remote, offset, bytes);
            return true;
        }
        int span = powerOfTwoFor(place + bytes);
        if (!liesWithin(offset - place, span)) {
            return false;
        }
        mask.clear();
        mask.set(place, place + bytes);
        compact.postMaskedWrite(0, buffer, 0, remote, offset - place, span, mask, 0);
        return true;
    }

    /**
     * Returns false if the Home refused. A compact response cannot tell a page fault from a missing
     * right, so the channel must ask again.
     */
    private boolean awaitBypass() throws FabricException, InterruptedException {
        bypassRequests = bypassRequests() + 1;
        awaitCompletion();
        if (completion.syndrome() == Syndrome.REMOTE_ABORT) {
            return false;
        }
        completion.orThrow();
        return true;
    }

    private void awaitChannel() throws FabricException, InterruptedException {
        channelRequests = channelRequests() + 1;
        awaitCompletion();
        completion.orThrow();
    }

    private void awaitCompletion() throws InterruptedException {
        isInFlight = true;
        if (!context.isCallerDriven()) {
            context.flush(); // Sooner than the agent could wake.
        }
        while (isInFlight) {
            isInFlight = !completions.await(completion, NAP);
        }
    }

    private boolean liesWithin(long offset, int bytes) {
        return offset >= 0 && offset <= remote.length() - bytes;
    }

    private static int powerOfTwoFor(int bytes) {
        return Math.max(BLOCK_BYTES, Integer.highestOneBit(bytes - 1) << 1);
    }

    private static Segment newBuffer(Context context, int bytes) {
        return context.register(Arena.ofAuto().allocate(bytes, BLOCK_BYTES));
    }
}
