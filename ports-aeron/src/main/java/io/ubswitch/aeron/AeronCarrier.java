package io.ubswitch.aeron;

import io.aeron.ExclusivePublication;
import io.aeron.Image;
import io.aeron.Publication;
import io.aeron.Subscription;
import io.aeron.logbuffer.FragmentHandler;
import io.aeron.logbuffer.FrameDescriptor;
import io.aeron.logbuffer.Header;
import io.ubswitch.link.Link;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.ControlledMessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Carries each datagram as one Aeron message of one fragment. While there is no driver or no peer,
 * datagrams are lost as they would be on a wire, and the link repairs that.
 */
final class AeronCarrier implements Carrier {
    static final int MAX_DATAGRAM_BYTES = 65_472;

    /** The link keeps a third of this in flight, which is what a publication takes at once. */
    private static final int BUFFER_BYTES = LinkEnd.TERM_BYTES / 2 * 3;

    private static final int BACKLOG_BYTES = 1 << 20;
    private static final int BACKLOG_TYPE = 1;
    private static final int MESSAGES_PER_RECEIVE = 32;

    private record Streams(ExclusivePublication out, Subscription in) {}

    private final int maxDatagramBytes;

    /** Null for IPC. */
    private final @Nullable PeerHost peerHost;

    private final Runnable wakeDriver;
    private final Runnable onClose;
    private final AtomicBoolean isClosed = new AtomicBoolean();
    private final AtomicLong strangerDatagrams = new AtomicLong();

    /** Odd while the carrier's thread is in Aeron's memory, which must stay mapped that long. */
    private final AtomicLong crossings = new AtomicLong();

    private volatile @Nullable Streams streams;

    /** What waits for the driver to move the publication's limit, which it does in its own time. */
    private final RingBuffer backlog =
            new OneToOneRingBuffer(
                    new UnsafeBuffer(
                            new LazyMemory()
                                    .allocate(BACKLOG_BYTES + RingBufferDescriptor.TRAILER_LENGTH)
                                    .asByteBuffer()));

    private final ControlledMessageHandler resend = this::resend;
    private final FragmentHandler copyIn = this::copyIn;
    private final UnsafeBuffer view = new UnsafeBuffer();
    private final int[] receivedEnds = new int[MESSAGES_PER_RECEIVE + 1];
    private int receivedCount;
    private boolean hasNewsForDriver;
    private long failedDatagrams;
    private long failedBytes;

    AeronCarrier(
            int maxDatagramBytes,
            @Nullable PeerHost peerHost,
            Runnable wakeDriver,
            Runnable onClose) {
        this.maxDatagramBytes = maxDatagramBytes;
        this.peerHost = peerHost;
        this.wakeDriver = wakeDriver;
        this.onClose = onClose;
    }

    /** For the supervisor's thread. */
    void attach(ExclusivePublication out, Subscription in) {
        streams = new Streams(out, in);
    }

    /** For the supervisor's thread. When it returns, the streams may be unmapped. */
    void detach() {
        streams = null;
        awaitExit();
    }

    /** Waits for the end of the carrier's call into Aeron, if it is in one. */
    @SuppressWarnings("ThreadPriorityCheck")
    void awaitExit() {
        long seen = crossings.get();
        while (seen % 2 == 1 && crossings.get() == seen) {
            Thread.yield();
        }
    }

    @Override
    public void watchWith(Poller poller, int token) {
        poller.addPolled(token);
    }

    /** Datagrams are copied, since the link may change them and keeps them after the poll. */
    @Override
    public int receive(ReceiveBatch batch, Link link) {
        MemorySegment memory = batch.memory();
        view.wrap(memory.address(), (int) memory.byteSize());
        receivedCount = 0;
        int work;
        Streams current = enter();
        try {
            work = backlog.controlledRead(resend);
            if (current != null) {
                work += current.in().poll(copyIn, MESSAGES_PER_RECEIVE);
            }
        } finally {
            exit();
        }
        flush();
        for (int message = 0; message < receivedCount; message++) {
            int start = receivedEnds[message];
            link.onDatagram(memory, start, receivedEnds[message + 1] - start);
        }
        return work;
    }

    /** The buffer must be native memory. */
    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        view.wrap(buffer.address() + offset, length);
        enter();
        try {
            boolean mustWait = backlog.size() > 0 || !offer(view, 0, length);
            if (mustWait && !backlog.write(BACKLOG_TYPE, view, 0, length)) {
                countFailure(length);
            }
            hasNewsForDriver |= mustWait;
        } finally {
            exit();
        }
    }

    @Override
    public void flush() {
        if (hasNewsForDriver) {
            hasNewsForDriver = false;
            wakeDriver.run();
        }
    }

    @Override
    public long failedDatagrams() {
        return failedDatagrams;
    }

    @Override
    public long failedBytes() {
        return failedBytes;
    }

    @Override
    public int maxDatagramBytes() {
        return maxDatagramBytes;
    }

    @Override
    public int receiveBufferBytes() {
        return BUFFER_BYTES;
    }

    /** Aeron holds the sender back instead. */
    @Override
    public long kernelDrops() {
        return 0;
    }

    @Override
    public long strangerDatagrams() {
        return strangerDatagrams.get();
    }

    @Override
    public void close() {
        if (!isClosed.getAndSet(true)) {
            onClose.run();
        }
    }

    private @Nullable Streams enter() {
        crossings.incrementAndGet();
        return streams;
    }

    private void exit() {
        crossings.setRelease(crossings.getPlain() + 1);
    }

    /** Returns false if the datagram should be offered again later. */
    private boolean offer(DirectBuffer buffer, int offset, int length) {
        Streams current = streams;
        long result = Publication.NOT_CONNECTED;
        if (current != null && length <= current.out().maxMessageLength()) {
            result = current.out().offer(buffer, offset, length);
            if (result == Publication.ADMIN_ACTION) { // It has moved on to the next term.
                result = current.out().offer(buffer, offset, length);
            }
        }
        if (result == Publication.BACK_PRESSURED || result == Publication.ADMIN_ACTION) {
            return false;
        }
        if (result < 0) {
            countFailure(length);
        }
        hasNewsForDriver |= result > 0 && peerHost != null;
        return true;
    }

    @SuppressWarnings("UnusedVariable")
    private ControlledMessageHandler.Action resend(
            int type, DirectBuffer buffer, int offset, int length) {
        return offer(buffer, offset, length)
                ? ControlledMessageHandler.Action.CONTINUE
                : ControlledMessageHandler.Action.ABORT;
    }

    /** No link sends a message in pieces or one so large, so the link sees those as empty. */
    private void copyIn(DirectBuffer buffer, int offset, int length, Header header) {
        if (peerHost != null && !peerHost.isSourceOf(((Image) header.context()).sourceIdentity())) {
            strangerDatagrams.incrementAndGet();
            return;
        }
        boolean isWhole =
                (header.flags() & FrameDescriptor.UNFRAGMENTED) == FrameDescriptor.UNFRAGMENTED;
        int kept = isWhole && length <= MAX_DATAGRAM_BYTES ? length : 0;
        int start = receivedEnds[receivedCount];
        view.putBytes(start, buffer, offset, kept);
        receivedEnds[++receivedCount] = start + kept;
    }

    private void countFailure(int length) {
        failedDatagrams++;
        failedBytes += length;
    }
}
