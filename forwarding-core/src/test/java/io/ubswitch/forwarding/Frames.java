package io.ubswitch.forwarding;

import io.ubswitch.wire.link.Plength;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Builds frames byte by byte, without the flyweights that the switch reads them with. */
final class Frames {
    static final int PER_FLOW = 0b00;
    static final int PER_PACKET = 0b01;
    static final int PER_FLOW_SHORTEST = 0b10;
    static final int PER_PACKET_SHORTEST = 0b11;

    private int lane;
    private int rt = PER_FLOW_SHORTEST;
    private int length = 80;
    private int cci;
    private int entropy;
    private int npi = 1;
    private int hops = 64;
    private int serial;
    private int priority;

    static Frames frame() {
        return new Frames();
    }

    static int laneOf(byte[] frame) {
        return (ByteBuffer.wrap(frame).getShort(0) >> 5) & 0xF;
    }

    static int rtOf(byte[] frame) {
        return (frame[2] >> 6) & 3;
    }

    static int serialOf(byte[] frame) {
        return ByteBuffer.wrap(frame).getInt(frame.length - 4);
    }

    Frames lane(int value) {
        lane = value;
        return this;
    }

    Frames rt(int value) {
        rt = value;
        return this;
    }

    Frames length(int value) {
        length = value;
        return this;
    }

    Frames cci(int value) {
        cci = value;
        return this;
    }

    /** The LBF, or the UDP source port. */
    Frames entropy(int value) {
        entropy = value;
        return this;
    }

    /** The SL, or the DSCP. */
    Frames priority(int value) {
        priority = value;
        return this;
    }

    Frames npi(int value) {
        npi = value;
        return this;
    }

    Frames hops(int value) {
        hops = value;
        return this;
    }

    Frames serial(int value) {
        serial = value;
        return this;
    }

    byte[] to(int cna) {
        return finish(
                start(7).put(new byte[] {0, 1, 1, (byte) (cna >> 16)})
                        .putShort((short) cna)
                        .putShort((short) cci)
                        .put((byte) entropy)
                        .put((byte) (priority << 4)));
    }

    byte[] to16(int cfg, int cna) {
        return finish(
                start(cfg)
                        .putShort((short) 0x0101)
                        .putShort((short) cna)
                        .putShort((short) cci)
                        .put((byte) entropy)
                        .put((byte) (priority << 4)));
    }

    byte[] to(String ipAddress) {
        byte[] address = InetAddress.ofLiteral(ipAddress).getAddress();
        boolean isIpv4 = address.length == 4;
        ByteBuffer frame = start(isIpv4 ? 3 : 4).putShort((short) cci).putInt(npi);
        if (isIpv4) {
            frame.putInt(0x4500_0000 | priority << 18 | length - 10)
                    .putInt(0x4000)
                    .putInt(hops << 24 | 17 << 16);
        } else {
            frame.putInt(0x6000_0000 | priority << 22).putInt((length - 50) << 16 | 17 << 8 | hops);
        }
        frame.put(new byte[address.length]).put(address).putInt(entropy << 16 | 4792);
        if (isIpv4) {
            frame.putShort(20, (short) ~ipv4HeaderSum(frame.array()));
        }
        return finish(frame);
    }

    /** A frame of any CFG with an all-zero payload. */
    byte[] blank(int cfg) {
        return start(cfg).array();
    }

    static int ipv4HeaderSum(byte[] frame) {
        int sum = 0;
        for (int offset = 10; offset < 30; offset += 2) {
            sum += Short.toUnsignedInt(ByteBuffer.wrap(frame).getShort(offset));
        }
        return (sum + (sum >> 16)) & 0xFFFF;
    }

    private ByteBuffer start(int cfg) {
        return ByteBuffer.allocate(length)
                .putInt(lane << 21 | cfg << 16 | rt << 14 | Plength.encode(length - 4));
    }

    private byte[] finish(ByteBuffer frame) {
        Arrays.fill(frame.array(), frame.position(), length, (byte) (serial * 31 + 7));
        return frame.putInt(length - 4, serial).array();
    }
}
