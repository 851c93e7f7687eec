package io.ubswitch.endpoint;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.status.Status;
import io.ubswitch.wire.transaction.Beetah;
import io.ubswitch.wire.transaction.Mgmtetah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.util.BitSet;
import java.util.List;

/**
 * A send queue, alone or as part of a {@link Jetty}, for work with any number of peers. Posting
 * never blocks or allocates. Leave a buffer alone from posting until its completion, which carries
 * the {@code id}. Any thread may use it.
 *
 * <p>Without flags, requests to one peer complete in posting order, and messages arrive in that
 * order. A request takes effect after earlier ones only if it has {@link #STRONG_ORDER}.
 *
 * <p>Posting throws {@link IllegalStateException} if the queue is full or something is closed,
 * {@link IndexOutOfBoundsException} if a range leaves its segment, and {@link
 * IllegalArgumentException} if the Jetty's service mode or transport does not have the request.
 */
public sealed class Jfs implements AutoCloseable permits Jetty {
    /**
     * A flag: the request yields a completion only if it fails. The completion of a later request
     * to the same peer shows that it has finished, unless that one has {@link
     * #ANY_COMPLETION_ORDER}, only one of them is a {@link #WRITEBACK}, or the mode is UNO.
     */
    public static final int NO_COMPLETION = 1;

    /** A flag: no later request waits for this one (NO). The default is relaxed order (RO). */
    public static final int NO_ORDER = 1 << 1;

    /** A flag: it takes effect after all earlier requests but those with {@link #NO_ORDER} (SO). */
    public static final int STRONG_ORDER = 1 << 2;

    /** A flag: neither it nor any later request starts until earlier Reads and atomics are done. */
    public static final int FENCE = 1 << 3;

    /**
     * A flag: its completion, here and for a message at the peer, need not wait for earlier ones.
     */
    public static final int ANY_COMPLETION_ORDER = 1 << 4;

    /** A flag for a plain or a masked Write: a Writeback, which no other request can hold up. */
    public static final int WRITEBACK = 1 << 5;

    /** A flag: the data is marked as bad, so the peer stores none of it and raises an event. */
    public static final int POISON = 1 << 6;

    /** A flag for a message: its completion at the peer raises an event on an armed JFC (FCE). */
    public static final int SOLICITED = 1 << 7;

    /** A flag: the request has the E bit, which an exclusive segment or TokenID asks for. */
    public static final int EXCLUSIVE = 1 << 8;

    final Driver driver;
    final WorkQueues queues;
    final Names names;
    final Requests requests;

    Jfs(Driver driver, WorkQueues queues) {
        this.driver = driver;
        this.queues = queues;
        names = Names.ofJetty(driver, "Jetty", queues.id());
        requests = new Requests(driver, queues, names);
    }

    /** Its number within its context, as completions and events give it. */
    public int id() {
        return queues.id();
    }

    /** Its state now. */
    public JettyState state() {
        try (var _ = driver.hold()) {
            return queues.lifecycle().state();
        }
    }

    /**
     * Changes its state. Going to Reset or Error flushes all its work at once, receives included.
     *
     * @throws IllegalStateException for a change to Suspend, from Reset to Error, from Error to
     *     Ready, or out of Suspend, other than to Error, before the flush is done
     */
    public void setState(JettyState state) {
        names.whileOpen(() -> driver.engine().setState(queues, state));
    }

    /** Posts a request of any form but a receive. */
    public void post(WorkRequest request) {
        try (var _ = driver.hold()) {
            requests.post(request.toWork(driver, requests));
        }
    }

    /** Posts all of these in one step, or throws and posts none. */
    public void post(List<WorkRequest> list) {
        try (var _ = driver.hold()) {
            requests.post(list);
        }
    }

    /** Copies local bytes to a peer's segment. It completes once they are in the peer's memory. */
    public void postWrite(
            long id, Segment from, long fromOffset, RemoteSegment to, long toOffset, long length) {
        postWrite(id, from, fromOffset, to, toOffset, length, 0);
    }

    /** A Write with flags. */
    public void postWrite(
            long id,
            Segment from,
            long fromOffset,
            RemoteSegment to,
            long toOffset,
            long length,
            int flags) {
        try (var _ = driver.hold()) {
            requests.post(write(TaOpcode.WRITE, id, from, fromOffset, to, toOffset, length, flags));
        }
    }

