package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.transaction.Peer;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks what a Jetty's user posts, and turns it into work. The caller holds the driver. */
final class Requests {
    private static final int ORDER_FLAGS = Jfs.NO_ORDER | Jfs.STRONG_ORDER | Jfs.FENCE;
    private static final int COMMON_FLAGS =
            Jfs.NO_COMPLETION | Jfs.ANY_COMPLETION_ORDER | Jfs.SOLICITED | Jfs.EXCLUSIVE;

    private final Driver driver;
    private final WorkQueues queues;
    private final Names names;
    private final List<Work> admitted = new ArrayList<>(0);
    private final List<Peer> admittedPeers = new ArrayList<>(0);

    Requests(Driver driver, WorkQueues queues, Names names) {
        this.driver = driver;
        this.queues = queues;
        this.names = names;
    }

    /** Takes a place in the send queue. Nothing may throw between this and {@link #post}. */
    Work begin(int opcode, long id, Segment local, long offset, long length, int flags) {
        return take(opcode, id, requireNonNull(local, "the local segment"), offset, length, flags);
    }

    /** The same for work that has no registered memory, or gets it afterwards. */
    Work begin(int opcode, long id, long length, int flags) {
        return take(opcode, id, null, 0, length, flags);
    }

    private Work take(
            int opcode, long id, @Nullable Segment local, long offset, long length, int flags) {
        names.requireOpen();
        int actual = (flags & Jfs.WRITEBACK) == 0 ? opcode : writebackOf(opcode);
        checkFlags(actual, flags);
        boolean isWritten = TaOpcode.fetches(opcode) && opcode != TaOpcode.ATOMIC_STORE;
        Region region =
                local == null ? Region.NONE : local.regionFor(driver, offset, length, isWritten);
        Work work = queues.newRequest(actual, id, region, offset, length);
        work.wantsCompletion = (flags & Jfs.NO_COMPLETION) == 0;
        work.completesInOrder &= (flags & Jfs.ANY_COMPLETION_ORDER) == 0;
        work.isFenced = (flags & Jfs.FENCE) != 0;
        work.isSolicited = (flags & Jfs.SOLICITED) != 0;
        work.isExclusive = (flags & Jfs.EXCLUSIVE) != 0;
        work.isPoisoned = (flags & Jfs.POISON) != 0;
        if ((flags & (Jfs.NO_ORDER | Jfs.STRONG_ORDER)) != 0) {
            work.order = (flags & Jfs.NO_ORDER) != 0 ? Btah.ODR_NO : Btah.ODR_SO;
        }
        return work;
    }

    Work beginAtomic(
            long id,
            Atomic operation,
            Segment local,
            long offset,
            RemoteSegment to,
            long toOffset,
            int size,
            int flags) {
        checkAligned("an atomic", to, toOffset, Checks.atomicSize(size));
        Work work = begin(operation.opcode, id, local, offset, size, flags).to(to.remote, toOffset);
        work.immediate = operation.subOperation;
        Arrays.fill(work.inline(), 0, 2 * size, (byte) 0);
        return work;
    }

    /** Reads an atomic's operands; if their memory has just gone, the request fails. */
    static void loadOperands(Work work, int bytes) {
        if (!work.region.load(work.offset, work.inline(), bytes)) {
            work.fail(Syndrome.SEGMENT_CLOSED);
        }
    }

    /** Gives the work a copy of its data; if that has just gone, the request fails. */
    static void copyIn(Work work, MemorySegment data, long offset) {
        work.region = work.ownMemory();
        if (!work.region.store(0, data, offset, (int) work.length)) {
            work.fail(Syndrome.SEGMENT_CLOSED);
        }
    }

    static void putOperand(Work work, int index, long value) {
        for (int i = 0; i < Long.BYTES; i++) {
            work.inline()[index * Long.BYTES + i] = (byte) (value >> (Byte.SIZE * i));
        }
    }

