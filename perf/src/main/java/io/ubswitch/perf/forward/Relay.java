package io.ubswitch.perf.forward;

import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.RawLink;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import io.ubswitch.ports.UdpSocket;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Passes datagrams on and does nothing else, which no switch on the same sockets can beat. */
final class Relay implements LinkListener, AutoCloseable {
    /** How much one system call moves. */
    enum Mode {
        /** One datagram. */
        SIMPLE,
        /** A batch of datagrams. */
        MMSG,
        /** A batch of runs of equal datagrams, with GRO and GSO. */
        GSO
    }

    private static final long SLEEP_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private final UdpSocket in;
    private final UdpSocket out;

    Relay(InetSocketAddress listen, InetSocketAddress to, Mode mode) throws IOException {
        in = UdpSocket.open(listen, listen);
        try {
            in.acceptAnyPeer();
            out = UdpSocket.open(new InetSocketAddress(listen.getAddress(), 0), to);
        } catch (IOException failure) {
            in.close();
            throw failure;
        }
        if (mode != Mode.GSO) {
            in.forgoOffloads();
            out.forgoOffloads();
        }
        if (mode == Mode.SIMPLE) {
            in.receiveSingly();
        }
    }

    /** Relays until the thread is interrupted. */
    void run(boolean spins) throws IOException {
        var batch = new ReceiveBatch();
        Link splitter = new RawLink(out, this, new LazyMemory());
        try (var poller = new Poller()) {
            if (!spins) {
                in.watchWith(poller, 0); // A watched socket costs its sender a little.
            }
            while (!Thread.currentThread().isInterrupted()) {
                if (in.receive(batch, splitter) > 0) {
                    out.flush();
                } else if (!spins) {
                    poller.poll(SLEEP_NS);
                }
            }
        }
    }

    @Override
    public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
        out.send(buffer, offset, length);
    }

    @Override
    public void onMalformedFrame(MemorySegment buffer, long offset, int length) {
        if (length > 0) {
            out.send(buffer, offset, length);
        }
    }

    @Override
    public void close() {
        in.close();
        out.close();
    }
}
