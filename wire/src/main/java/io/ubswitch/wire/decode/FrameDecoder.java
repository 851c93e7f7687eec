package io.ubswitch.wire.decode;

import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.link.Bcrc;
import io.ubswitch.wire.link.CrdAck;
import io.ubswitch.wire.link.Lch;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Cci;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns any bytes into a {@link DecodedFrame}. An instance belongs to one thread. */
public final class FrameDecoder {
    private final FrameParser parser = new FrameParser();
    private final Icrc icrc = new Icrc();

    /** Decodes a segment that holds one frame or control block and nothing else. */
    public DecodedFrame decode(MemorySegment frame) {
        int length = Math.toIntExact(frame.byteSize());
        ParseResult result = parser.parse(frame, 0, length);
        List<DecodedHeader> headers = new ArrayList<>();
        for (Header header : Header.values()) {
            if (parser.has(header)) {
                MemorySegment bytes = frame.asSlice(parser.offset(header), parser.length(header));
                headers.add(DecodedHeader.of(header, bytes));
                addCloserView(headers, header, bytes);
            }
        }
        return new DecodedFrame(
                length,
                List.copyOf(headers),
                DecodedField.hex(frame.asSlice(parser.payloadOffset(), parser.payloadLength())),
                parser.hasIcrc() ? icrc.isValid(frame, 0, length) : null,
                parser.has(Header.BCRC) ? Bcrc.isValid(frame, 0, length) : null,
                result,
                error(frame, result));
    }

    private static void addCloserView(
            List<DecodedHeader> headers, Header header, MemorySegment bytes) {
        switch (header) {
            case NTH16 -> addCci(headers, bytes.asSlice(Nth16.CCI_OFFSET));
            case NTH24 -> addCci(headers, bytes.asSlice(Nth24.CCI_OFFSET));
            case NTH_IP -> addCci(headers, bytes.asSlice(NthIp.CCI_OFFSET));
            case CRD_ACK -> add(headers, Header.CRD_NUM, bytes.asSlice(CrdAck.CRD_NUM_OFFSET));
            default -> {}
        }
    }

    private static void addCci(List<DecodedHeader> headers, MemorySegment from) {
        switch (Cci.mode(Cci.read(from, 0))) {
            case Cci.MODE_CAQM -> add(headers, Header.CCI_CAQM, from);
            case Cci.MODE_FECN -> add(headers, Header.CCI_FECN, from);
            case Cci.MODE_FECN_RTT -> add(headers, Header.CCI_FECN_RTT, from);
            default -> {} // A reserved mode has no fields.
        }
    }

    private static void add(List<DecodedHeader> headers, Header header, MemorySegment from) {
        headers.add(DecodedHeader.of(header, from.asSlice(0, header.minLength())));
    }

    private @Nullable String error(MemorySegment frame, ParseResult result) {
        return switch (result) {
            case OK, ENCRYPTED -> null;
            case LENGTH_MISMATCH ->
                    parser.has(Header.LCH)
                            ? mismatch(frame, "CLENGTH", Lch.blockLength(frame, 0))
                            : mismatch(frame, "PLENGTH", Lph.frameLength(frame, 0))
                                    + rightPlength(frame);
            case RESERVED_PLENGTH -> result.description() + rightPlength(frame);
            default -> result.description();
        };
    }

    private static String mismatch(MemorySegment frame, String field, int stated) {
        return "the frame has " + frame.byteSize() + " bytes, but " + field + " says " + stated;
    }

    /** PLENGTH is hard to work out by hand, so say what it should be. */
    private static String rightPlength(MemorySegment frame) {
        int payload = (int) frame.byteSize() - Lph.LENGTH;
        if (payload < 1 || payload > Plength.MAX_PAYLOAD) {
            return "; a frame has " + (Lph.LENGTH + 1) + " to " + Lph.MAX_FRAME_LENGTH + " bytes";
        }
        String code = HexFormat.of().toHexDigits((short) Plength.encode(payload));
        return "; for a frame of " + frame.byteSize() + " bytes it is 0x" + code;
    }
}