    /** Bit 0 of a BEETAH is the low bit of its last byte. */
    static void putMask(Work work, BitSet mask) {
        int bytes = (int) work.length / Byte.SIZE;
        Arrays.fill(work.inline(), 0, bytes, (byte) 0);
        for (int bit = mask.nextSetBit(0);
                bit >= 0 && bit < work.length;
                bit = mask.nextSetBit(bit + 1)) {
            work.inline()[bytes - 1 - bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
        }
    }

    static void checkAligned(String what, RemoteSegment segment, long offset, int length) {
        Checks.range("remote segment", offset, length, segment.length());
        if ((segment.remote.address() + offset) % length != 0) {
            throw new IllegalArgumentException(
                    "%s of %d bytes must be aligned to that in the peer's memory, and offset %d is not"
                            .formatted(what, length, offset));
        }
    }

    static void checkSamePeer(Remote first, Remote second) {
        if (first.cna() != second.cna()
                || !Remote.areOneLife(first.incarnation(), second.incarnation())) {
            throw new IllegalArgumentException(
                    "a Write can tell only the peer that it writes to; import both from one life of"
                            + " it");
        }
    }

    void post(Work work) {
        post(work, admit(work));
    }

    /** The half of posting that can throw, and then frees the work's place. */
    Peer admit(Work work) {
        return driver.engine().admit(work);
    }

    /** The half that cannot. */
    void post(Work work, Peer peer) {
        driver.engine().post(work, peer);
        driver.onPosted(queues.settings().sendDepth());
    }

    void post(List<WorkRequest> list) {
        try {
            admitAll(list);
            for (int i = 0; i < admitted.size(); i++) {
                post(admitted.get(i), admittedPeers.get(i));
            }
        } finally {
            admitted.clear();
            admittedPeers.clear();
        }
    }

    private void admitAll(List<WorkRequest> list) {
        try {
            for (int i = 0; i < list.size(); i++) {
                Work work = list.get(i).toWork(driver, this);
                admittedPeers.add(admit(work));
                admitted.add(work);
            }
        } catch (RuntimeException refusal) {
            admitted.forEach(Work::recycle);
            throw refusal;
        }
    }

    private static int writebackOf(int opcode) {
        return switch (opcode) {
            case TaOpcode.WRITE -> TaOpcode.WRITEBACK;
            case TaOpcode.WRITE_WITH_BE -> TaOpcode.WRITEBACK_WITH_BE;
            default ->
                    throw new IllegalArgumentException(
                            "only a plain or a masked Write can be a WRITEBACK");
        };
    }

    private void checkFlags(int opcode, int flags) {
        if ((flags & ~(COMMON_FLAGS | ORDER_FLAGS | Jfs.WRITEBACK | Jfs.POISON)) != 0) {
            throw new IllegalArgumentException(
                    "the flags are 0 or constants of Jetty, not " + flags);
        }
        if ((flags & Jfs.NO_ORDER) != 0 && (flags & Jfs.STRONG_ORDER) != 0) {
            throw new IllegalArgumentException("a request has NO_ORDER or STRONG_ORDER, not both");
        }
        boolean isUnordered =
                (flags & Jfs.WRITEBACK) != 0 || queues.service().mode() == ServiceMode.UNO;
        if (isUnordered && (flags & (Jfs.STRONG_ORDER | Jfs.FENCE)) != 0) {
            throw new IllegalArgumentException(
                    "a Writeback, and a request of mode UNO, wait for nothing; leave out"
                            + " STRONG_ORDER and FENCE");
        }
        if ((flags & Jfs.SOLICITED) != 0 && !TaOpcode.isMessage(opcode)) {
            throw new IllegalArgumentException(
                    "only a Send or a Write with an immediate value can be SOLICITED");
        }
        if ((flags & Jfs.POISON) != 0 && TaOpcode.fetches(opcode)) {
            throw new IllegalArgumentException("only the data of a Write or a Send can be POISON");
        }
    }
}