    /**
     * A Write of under 4 GiB that, once all its bytes are stored, completes a receive of the peer's
     * Jetty with the immediate value.
     */
    public void postWriteWithImmediate(
            long id,
            Segment from,
            long fromOffset,
            RemoteSegment to,
            long toOffset,
            long length,
            RemoteJetty told,
            long immediate,
            int flags) {
        Requests.checkSamePeer(to.remote, told.remote);
        try (var _ = driver.hold()) {
            Work work =
                    write(
                            TaOpcode.WRITE_WITH_IMMEDIATE,
                            id,
                            from,
                            fromOffset,
                            to,
                            toOffset,
                            length,
                            flags);
            requests.post(work.telling(told.remote, 0, immediate));
        }
    }

    /**
     * A Write that, once all its bytes are stored, stores a value in an aligned 8-byte word of the
     * same peer. A thread there that reads the word with acquire semantics then sees the bytes.
     */
    public void postWriteWithNotify(
            long id,
            Segment from,
            long fromOffset,
            RemoteSegment to,
            long toOffset,
            long length,
            RemoteSegment word,
            long wordOffset,
            long value,
            int flags) {
        Requests.checkSamePeer(to.remote, word.remote);
        Requests.checkAligned("a notification", word, wordOffset, Long.BYTES);
        try (var _ = driver.hold()) {
            Work work =
                    write(
                            TaOpcode.WRITE_WITH_NOTIFY,
                            id,
                            from,
                            fromOffset,
                            to,
                            toOffset,
                            length,
                            flags);
            requests.post(work.telling(word.remote, wordOffset, value));
        }
    }

    /** A Write of 64, 128, 256, 512 or 1,024 bytes that stores only those whose bit is set. */
    public void postMaskedWrite(
            long id,
            Segment from,
            long fromOffset,
            RemoteSegment to,
            long toOffset,
            int length,
            BitSet mask,
            int flags) {
        if (Beetah.lengthFor(length) * Byte.SIZE != length || mask.length() > length) {
            throw new IllegalArgumentException(
                    "a masked Write has 64, 128, 256, 512 or 1024 bytes and no more bits, not %d and %d"
                            .formatted(length, mask.length()));
        }
        try (var _ = driver.hold()) {
            Work work =
                    write(
                            TaOpcode.WRITE_WITH_BE,
                            id,
                            from,
                            fromOffset,
                            to,
                            toOffset,
                            length,
                            flags);
            Requests.putMask(work, mask);
            requests.post(work);
        }
    }

    /** Copies bytes of a peer's segment to a local one. It completes once they are all here. */
    public void postRead(
            long id, Segment to, long toOffset, RemoteSegment from, long fromOffset, long length) {
        postRead(id, to, toOffset, from, fromOffset, length, 0);
    }

    /** A Read with flags. */
    public void postRead(
            long id,
            Segment to,
            long toOffset,
            RemoteSegment from,
            long fromOffset,
            long length,
            int flags) {
        Checks.range("remote segment", fromOffset, length, from.length());
        try (var _ = driver.hold()) {
            requests.post(
                    requests.begin(TaOpcode.READ, id, to, toOffset, length, flags)
                            .to(from.remote, fromOffset));
        }
    }

    /**
     * Changes an aligned integer of 1, 2, 4, 8, 16, 32 or 64 bytes in a peer's segment, exactly
     * once. Those of 4 and 8 bytes are atomic against the peer's own threads too.
     *
     * @param local holds the operand now, and for {@link Atomic#COMPARE_SWAP} the expected value
     *     behind it; the value from before then replaces the operand
     */
    public void postAtomic(
            long id,
            Atomic operation,
            Segment local,
            long offset,
            RemoteSegment to,
            long toOffset,
            int size,
            int flags) {
        int operandBytes = operation == Atomic.COMPARE_SWAP ? 2 * size : size;
        Checks.range("local segment", offset, operandBytes, local.length());
        try (var _ = driver.hold()) {
            Work work =
                    requests.beginAtomic(id, operation, local, offset, to, toOffset, size, flags);
            Requests.loadOperands(work, operandBytes);
            requests.post(work);
        }
    }

