package io.ubswitch.deploy.wireshark;

import io.ubswitch.wire.network.Ipv4;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A pcap file being written. */
final class Capture {
    private static final int LINKTYPE_RAW = 101;
    private static final int LINKTYPE_USER0 = 147;

    private final ByteArrayOutputStream file = new ByteArrayOutputStream();
    private int packets;

    private Capture(int linkType) {
        putInts(0xA1B2C3D4, 2 << 16 | 4, 0, 0, 0x40000, linkType);
    }

    static Capture ofFrames() {
        return new Capture(LINKTYPE_USER0);
    }

    static Capture ofIpPackets() {
        return new Capture(LINKTYPE_RAW);
    }

    /** An IPv4 packet on loopback that holds these datagrams, as one does ahead of GSO. */
    static byte[] udp(int sourcePort, int destinationPort, byte[]... datagrams) {
        var body = new ByteArrayOutputStream();
        for (byte[] datagram : datagrams) {
            body.writeBytes(datagram);
        }
        var packet = ByteBuffer.allocate(28 + body.size());
        packet.putInt(0x4500_0000 | packet.capacity()).putInt(0).putInt(0x4011_0000);
        packet.putInt(0x7F00_0001).putInt(0x7F00_0001);
        packet.putInt(sourcePort << 16 | destinationPort).putInt((8 + body.size()) << 16);
        Ipv4.seal(MemorySegment.ofArray(packet.array()), 0);
        return packet.put(body.toByteArray()).array();
    }

    void add(byte[] packet) {
        addStart(packet, packet.length);
    }

    /** As a capture with a short snapshot length would. */
    void addStart(byte[] packet, int captured) {
        putInts(++packets, 0, captured, packet.length);
        file.write(packet, 0, captured);
    }

    Path writeIn(Path directory) throws IOException {
        return Files.write(Files.createTempFile(directory, "capture", ".pcap"), file.toByteArray());
    }

    private void putInts(int... values) {
        for (int value : values) {
            file.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
        }
    }
}
