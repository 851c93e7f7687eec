package io.ubswitch.endpoint;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ubswitch.endpoint.internal.Checks;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.service.JettyState;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * A Jetty with blocking calls and futures in place of posting and polling. It takes any memory, on
 * the heap too, without registration. Any number of threads may use it, virtual ones above all.
 *
 * <p>A failed request throws a {@link FabricException}, or completes its future with one. Futures
 * complete on virtual threads, in no fixed order, so their callbacks may block; in a caller-driven
 * context they complete only while some thread drives it. Once a call is interrupted, or its future
 * is cancelled or timed out, its memory is not touched again; the request may still take effect. A
 * call that has its result by then gives it, and leaves the thread interrupted.
 *
 * <p>The memory of a confined arena is copied, up to 1 GiB, and cannot take a future's result.
 */
public final class AsyncJetty implements AutoCloseable {
    private static final int MAX_COPIED_BYTES = 1 << 30;
    private static final ValueLayout.OfLong WORD =
            JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final Jetty jetty;
    private final Calls calls;

    AsyncJetty(Jetty jetty, Completions completions) {
        this.jetty = jetty;
        calls = new Calls(jetty, completions);
    }

    /** Its number within its context. */
    public int id() {
        return jetty.id();
    }

    /** As {@link Receiver#publish}. */
    public AsyncJetty publish(String name) {
        jetty.publish(name);
        return this;
    }

    /** As {@link Receiver#descriptor}. */
    public String descriptor() {
        return jetty.descriptor();
    }

    /** What senders must present. */
    public Token token() {
        return jetty.token();
    }

    /** As {@link Jetty#bind}. */
    public void bind(RemoteJetty partner) {
        jetty.bind(partner);
    }

    /** Its state now. */
    public JettyState state() {
        return jetty.state();
    }

    /** As {@link Jfs#setState}. */
    public void setState(JettyState state) {
        jetty.setState(state);
    }

    /** Copies all of the memory to a peer's segment, and returns once it is there. */
    public Completion write(MemorySegment from, RemoteSegment to, long offset)
            throws FabricException, InterruptedException {
        return startWrite(from, to, offset).await();
    }

    /** Starts a {@link #write}. */
    public CompletableFuture<Completion> writeAsync(
            MemorySegment from, RemoteSegment to, long offset) {
        return startWrite(from, to, offset).toFuture(Function.identity());
    }

    /** Fills all of the memory from a peer's segment. */
    public Completion read(MemorySegment into, RemoteSegment from, long offset)
            throws FabricException, InterruptedException {
        MemorySegment buffer = reachableFor(into);
        return copyBack(startRead(buffer, from, offset).await(), buffer, into);
    }

    /** Starts a {@link #read}. */
    public CompletableFuture<Completion> readAsync(
            MemorySegment into, RemoteSegment from, long offset) {
        return startRead(shared(into), from, offset).toFuture(Function.identity());
    }

    /** Sends all of the memory as a message, and returns once a receive has it. */
    public Completion send(MemorySegment message, RemoteJetty to)
            throws FabricException, InterruptedException {
        return startSend(message, to).await();
    }

    /** Starts a {@link #send}. */
    public CompletableFuture<Completion> sendAsync(MemorySegment message, RemoteJetty to) {
        return startSend(message, to).toFuture(Function.identity());
    }

    /**
     * Waits for a message. One that has begun to arrive within the timeout is waited for.
     *
     * @return its length and its sender, or nothing after the timeout
     */
    public Optional<Completion> receive(MemorySegment into, Duration timeout)
            throws FabricException, InterruptedException {
        long timeoutNs = Checks.timeoutNs(timeout);
        MemorySegment buffer = reachableFor(into);
        Call call = calls.receive(buffer);
        return call.waitFor(timeoutNs) || !call.withdraw()
                ? Optional.of(copyBack(call.await(), buffer, into))
                : Optional.empty();
    }

    /**
     * Offers a buffer for one message. Cancelling, or a timeout, takes it back. A message that has
     * arrived by then completes the future all the same, and one that is just arriving fails at its
     * sender.
     */
    public CompletableFuture<Completion> receiveAsync(MemorySegment into) {
        return calls.receive(shared(into)).toFuture(Function.identity());
    }

