package io.ubswitch.perf.jmh;

import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.LinkSettings;
import io.ubswitch.link.ReliableLink;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;

/** One direction of a cable. It copies each datagram once, and allocates nothing. */
final class MemoryWire implements DatagramSink {
    /** A 1,500-byte path, and the socket buffer that a port asks for. */
    static final LinkSettings SETTINGS = LinkSettings.defaults(1472, 8 << 20);

    private static final Random SESSIONS = new Random(1);

    private final MemorySegment bytes = Arena.ofAuto().allocate(4 << 20, 64);
    private final int[] lengths = new int[8192];
    private int count;
    private long end;

    /** The link of a udp port that sends on this wire. */
    Link link(LinkListener listener) {
        return new ReliableLink(SETTINGS, this, listener, Arena.ofAuto(), SESSIONS);
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        MemorySegment.copy(buffer, offset, bytes, end, length);
        lengths[count++] = length;
        end += length;
    }

    @Override
    public void flush() {}

    /** The datagrams stay valid until the next send. */
    void deliverTo(Link link) {
        long offset = 0;
        for (int index = 0; index < count; offset += lengths[index++]) {
            link.onDatagram(bytes, offset, lengths[index]);
        }
        count = 0;
        end = 0;
    }
}
