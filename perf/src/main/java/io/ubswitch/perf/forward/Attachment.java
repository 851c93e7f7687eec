package io.ubswitch.perf.forward;

import static io.ubswitch.lab.Host.resolve;

import io.ubswitch.config.HostPort;
import io.ubswitch.link.DownCause;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.RawLink;
import io.ubswitch.link.ReliableLink;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.NetworkNamespace;
import io.ubswitch.ports.ReceiveBatch;
import io.ubswitch.ports.UdpSocket;
import io.ubswitch.wire.link.Lph;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.security.SecureRandom;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Our end of one link. It tallies the test frames that arrive, and gives back all credit. */
final class Attachment implements LinkListener, AutoCloseable {
    private static final long NOT_READ = -1;

    private final HostPort peer;
    private final LongSupplier clock;
    private final UdpSocket socket;
    private final Link link;
    private final int[] owedCredit = new int[LinkSettings.MAX_LANES];
    private Tally tally = new Tally(0);
    private boolean owesCredit;
    private long arrivalNs;
    private @Nullable DownCause downCause;

    Attachment(Wiring wiring, Wiring.End end, LongSupplier clock) throws IOException {
        this.clock = clock;
        peer = Objects.requireNonNullElse(end.peer(), end.address());
        int mtu = wiring.mtu().orElse(Integer.MAX_VALUE);
        socket =
                end.namespace() == null
                        ? UdpSocket.open(resolve(end.address()), resolve(peer), mtu)
                        : new NetworkNamespace(end.namespace())
                                .openSocket(resolve(end.address()), resolve(peer), mtu);
        try {
            if (end.peer() == null) {
                socket.acceptAnyPeer();
            }
            if (wiring.type().hasLink()) {
                socket.forbidFragments();
            }
        } catch (IOException failure) {
            socket.close();
            throw failure;
        }
        if (!wiring.usesOffloads()) {
            socket.forgoOffloads();
        }
        var settings =
                LinkSettings.defaults(socket.maxDatagramBytes(), socket.receiveBufferBytes());
        link =
                wiring.type().hasLink()
                        ? new ReliableLink(
                                settings, socket, this, new LazyMemory(), new SecureRandom())
                        : new RawLink(socket, this, new LazyMemory());
    }

    HostPort peer() {
        return peer;
    }

    UdpSocket socket() {
        return socket;
    }

    Link link() {
        return link;
    }

    void countIn(Tally ofRun) {
        tally = ofRun;
    }

    /** Returns 0 if nothing was waiting. */
    int receive(ReceiveBatch batch) {
        arrivalNs = NOT_READ;
        int count = socket.receive(batch, link);
        if (owesCredit) {
            owesCredit = false;
            for (int lane = 0; lane < owedCredit.length; lane++) {
                if (owedCredit[lane] > 0) {
                    link.release(lane, owedCredit[lane]);
                    owedCredit[lane] = 0;
                }
            }
        }
        return count;
    }

    /** Returns when the next flush is needed. */
    long flush(long nowNs) throws IOException {
        link.flush(nowNs);
        if (downCause != null) {
            throw new IOException(
                    "the link to %s went down: %s".formatted(peer, downCause.description()));
        }
        return link.nextDeadlineNs();
    }

    @Override
    public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
        if (credit > 0) {
            owedCredit[Lph.vl(buffer, offset)] += credit;
            owesCredit = true;
        }
        if (length >= FrameSizes.MIN_BYTES
                && tally.onArrival(TestFrames.serial(buffer, offset), length)) {
            long timeNs = TestFrames.timeNs(buffer, offset);
            if (timeNs != TestFrames.UNTIMED) {
                // Read after the system call, so that no frame seems to arrive before it did.
                if (arrivalNs == NOT_READ) {
                    arrivalNs = clock.getAsLong();
                }
                tally.recordLatency(arrivalNs - timeNs, 1);
            }
        }
    }

    @Override
    public void onDown(DownCause cause) {
        downCause = cause;
    }

    @Override
    public void close() {
        link.close();
        socket.close();
    }
}