    /** Adds to an aligned {@code long} of a peer's, and returns the value from before. */
    public long fetchAdd(RemoteSegment to, long offset, long addend)
            throws FabricException, InterruptedException {
        MemorySegment result = newWord();
        startAtomic(Atomic.FETCH_ADD, result, to, offset, addend, 0).await();
        return result.get(WORD, 0);
    }

    /** Starts a {@link #fetchAdd}. */
    public CompletableFuture<Long> fetchAddAsync(RemoteSegment to, long offset, long addend) {
        MemorySegment result = newWord();
        return startAtomic(Atomic.FETCH_ADD, result, to, offset, addend, 0)
                .toFuture(_ -> result.get(WORD, 0));
    }

    /** Stores a value if the peer's is the expected one, and returns the value from before. */
    public long compareSwap(RemoteSegment to, long offset, long expected, long value)
            throws FabricException, InterruptedException {
        MemorySegment result = newWord();
        startAtomic(Atomic.COMPARE_SWAP, result, to, offset, value, expected).await();
        return result.get(WORD, 0);
    }

    /** Starts a {@link #compareSwap}. */
    public CompletableFuture<Long> compareSwapAsync(
            RemoteSegment to, long offset, long expected, long value) {
        MemorySegment result = newWord();
        return startAtomic(Atomic.COMPARE_SWAP, result, to, offset, value, expected)
                .toFuture(_ -> result.get(WORD, 0));
    }

    /** Starts any request but a receive. Its ranges are in use until it ends, even if cancelled. */
    public CompletableFuture<Completion> submit(WorkRequest request) {
        return calls.post(request).toFuture(Function.identity());
    }

    /** Ends the Jetty. Its unfinished calls fail at once, as flushed. */
    @Override
    public void close() {
        calls.close();
    }

    private Call startWrite(MemorySegment from, RemoteSegment to, long offset) {
        Checks.range("remote segment", offset, from.byteSize(), to.length());
        return calls.post(TaOpcode.WRITE, reachable(from), work -> work.to(to.remote, offset));
    }

    private Call startRead(MemorySegment into, RemoteSegment from, long offset) {
        Checks.range("remote segment", offset, into.byteSize(), from.length());
        return calls.post(TaOpcode.READ, into, work -> work.to(from.remote, offset));
    }

    private Call startSend(MemorySegment message, RemoteJetty to) {
        var remote = to.remote;
        return calls.post(TaOpcode.SEND, reachable(message), work -> work.to(remote, 0));
    }

    private Call startAtomic(
            Atomic operation,
            MemorySegment result,
            RemoteSegment to,
            long offset,
            long operand,
            long expected) {
        Requests.checkAligned("an atomic", to, offset, Long.BYTES);
        return calls.post(
                operation.opcode,
                result,
                work -> {
                    Requests.putOperand(work.to(to.remote, offset), 0, operand);
                    Requests.putOperand(work, 1, expected);
                });
    }

    private static MemorySegment newWord() {
        return MemorySegment.ofArray(new byte[Long.BYTES]);
    }

    /** The data, where whichever thread drives the context can read it. */
    private static MemorySegment reachable(MemorySegment data) {
        return needsCopy(data) ? MemorySegment.ofArray(data.toArray(JAVA_BYTE)) : data;
    }

    private static MemorySegment reachableFor(MemorySegment result) {
        return needsCopy(Checks.writable("memory", result))
                ? MemorySegment.ofArray(new byte[(int) result.byteSize()])
                : result;
    }

    private static Completion copyBack(Completion done, MemorySegment buffer, MemorySegment into) {
        if (!buffer.equals(into) && done.opcode() != Opcode.RECEIVE_OF_WRITE) {
            MemorySegment.copy(buffer, 0, into, 0, done.length());
        }
        return done;
    }

    private static boolean needsCopy(MemorySegment memory) {
        boolean isConfined = Checks.isConfined(Checks.usableHere(memory));
        if (isConfined && memory.byteSize() > MAX_COPIED_BYTES) {
            throw new IllegalArgumentException(
                    "confined memory is copied, up to 1 GiB; use Arena.ofShared() for more");
        }
        return isConfined;
    }

    private static MemorySegment shared(MemorySegment result) {
        if (Checks.isConfined(Checks.usableHere(Checks.writable("memory", result)))) {
            throw new IllegalArgumentException(
                    "a future cannot fill confined memory; use Arena.ofShared() or an array");
        }
        return result;
    }
}
