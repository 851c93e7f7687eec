package io.ubswitch.deploy.wireshark;

import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.link.Bcrc;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lch;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Udp;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Frames of every shape. They are bred from random bytes: a mutant is kept if the product's parser
 * finds in it a mix of headers and fault that few others have. So a new header needs no new case.
 */
final class SeededFrames {
    private static final int ROUNDS = 100_000;
    private static final int[] BLOCK_TYPES = {0, 1, 16, 17, 18, 0x24, 0x30, 0x41, 0x50, 0xC8};
    private static final int IP_OFFSET = 10;
    private static final byte NO_OPERATION = 1;
    private static final int MAX_BYTES = 400;
    private static final List<Header> HEADERS = List.of(Header.values());

    private final Random random;
    private final int ofEachShape;
    private final FrameParser parser = new FrameParser();
    private final Icrc icrc = new Icrc();
    private final Map<List<Object>, Integer> shapes = new HashMap<>();
    private final List<byte[]> frames = new ArrayList<>();
    private ParseResult result;

    private SeededFrames(long seed, int ofEachShape) {
        this.random = new Random(seed);
        this.ofEachShape = ofEachShape;
    }

    static List<byte[]> breed(long seed, int ofEachShape) {
        var breeder = new SeededFrames(seed, ofEachShape);
        for (int round = 0; round < ROUNDS; round++) {
            breeder.consider(round % 8 == 0 ? breeder.stranger() : breeder.mutant());
        }
        return breeder.frames;
    }

    static boolean isSound(byte[] frame) {
        var parser = new FrameParser();
        return parser.parse(MemorySegment.ofArray(frame), 0, frame.length) == ParseResult.OK
                && parser.has(Header.LPH);
    }

    private byte[] stranger() {
        boolean isBlock = random.nextInt(4) == 0;
        byte[] frame = new byte[isBlock ? 20 * random.nextInt(1, 7) : random.nextInt(5, 200)];
        random.nextBytes(frame);
        var segment = MemorySegment.ofArray(frame);
        if (isBlock) {
            frame[0] = 2;
            frame[1] = 0;
            Lch.setClength(segment, 0, frame.length / 20 - 1);
            Lch.setType(segment, 0, BLOCK_TYPES[random.nextInt(BLOCK_TYPES.length)]);
        }
        return mended(frame);
    }

    private byte[] mutant() {
        byte[] parent = frames.get(random.nextInt(frames.size()));
        List<Header> headers = headersOf(parent);
        int length =
                switch (random.nextInt(6)) {
                    case 0 -> random.nextInt(1, parent.length + 1);
                    case 1 -> Math.min(parent.length + random.nextInt(100), MAX_BYTES);
                    case 2 -> Math.max(1, parent.length - parser.payloadLength());
                    default -> parent.length;
                };
        byte[] frame = Arrays.copyOf(parent, Math.max(length, parent.length));
        for (int at = parent.length; at < length; at++) {
            frame[at] = (byte) random.nextInt();
        }
        for (int changes = random.nextInt(4); changes > 0 && !headers.isEmpty(); changes--) {
            changeAField(frame, random.nextBoolean() ? headers.getLast() : anyOf(headers));
        }
        return mended(Arrays.copyOf(frame, length));
    }

    /** Versions are zero, opcodes are small, and some lengths are powers of two. */
    private void changeAField(byte[] frame, Header header) {
        if (anyOf(header.layout().fields()) instanceof BitField field
                && field.bit() + field.width() <= parser.length(header) * Byte.SIZE) {
            long value =
                    anyOf(
                            List.of(
                                    0L,
                                    random.nextLong(0x19),
                                    1L << random.nextInt(12),
                                    random.nextLong()));
            field.setLong(MemorySegment.ofArray(frame), parser.offset(header), value);
        }
    }

    private List<Header> headersOf(byte[] frame) {
        result = parser.parse(MemorySegment.ofArray(frame), 0, frame.length);
        return HEADERS.stream().filter(parser::has).toList();
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Usually sets the lengths right, so that the parser gets further. */
    private byte[] mended(byte[] frame) {
        var segment = MemorySegment.ofArray(frame);
        if (frame.length <= Lph.LENGTH || Lph.cfg(segment, 0) == 0 || random.nextInt(16) == 0) {
            return frame;
        }
        Lph.setPlength(segment, 0, Plength.encode(frame.length - Lph.LENGTH));
        int ipBytes = frame.length - IP_OFFSET;
        int udp = frame.length;
        if (Lph.cfg(segment, 0) == Cfg.IPV4 && ipBytes >= Ipv4.LENGTH) {
            Ipv4.setVersion(segment, IP_OFFSET, 4);
            Ipv4.setTotalLength(segment, IP_OFFSET, ipBytes);
            Ipv4.setFragmentOffset(segment, IP_OFFSET, 0);
            Ipv4.setProtocol(segment, IP_OFFSET, Udp.PROTOCOL);
            udp = IP_OFFSET + Math.max(Ipv4.LENGTH, Ipv4.headerLength(segment, IP_OFFSET));
            // Wireshark's own IPv4 dissector stops at options that make no sense.
            Arrays.fill(frame, IP_OFFSET + Ipv4.LENGTH, Math.min(udp, frame.length), NO_OPERATION);
        } else if (Lph.cfg(segment, 0) == Cfg.IPV6 && ipBytes >= Ipv6.LENGTH) {
            Ipv6.setVersion(segment, IP_OFFSET, 6);
            Ipv6.setPayloadLength(segment, IP_OFFSET, ipBytes - Ipv6.LENGTH);
            Ipv6.setNextHeader(segment, IP_OFFSET, Udp.PROTOCOL);
            udp = IP_OFFSET + Ipv6.LENGTH;
        }
        if (udp + Udp.LENGTH <= frame.length && random.nextInt(16) > 0) {
            Udp.setDestinationPort(segment, udp, Udp.UB_PORT);
            Udp.setLength(segment, udp, frame.length - udp);
        }
        return frame;
    }

    private void consider(byte[] frame) {
        var segment = MemorySegment.ofArray(frame);
        List<Header> headers = headersOf(frame);
        Object innermost = headers.isEmpty() ? "none" : headers.getLast();
        boolean isRare = isRare(result, innermost, headers.size());
        for (Header header : headers) {
            isRare |= isRare(header, innermost, result == ParseResult.OK);
            isRare |= isRare(header, Integer.highestOneBit(parser.length(header)));
        }
        if (!isRare) {
            return;
        }
        if (random.nextInt(4) > 0) {
            if (parser.hasIcrc()) {
                icrc.seal(segment, 0, frame.length);
            } else if (parser.has(Header.BCRC)) {
                Bcrc.seal(segment, 0, frame.length);
            }
        }
        frames.add(frame);
    }

    private boolean isRare(Object... shape) {
        return shapes.merge(List.of(shape), 1, Integer::sum) <= ofEachShape;
    }
}
