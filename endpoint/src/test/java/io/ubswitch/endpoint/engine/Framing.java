package io.ubswitch.endpoint.engine;

import static io.ubswitch.endpoint.engine.ScriptedPeer.hex;

import io.ubswitch.endpoint.service.HeaderFormat;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** One stack of headers below the transaction layer, written out from the specification. */
record Framing(TransportMode transport, HeaderFormat format, int upi) {
    static final Framing USUAL = new Framing(TransportMode.RTP, HeaderFormat.CNA24, 1);

    /** Every stack that an endpoint sends. Outside partition 1, RTP and UTP have a UPIH too. */
    static Stream<Framing> all() {
        List<Framing> all = new ArrayList<>();
        for (var format : List.of(HeaderFormat.CNA24, HeaderFormat.IPV4, HeaderFormat.IPV6)) {
            for (int upi : new int[] {1, 0x1234}) {
                all.add(new Framing(TransportMode.RTP, format, upi));
                all.add(new Framing(TransportMode.UTP, format, upi));
            }
        }
        all.add(new Framing(TransportMode.CTP, HeaderFormat.CNA24, 1));
        all.add(new Framing(TransportMode.CTP, HeaderFormat.CNA16, 0x1234));
        all.add(new Framing(TransportMode.BYPASS, HeaderFormat.CNA16, 1));
        return all.stream();
    }

    boolean carries(ServiceMode mode) {
        return switch (transport) {
            case UTP -> mode == ServiceMode.UNO;
            case BYPASS -> mode != ServiceMode.ROT;
            case RTP, CTP -> true;
        };
    }

    /** The stack of set-up messages. */
    Framing forDatagrams() {
        return new Framing(TransportMode.UTP, format.isIp() ? format : HeaderFormat.CNA24, upi);
    }

    int nlp() {
        if (transport == TransportMode.CTP) {
            return format == HeaderFormat.CNA16 ? 2 : 1;
        }
        return upi == 1 ? 0 : 1;
    }

    /** The UPIH and the EIDH. */
    String partition(int from, int to) {
        return switch (nlp()) {
            case 0 -> "";
            case 1 -> hex("%08X %032X %032X", upi, from, to);
            default -> hex("%04X %05X %05X", upi, from, to);
        };
    }

    /** All from the transport header to the transaction headers; only RTP uses the RTPH. */
    String dataHeaders(int from, int to, String rtph) {
        return switch (transport) {
                    case RTP -> rtph.substring(0, 3) + nlp() + rtph.substring(4);
                    case UTP -> "000" + nlp() + "00".repeat(14);
                    case CTP -> "0" + nlp();
                    case BYPASS -> "";
                }
                + partition(from, to);
    }

    /** Builds a frame around a packet, which is given from its transport header on, unpadded. */
    byte[] frame(int from, int to, int cci, String packet) {
        int padding = transport == TransportMode.BYPASS ? 0 : -(packet.length() / 2) & 3;
        String rest = packet + "00".repeat(transport == TransportMode.BYPASS ? 0 : padding + 4);
        byte[] frame =
                HexFormat.of().parseHex(networkHeaders(from, to, cci, rest.length() / 2) + rest);
        if (padding > 0) {
            frame[paddingAt(frame)] |= (byte) (padding << 4);
        }
        return sealed(frame);
    }

    /** A frame from its transport header to the end of its payload. */
    static String packetOf(byte[] frame) {
        int trailer = cfg(frame) == 9 ? 0 : 4 + (frame[paddingAt(frame)] >> 4 & 3);
        return HexFormat.of()
                .withUpperCase()
                .formatHex(frame, transportAt(frame), frame.length - trailer);
    }

    static int transportAt(byte[] frame) {
        return switch (cfg(frame)) {
            case 3 -> 38;
            case 4 -> 58;
            case 6, 9 -> 12;
            default -> 14;
        };
    }

    static boolean hasCtph(byte[] frame) {
        return cfg(frame) == 6 || (cfg(frame) == 7 && (frame[13] & 7) == 0);
    }

    /** Writes PLENGTH and the ICRC. */
    static byte[] sealed(byte[] frame) {
        Lph.setPlength(MemorySegment.ofArray(frame), 0, Plength.encode(frame.length - 4));
        if (cfg(frame) == 9) {
            return frame;
        }
        String ones =
                switch (cfg(frame)) {
                    case 3 -> "00FF0000 00000000 FF00FFFF" + "00".repeat(14) + "FFFF";
                    case 4 -> "0FFFFFFF 000000FF" + "00".repeat(38) + "FFFF";
                    case 6 -> "0000 0000 FFFF FF";
                    default -> "000000 000000 FFFF FF";
                };
        byte[] mask = HexFormat.of().parseHex(hex(ones));
        int start = cfg(frame) == 3 || cfg(frame) == 4 ? 10 : 4;
        byte[] covered = Arrays.copyOfRange(frame, start, frame.length - 4);
        for (int i = 0; i < mask.length; i++) {
            covered[i] |= mask[i];
        }
        var crc = new CRC32();
        crc.update(covered);
        ByteBuffer.wrap(frame).putInt(frame.length - 4, Integer.reverseBytes((int) crc.getValue()));
        return frame;
    }

    private String networkHeaders(int from, int to, int cci, int bytes) {
        return switch (format) {
            case CNA24 ->
                    hex(
                            "00078000 %06X %06X %04X 00 0%d",
                            from, to, cci, transport == TransportMode.CTP ? 0 : 2);
            case CNA16 ->
                    hex(
                            "000%d8000 %04X %04X %04X 00 00",
                            transport == TransportMode.CTP ? 6 : 9, from, to, cci);
            case IPV4 -> hex("00038000 %04X 00000001", cci) + ipv4(from, to, bytes) + udp(bytes);
            case IPV6 ->
                    hex(
                                    "00048000 %04X 00000001 60000000 %04X 11 40 FD%030X FD%030X",
                                    cci, bytes + 8, from, to)
                            + udp(bytes);
        };
    }

    private static String ipv4(int from, int to, int bytes) {
        String header = "4500 %04X 0000 4000 40 11 %04X 0A%06X 0A%06X";
        String blank = hex(header, bytes + 28, 0, from, to);
        int sum =
                IntStream.range(0, 10)
                        .map(i -> Integer.parseInt(blank, 4 * i, 4 * i + 4, 16))
                        .sum();
        return hex(header, bytes + 28, 0xFFFF - sum % 0xFFFF, from, to);
    }

    private static String udp(int bytes) {
        return hex("C000 12B8 %04X 0000", bytes + 8);
    }

    private static int paddingAt(byte[] frame) {
        return transportAt(frame) + (hasCtph(frame) ? 0 : 1);
    }

    private static int cfg(byte[] frame) {
        return frame[1] & 0xF;
    }
}
