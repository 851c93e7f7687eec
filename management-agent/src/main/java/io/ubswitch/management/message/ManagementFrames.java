package io.ubswitch.management.message;

import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Upih16;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Turns management packets into frames and back. One thread uses it. */
public final class ManagementFrames {
    static final int MANAGERS_UPI = 0x7FFF;

    private final FrameParser parser = new FrameParser();
    private final Icrc icrc = new Icrc();

    /** A test that is cheap enough for every frame that a node receives. */
    public static boolean mayBeManagement(MemorySegment buffer, long offset, int length) {
        return Lph.cfg(buffer, offset) == Cfg.CNA16
                && length >= Lph.LENGTH + Nth16.LENGTH
                && (Nth16.nlp(buffer, offset + Lph.LENGTH) == Nth16.NLP_ENUMERATION
                        || Nth16.mgmt(buffer, offset + Lph.LENGTH));
    }

    /** Returns null for any frame that is not a sound enumeration message. */
    public @Nullable ScanPacket readScan(MemorySegment frame) {
        return isSound(frame) ? ScanPacket.read(frame, parser) : null;
    }

    /** Returns null for any frame that is not a sound configuration message. */
    public @Nullable ConfigPacket readConfig(MemorySegment frame) {
        return isSound(frame) ? ConfigPacket.read(frame, parser) : null;
    }

    public MemorySegment write(ScanPacket packet) {
        return sealed(packet.toFrame());
    }

    public MemorySegment write(ConfigPacket packet) {
        return sealed(packet.toFrame());
    }

    /** What a node passes on of a sound enumeration message. */
    public MemorySegment relay(MemorySegment frame) {
        return sealed(ScanPacket.stepped(frame));
    }

    static boolean isFromManager(MemorySegment frame, FrameParser parsed) {
        return Nth16.mgmt(frame, Lph.LENGTH)
                && Upih16.upi(frame, parsed.offset(Header.UPIH16)) == MANAGERS_UPI;
    }

    /** A frame with room for an ICRC after this many bytes, and no addresses yet. */
    static MemorySegment begin(int bytes, int nlp, boolean isFromManager) {
        var frame = MemorySegment.ofArray(new byte[bytes + Icrc.LENGTH]);
        int plength = Plength.encode(bytes + Icrc.LENGTH - Lph.LENGTH);
        Lph.write(frame, 0, 0, Cfg.CNA16, Lph.RT_SHORTEST, plength);
        Nth16.setNlp(frame, Lph.LENGTH, nlp);
        Nth16.setMgmt(frame, Lph.LENGTH, isFromManager);
        return frame;
    }

    private boolean isSound(MemorySegment frame) {
        int length = (int) frame.byteSize();
        return parser.parse(frame, 0, length) == ParseResult.OK
                && parser.has(Header.NTH16)
                && icrc.isValid(frame, 0, length);
    }

    private MemorySegment sealed(MemorySegment frame) {
        icrc.seal(frame, 0, (int) frame.byteSize());
        return frame;
    }
}