    /** Adds to an aligned {@code long} of a peer's, and stores the value from before locally. */
    public void postFetchAdd(
            long id,
            Segment result,
            long offset,
            RemoteSegment to,
            long toOffset,
            long addend,
            int flags) {
        try (var _ = driver.hold()) {
            Work work =
                    requests.beginAtomic(
                            id, Atomic.FETCH_ADD, result, offset, to, toOffset, Long.BYTES, flags);
            Requests.putOperand(work, 0, addend);
            requests.post(work);
        }
    }

    /** As {@link #postFetchAdd}, but stores a value if the peer's is the expected one. */
    public void postCompareSwap(
            long id,
            Segment result,
            long offset,
            RemoteSegment to,
            long toOffset,
            long expected,
            long value,
            int flags) {
        try (var _ = driver.hold()) {
            Work work =
                    requests.beginAtomic(
                            id,
                            Atomic.COMPARE_SWAP,
                            result,
                            offset,
                            to,
                            toOffset,
                            Long.BYTES,
                            flags);
            Requests.putOperand(work, 0, value);
            Requests.putOperand(work, 1, expected);
            requests.post(work);
        }
    }

    /**
     * Sends a message: up to 16 GiB over RTP, and otherwise or in mode UNO up to the MTU. Unless
     * the mode is UNO, it completes once it is in one of the peer's receive buffers, and waits for
     * one.
     */
    public void postSend(long id, Segment from, long offset, long length, RemoteJetty to) {
        postSend(id, from, offset, length, to, 0);
    }

    /** A Send with flags. */
    public void postSend(
            long id, Segment from, long offset, long length, RemoteJetty to, int flags) {
        requireNonNull(to, "to");
        try (var _ = driver.hold()) {
            requests.post(
                    requests.begin(TaOpcode.SEND, id, from, offset, length, flags)
                            .to(to.remote, 0));
        }
    }

    /** A Send whose completion at the peer also gives the immediate value. */
    public void postSendWithImmediate(
            long id,
            Segment from,
            long offset,
            long length,
            RemoteJetty to,
            long immediate,
            int flags) {
        requireNonNull(to, "to");
        try (var _ = driver.hold()) {
            Work work =
                    requests.begin(TaOpcode.SEND_WITH_IMMEDIATE, id, from, offset, length, flags);
            work.immediate = immediate;
            requests.post(work.to(to.remote, 0));
        }
    }

    /** In mode UNO, hints that a Read of this range will follow. The peer may ignore it. */
    public void postPrefetch(long id, RemoteSegment from, long offset, long length, int flags) {
        Checks.range("remote segment", offset, length, from.length());
        try (var _ = driver.hold()) {
            requests.post(
                    requests.begin(TaOpcode.PREFETCH_TGT, id, length, flags)
                            .to(from.remote, offset));
        }
    }

    /**
     * In mode UNO over CTP, sends a Management message: an MGMTETAH of 4 bytes, and as many more as
     * that states. It goes to the peer's Jetty that {@linkplain JettyBuilder#takesManagement takes
     * them}.
     */
    public void postManagement(
            long id, Segment from, long offset, long length, int peerCna, int flags) {
        Checks.cna(peerCna);
        if (length < Mgmtetah.LENGTH) {
            throw new IllegalArgumentException(
                    "a Management message starts with 4 bytes of MGMTETAH");
        }
        try (var _ = driver.hold()) {
            Work work = requests.begin(TaOpcode.MANAGEMENT, id, from, offset, length, flags);
            work.peerCna = peerCna;
            requests.post(work);
        }
    }

    /** How many more requests can be posted now. */
    public int freeSendSlots() {
        try (var _ = driver.hold()) {
            return queues.freeSendSlots();
        }
    }

    /** Ends it. Its unfinished work completes at once, with {@link Status#FLUSHED}. */
    @Override
    public void close() {
        names.close(engine -> engine.closeJetty(queues));
    }

    private Work write(
            int opcode,
            long id,
            Segment from,
            long fromOffset,
            RemoteSegment to,
            long toOffset,
            long length,
            int flags) {
        Checks.range("remote segment", toOffset, length, to.length());
        return requests.begin(opcode, id, from, fromOffset, length, flags).to(to.remote, toOffset);
    }
}
