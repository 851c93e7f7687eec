package io.ubswitch.ports;

import static io.ubswitch.ports.UdpSocket.SOL_SOCKET;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the datagrams that reach a port's address from anyone but its peer. The kernel prefers the
 * connected socket for the peer's datagrams and gives this one the rest, so strangers are seen yet
 * cannot use up the link's receive buffer.
 */
public final class StrangerTrap implements AutoCloseable {
    private static final int SO_REUSEADDR = 2;
    private static final int BATCH = 64;

    private final Libc libc = new Libc();
    private final MessageVector noRoom = new MessageVector(BATCH, 0);
    private final AtomicLong count = new AtomicLong();
    private final int fd;
    private boolean isClosed;

    public StrangerTrap(UdpSocket port) throws IOException {
        fd = UdpSocket.create(libc, port.listenAddress());
        // The address is shared for this one bind only, so that it stays taken for everyone else.
        share(port, 1);
        try (var arena = Arena.ofConfined()) {
            int result = libc.bind(fd, SocketAddresses.toNative(port.listenAddress(), arena));
            share(port, 0);
            if (result < 0) {
                close();
            }
            libc.check(result, "cannot listen on " + SocketAddresses.toText(port.listenAddress()));
        }
    }

    public void watchWith(Poller poller, int token) throws IOException {
        poller.add(fd, token);
    }

    /** Discards one batch of waiting datagrams, and returns how many there were. */
    public int drain() {
        int drained = Math.max(0, libc.receiveMessages(fd, noRoom.address(0), BATCH));
        count.addAndGet(drained);
        return drained;
    }

    /** Any thread may ask. */
    public long count() {
        return count.get();
    }

    @Override
    public void close() {
        if (!isClosed) {
            isClosed = true;
            libc.close(fd);
        }
    }

    private void share(UdpSocket port, int enabled) {
        libc.setOption(port.fd(), SOL_SOCKET, SO_REUSEADDR, enabled);
        libc.setOption(fd, SOL_SOCKET, SO_REUSEADDR, enabled);
    }
}
