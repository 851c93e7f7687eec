package io.ubswitch.perf.forward;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ubswitch.link.Link;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Nth24;
import java.lang.foreign.MemorySegment;

/**
 * One burst of ready-made frames with 24-bit addresses. After the network header each has a serial
 * number and the time it was sent; a switch reads neither.
 */
final class TestFrames {
    static final int MIN_BYTES = 32;
    static final int MAX_FLOWS = 256;
    static final int LANE = 0;

    /** As many as one GSO message holds. */
    static final int BURST = 64;

    private static final int SOURCE_CNA = 0x000101;
    private static final int LBF_OFFSET = Lph.LENGTH + Nth24.LBF_OFFSET;
    private static final int SERIAL_OFFSET = 16;
    private static final int TIME_OFFSET = 24;

    private final MemorySegment frames;
    private final int frameBytes;
    private final int flows;
    private int nextFlow;

    TestFrames(Load load, int dcna) {
        frameBytes = load.frameBytes();
        flows = load.flows();
        frames = new LazyMemory().allocate((long) BURST * frameBytes);
        for (long at = 0; at < frames.byteSize(); at += frameBytes) {
            Lph.write(frames, at, LANE, Cfg.CNA24, 0, Plength.encode(frameBytes - Lph.LENGTH));
            Nth24.write(frames, at + Lph.LENGTH, SOURCE_CNA, dcna, 0, 0, 0, Nth24.NLP_CTPH);
        }
    }

    /** Sends the frame at this place in the burst, which is then in use until the next flush. */
    void send(Link link, int place, long serial, long timeNs) {
        long at = (long) place * frameBytes;
        frames.set(JAVA_BYTE, at + LBF_OFFSET, (byte) nextFlow);
        frames.set(JAVA_LONG_UNALIGNED, at + SERIAL_OFFSET, serial);
        frames.set(JAVA_LONG_UNALIGNED, at + TIME_OFFSET, timeNs);
        nextFlow = nextFlow + 1 == flows ? 0 : nextFlow + 1;
        link.send(frames, at, frameBytes);
    }

    static long serial(MemorySegment buffer, long offset) {
        return buffer.get(JAVA_LONG_UNALIGNED, offset + SERIAL_OFFSET);
    }

    static long timeNs(MemorySegment buffer, long offset) {
        return buffer.get(JAVA_LONG_UNALIGNED, offset + TIME_OFFSET);
    }
}
