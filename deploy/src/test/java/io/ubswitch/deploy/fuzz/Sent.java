package io.ubswitch.deploy.fuzz;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.link.DatagramSink;
import io.ubswitch.link.IpLink;
import io.ubswitch.link.Link;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Keeps what a link sends. */
final class Sent implements DatagramSink {
    private final List<byte[]> datagrams = new ArrayList<>();

    /** What was sent since the last call. */
    List<byte[]> take() {
        List<byte[]> taken = List.copyOf(datagrams);
        datagrams.clear();
        return taken;
    }

    static void deliver(byte[] datagram, Link link) {
        // An IP link writes the frame's headers in front of the packet.
        var buffer = MemorySegment.ofArray(new byte[IpLink.HEADER_BYTES + datagram.length]);
        buffer.asSlice(IpLink.HEADER_BYTES).copyFrom(MemorySegment.ofArray(datagram));
        link.onDatagram(buffer, IpLink.HEADER_BYTES, datagram.length);
    }

    @Override
    public void send(MemorySegment buffer, long offset, int length) {
        datagrams.add(buffer.asSlice(offset, length).toArray(JAVA_BYTE));
    }

    @Override
    public void flush() {}
}
