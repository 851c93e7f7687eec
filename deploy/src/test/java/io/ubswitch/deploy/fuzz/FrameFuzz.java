package io.ubswitch.deploy.fuzz;

import static io.ubswitch.deploy.fuzz.Invariants.check;
import static io.ubswitch.deploy.fuzz.Invariants.checkEqual;

import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.decode.DecodedFrame;
import io.ubswitch.wire.decode.DecodedHeader;
import io.ubswitch.wire.decode.FrameDecoder;
import io.ubswitch.wire.decode.FrameText;
import io.ubswitch.wire.link.FlitException;
import io.ubswitch.wire.link.Flits;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Icrc;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The frame parser, the printer, and flits. Only flits may be refused with an exception, a {@link
 * FlitException}. Headers lie in order inside the frame, the printer agrees with the parser, and a
 * frame cut into flits comes back the same.
 */
final class FrameFuzz implements FuzzTarget {
    private final FrameParser parser = new FrameParser();
    private final FrameDecoder decoder = new FrameDecoder();

    @Override
    public List<byte[]> seeds() {
        return Stream.concat(Frames.samples().stream(), ManagementFuzz.requests().stream())
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) throws FlitException {
        printAsHeaders(MemorySegment.ofArray(input));
        try {
            Flits.toFrames(MemorySegment.ofArray(input), this::examine);
        } catch (FlitException e) {
            check(e.getMessage() != null, "a refusal gives its reason");
        }
        var mended = MemorySegment.ofArray(Frames.mended(input));
        if (examine(mended) && parser.has(Header.LPH)) {
            List<MemorySegment> back = new ArrayList<>();
            Flits.toFrames(Flits.fromFrame(mended), back::add);
            check(
                    back.size() == 1
                            && back.getFirst().byteSize() == mended.byteSize()
                            && back.getFirst()
                                            .asSlice(Lph.LENGTH)
                                            .mismatch(mended.asSlice(Lph.LENGTH))
                                    < 0,
                    "flits carry a frame unchanged");
        }
        return examine(MemorySegment.ofArray(input));
    }

    private boolean examine(MemorySegment frame) {
        int length = (int) frame.byteSize();
        ParseResult result = parser.parse(frame, 0, length);
        long end = length - (parser.hasIcrc() ? Icrc.LENGTH : 0);
        long previous = 0;
        for (Header header : Header.values()) {
            if (parser.has(header)) {
                long offset = parser.offset(header);
                check(
                        offset >= previous && offset + parser.length(header) <= end,
                        "headers lie in order inside the frame");
                previous = offset;
            }
        }
        check(
                parser.payloadLength() >= 0
                        && parser.payloadOffset() + parser.payloadLength() <= end,
                "the payload lies inside the frame");
        DecodedFrame decoded = decoder.decode(frame);
        checkEqual(result, decoded.result(), "the printer agrees with the parser");
        check(
                FrameText.of(decoded).startsWith(length + " byte"),
                "the text starts with the length");
        return result == ParseResult.OK;
    }

    private static void printAsHeaders(MemorySegment bytes) {
        for (Header header : Header.values()) {
            if (DecodedHeader.lengthFault(header, bytes).isEmpty()) {
                check(
                        FrameText.of(DecodedHeader.of(header, bytes)).contains(header.kind()),
                        "a header of an accepted length prints");
            }
        }
    }
}
