package io.ubswitch.management.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.ScanHeader;
import io.ubswitch.wire.network.Upih16;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source-routed message (§10.4.3.2).
 *
 * @param isFromManager NTH.Mgmt
 * @param forward the port to leave each node by
 * @param back the same for the reply; null if none is wanted, as in a reply
 * @param step how many nodes have received it so far
 */
public record ScanPacket(
        boolean isFromManager,
        List<Integer> forward,
        @Nullable List<Integer> back,
        int step,
        ScanPdu pdu) {
    /** The longest route on which a body of {@link ScanPdu#MAX_BODY_BYTES} always fits. */
    public static final int MAX_HOPS = 64;

    private static final int SCAN_AT =
            Lph.LENGTH + Nth16.LENGTH + Upih16.LENGTH + ScanHeader.LEADING_PAD;
    private static final int NARROW_PORTS = 1;
    private static final int WIDE_PORTS = 2;

    public static ScanPacket request(List<Integer> forward, List<Integer> back, ScanPdu pdu) {
        return new ScanPacket(true, forward, back, 0, pdu);
    }

    /** A reply or an event. */
    public static ScanPacket oneWay(List<Integer> forward, ScanPdu pdu) {
        return new ScanPacket(false, forward, null, 0, pdu);
    }

    public ScanPacket with(ScanPdu other) {
        return new ScanPacket(isFromManager, forward, back, step, other);
    }

    /** Returns null for any frame that is not a sound enumeration message. */
    static @Nullable ScanPacket read(MemorySegment frame, FrameParser parsed) {
        if (!parsed.has(Header.SCAN)
                || parsed.length(Header.SCAN) + parsed.payloadLength() > Bytes.MAX_PDU_BYTES) {
            return null;
        }
        ScanPdu pdu =
                ScanPdu.read(Bytes.copy(frame, parsed.payloadOffset(), parsed.payloadLength()));
        int hops = ScanHeader.hops(frame, SCAN_AT);
        return pdu == null
                ? null
                : new ScanPacket(
                        ManagementFrames.isFromManager(frame, parsed),
                        ports(hops, hop -> ScanHeader.forwardPort(frame, SCAN_AT, hop)),
                        ScanHeader.r(frame, SCAN_AT)
                                ? ports(hops, hop -> ScanHeader.returnPort(frame, SCAN_AT, hop))
                                : null,
                        ScanHeader.step(frame, SCAN_AT),
                        pdu);
    }

    /** The frame on lane 0, without its ICRC's value. */
    MemorySegment toFrame() {
        List<Integer> backPorts = back == null ? List.of() : back;
        boolean isWide =
                Stream.concat(forward.stream(), backPorts.stream()).anyMatch(p -> p > 0xFF);
        var head = MemorySegment.ofArray(new byte[ScanHeader.MIN_LENGTH]);
        ScanHeader.setR(head, 0, back != null);
        ScanHeader.setType(head, 0, isWide ? WIDE_PORTS : NARROW_PORTS);
        ScanHeader.setHops(head, 0, forward.size());
        ScanHeader.setStep(head, 0, step);
        int pduAt = SCAN_AT + ScanHeader.length(head, 0);
        MemorySegment frame =
                ManagementFrames.begin(pduAt + pdu.length(), Nth16.NLP_ENUMERATION, isFromManager);
        Upih16.setUpi(frame, Lph.LENGTH + Nth16.LENGTH, ManagementFrames.MANAGERS_UPI);
        frame.asSlice(SCAN_AT).copyFrom(head);
        for (int hop = 0; hop < forward.size(); hop++) {
            ScanHeader.setForwardPort(frame, SCAN_AT, hop, forward.get(hop));
        }
        for (int hop = 0; hop < backPorts.size(); hop++) {
            ScanHeader.setReturnPort(frame, SCAN_AT, hop, backPorts.get(hop));
        }
        pdu.writeTo(frame.asByteBuffer().position(pduAt));
        return frame;
    }

    /** A copy of a received frame that differs only in Step. */
    static MemorySegment stepped(MemorySegment frame) {
        var copy = MemorySegment.ofArray(frame.toArray(JAVA_BYTE));
        ScanHeader.setStep(copy, SCAN_AT, ScanHeader.step(copy, SCAN_AT) + 1);
        return copy;
    }

    private static List<Integer> ports(int hops, IntFunction<Integer> portAt) {
        return IntStream.range(0, hops).mapToObj(portAt).toList();
    }
}
