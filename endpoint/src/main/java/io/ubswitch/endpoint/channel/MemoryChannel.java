package io.ubswitch.endpoint.channel;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.ports.LazyMemory;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One member of a Memory Channel: an address space of pages that up to 16 contexts share. A put to
 * a page appears in the memory of every member that has mapped it for receiving, be that one, some
 * or all. Each writer's puts appear in order. Any thread may use it.
 *
 * {@snippet :
 * MemoryChannel here = MemoryChannel.builder(first, "prices").create();
 * MemoryChannel there = MemoryChannel.builder(second, "prices").join(first.cna(), timeout);
 * ReceiveMapping in = there.receive(0, 1);
 * TransmitMapping out = here.transmit(0, 1);
 * out.putLong(8, price);
 * out.putLong(0, 1);
 * in.awaitLong(0, 1, timeout);
 * }
 *
 * <p>In a caller-driven context the member has no thread either. It sends, receives and shows that
 * it is alive only inside the calls that flush, poll, map or wait.
 *
 * <p>Calls throw {@link FabricException} once the member has been expelled or has lost its
 * majority, and {@link IllegalStateException} once it or its context is closed.
 */
public final class MemoryChannel implements AutoCloseable {
    /** The size of a page. */
    public static final int PAGE_BYTES = Pages.BYTES;

    /** The number of pages in every channel. They take memory only where they are received. */
    public static final int PAGE_COUNT = Pages.COUNT;

    /** The most members at a time. */
    public static final int MAX_MEMBERS = Roster.MAX_MEMBERS;

    private final Pump pump;
    private final Node node;

    MemoryChannel(Pump pump) {
        this.pump = pump;
        node = pump.node;
    }

    /** Starts the settings for a member of the channel with this name, of 1 to 240 bytes. */
    public static ChannelBuilder builder(Context context, String name) {
        return new ChannelBuilder(context, name);
    }

    /**
     * Maps pages for reading. It returns once they have the contents that another member has, or
     * else zeros, and every later put will reach them.
     *
     * @throws IllegalArgumentException if this member receives one of the pages already
     */
    public ReceiveMapping receive(int firstPage, int pageCount)
            throws FabricException, InterruptedException {
        return map(firstPage, pageCount, null);
    }

    /** The same, with a listener for the puts that follow those contents. */
    public ReceiveMapping receive(int firstPage, int pageCount, WriteListener listener)
            throws FabricException, InterruptedException {
        return map(firstPage, pageCount, requireNonNull(listener));
    }

    /** Maps pages for writing. Its puts reach the other members only. */
    public TransmitMapping transmit(int firstPage, int pageCount) throws FabricException {
        Bounds.pages(firstPage, pageCount);
        return pump.call(
                () -> {
                    node.pages.noteNoLocalCopy(firstPage, pageCount);
                    return new TransmitMapping(pump, firstPage, pageCount, 0);
                });
    }

    /**
     * The same, but its puts reach this member's receive mappings too: as they are sent, or in a
     * totally ordered channel at their place in the order.
     */
    public TransmitMapping transmitWithLocalCopy(int firstPage, int pageCount)
            throws FabricException {
        Bounds.pages(firstPage, pageCount);
        pump.requireRunning();
        return new TransmitMapping(pump, firstPage, pageCount, Batch.LOCAL_COPY);
    }

    /**
     * Starts sending the puts made so far, in the calling thread, as far as the readers have room.
     * Without it they gather for about 100 µs, or in a caller-driven context until the next poll or
     * wait.
     */
    public void flush() throws FabricException {
        pump.poll();
    }

    /**
     * Flushes, and applies what has arrived, without waiting.
     *
     * @return whether there was anything to do
     */
    public boolean poll() throws FabricException {
        return pump.poll();
    }

    /**
     * Flushes, and sleeps until a condition holds. It is tested whenever puts have arrived or the
     * members have changed, and no put lands meanwhile. It may only read mappings and the members.
     *
     * @return false if the timeout passed first
     */
    public boolean await(BooleanSupplier condition, Duration timeout)
            throws FabricException, InterruptedException {
        return pump.await(requireNonNull(condition), Checks.timeoutNs(timeout));
    }

    /**
     * Flushes, and completes once every reader has all the puts that this member has made so far.
     * Up to 65,536 of these can wait. It fails if the member stops first.
     */
    public CompletableFuture<Receipt> allReceived() throws FabricException {
        return pump.call(
                () -> {
                    long mark = mark();
                    node.writer.await(mark);
                    return pump.receipts.add(mark);
                });
    }

    /**
     * The same as a blocking call, which drives a caller-driven context; empty after the timeout.
     */
    public Optional<Receipt> awaitAllReceived(Duration timeout)
            throws FabricException, InterruptedException {
        long timeoutNs = Checks.timeoutNs(timeout);
        long mark = mark();
        return pump.hasReceived(mark) || pump.await(() -> pump.isReceived(mark), timeoutNs)
                ? node.rounds.receipt()
                : Optional.empty();
    }

    /** A number that stands for the puts made so far, for {@link #pollReceived}. */
    public long mark() {
        return node.outbox.mark();
    }

    /** Polls, and gives a receipt if every reader has the puts up to a {@link #mark}. */
    public Optional<Receipt> pollReceived(long mark) throws FabricException {
        if (mark < 0 || mark > mark()) {
            throw new IllegalArgumentException(mark + " is no mark of this member's");
        }
        return pump.hasReceived(mark) ? node.rounds.receipt() : Optional.empty();
    }

    /**
     * The CNAs of the members, the oldest first. In a totally ordered channel that one sequences.
     */
    public List<Integer> members() {
        return node.rounds.memberCnas();
    }

    /**
     * Leaves the channel, once its readers have this member's puts. If others do not answer, that
     * takes up to three times the channel's timeout.
     */
    @Override
    public void close() {
        pump.close();
    }

    private ReceiveMapping map(int firstPage, int pageCount, @Nullable WriteListener listener)
            throws FabricException, InterruptedException {
        Bounds.pages(firstPage, pageCount);
        MemorySegment memory = new LazyMemory().allocate((long) pageCount * PAGE_BYTES);
        var window = new Window(firstPage, memory, listener);
        ReceiveMapping mapping =
                pump.call(
                        () -> {
                            node.pages.map(window);
                            return new ReceiveMapping(pump, window);
                        });
        try {
            pump.await(() -> window.isLive, Checks.FOR_EVER_NS);
        } catch (InterruptedException interruption) {
            mapping.close();
            throw interruption;
        }
        return mapping;
    }
}
