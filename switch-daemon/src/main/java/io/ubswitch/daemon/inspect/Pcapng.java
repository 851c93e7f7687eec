package io.ubswitch.daemon.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ubswitch.forwarding.observe.Sighting;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** Writes one pcapng section, a page at a time. Each port is an interface. */
final class Pcapng {
    /** LINKTYPE_USER0. Each packet is a whole frame, from the LPH on. */
    private static final short LINK_TYPE = 147;

    private static final int PAGE_BYTES = 192 << 10;

    /** Past a full page: the longest frame, with its options and its port's interface block. */
    private static final int SPARE_BYTES = 16 << 10;

    private static final int SECTION_HEADER = 0x0A0D0D0A;
    private static final int INTERFACE_DESCRIPTION = 1;
    private static final int ENHANCED_PACKET = 6;
    private static final int BYTE_ORDER_MAGIC = 0x1A2B3C4D;

    private static final int COMMENT = 1;
    private static final int SHB_APPLICATION = 4;
    private static final int IF_NAME = 2;
    private static final int IF_TIME_RESOLUTION = 9;
    private static final int EPB_FLAGS = 2;

    private static final byte[] NANOSECONDS = {9};
    private static final byte[] INBOUND = {1, 0, 0, 0};
    private static final byte[] OUTBOUND = {2, 0, 0, 0};

    private final int snapBytes;
    private final Map<String, Integer> interfaces = new HashMap<>();
    private final ByteBuffer page =
            ByteBuffer.allocate(PAGE_BYTES + SPARE_BYTES).order(ByteOrder.LITTLE_ENDIAN);

    Pcapng(String application, int snapBytes) {
        this.snapBytes = snapBytes;
        int start = begin(SECTION_HEADER);
        page.putInt(BYTE_ORDER_MAGIC).putShort((short) 1).putShort((short) 0).putLong(-1);
        option(SHB_APPLICATION, application.getBytes(UTF_8));
        end(start);
    }

    boolean hasRoom() {
        return page.position() < PAGE_BYTES;
    }

    /** Describes the port, unless that was done, and returns its number. */
    int declare(String port) {
        Integer known = interfaces.get(port);
        if (known != null) {
            return known;
        }
        int start = begin(INTERFACE_DESCRIPTION);
        page.putShort(LINK_TYPE).putShort((short) 0).putInt(snapBytes);
        option(IF_NAME, port.getBytes(UTF_8));
        option(IF_TIME_RESOLUTION, NANOSECONDS);
        end(start);
        interfaces.put(port, interfaces.size());
        return interfaces.size() - 1;
    }

    /** A dropped frame has no direction, and its reason as a comment. */
    void write(Sighting frame, long epochNs) {
        int number = declare(frame.port());
        int start = begin(ENHANCED_PACKET);
        page.putInt(number).putInt((int) (epochNs >>> Integer.SIZE)).putInt((int) epochNs);
        page.putInt((int) frame.bytes().byteSize()).putInt(frame.length());
        page.put(frame.bytes().asByteBuffer());
        pad();
        switch (frame.kind()) {
            case RECEIVED -> option(EPB_FLAGS, INBOUND);
            case SENT -> option(EPB_FLAGS, OUTBOUND);
            default -> option(COMMENT, ("dropped: " + frame.reason().label()).getBytes(UTF_8));
        }
        end(start);
    }

    /** All that was written since the last call, in Base64. */
    String takePage() {
        byte[] bytes = new byte[page.position()];
        page.get(0, bytes).clear();
        return Base64.getEncoder().encodeToString(bytes);
    }

    private int begin(int type) {
        int start = page.position();
        page.putInt(type).putInt(0);
        return start;
    }

    private void option(int code, byte[] value) {
        page.putShort((short) code).putShort((short) value.length).put(value);
        pad();
    }

    private void end(int start) {
        page.putInt(0); // No more options.
        int length = page.position() + Integer.BYTES - start;
        page.putInt(length).putInt(start + Integer.BYTES, length);
    }

    private void pad() {
        while (page.position() % Integer.BYTES != 0) {
            page.put((byte) 0);
        }
    }
}
