package io.ubswitch.perf.forward;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.ubswitch.link.Link;
import io.ubswitch.ports.LazyMemory;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Nth24;
import java.lang.foreign.MemorySegment;

/**
 * The endless series of a load's frames, which have 24-bit addresses. After the network header each
 * has a serial number and a time; a switch reads neither, nor the filler that follows.
 *
 * <p>Headers are made beforehand, and a frame costs four stores into a buffer that stays in the
 * cache. Whole frames for thousands of flows would not.
 */
final class TestFrames {
    /** The time in a frame whose latency is not wanted. */
    static final long UNTIMED = -1;

    /** The most frames between two flushes. */
    static final int MAX_BATCH = 1024;

    private static final int FIRST_SCNA = 0x000101;
    private static final int LBF_VALUES = 256;
    private static final int SERIAL_OFFSET = 16;
    private static final int TIME_OFFSET = 24;

    private final MemorySegment batch;
    private final int[] lengths;

    // The first 8 bytes of a frame are its flow's head and its length's together.
    private final long[] lengthHeads;
    private final long[] flowHeads;
    private final long[] flowTails;
    private final byte[] flowLanes;

    private int nextLength;
    private int nextFlow;
    private long batchBytes;

    TestFrames(Load load, int firstDcna) {
        batch = new LazyMemory().allocate((long) MAX_BATCH * load.sizes().maxBytes());
        lengths = load.sizes().sequence();
        lengthHeads = new long[lengths.length];
        for (int place = 0; place < lengths.length; place++) {
            Lph.write(batch, 0, 0, Cfg.CNA24, 0, Plength.encode(lengths[place] - Lph.LENGTH));
            lengthHeads[place] = batch.get(JAVA_LONG_UNALIGNED, 0);
        }
        flowHeads = new long[load.flows()];
        flowTails = new long[load.flows()];
        flowLanes = new byte[load.flows()];
        for (int flow = 0; flow < load.flows(); flow++) {
            int dcna = firstDcna + flow % load.destinations();
            int rank = flow / load.destinations();
            int scna = FIRST_SCNA + rank / LBF_VALUES;
            flowLanes[flow] = (byte) (flow % load.lanes());
            Lph.write(batch, 0, flowLanes[flow], Cfg.CNA24, 0, 0);
            Nth24.write(batch, Lph.LENGTH, scna, dcna, 0, rank % LBF_VALUES, 0, Nth24.NLP_CTPH);
            flowHeads[flow] = batch.get(JAVA_LONG_UNALIGNED, 0);
            flowTails[flow] = batch.get(JAVA_LONG_UNALIGNED, Long.BYTES);
        }
    }

    /** The link must have been flushed since the last batch. */
    void beginBatch() {
        batchBytes = 0;
    }

    /** Sends the next frame, unless the link lacks the credit or the room. */
    boolean trySend(Link link, long serial, long timeNs) {
        int length = lengths[nextLength];
        if (!link.canSend(flowLanes[nextFlow], length)) {
            return false;
        }
        long at = batchBytes;
        batch.set(JAVA_LONG_UNALIGNED, at, flowHeads[nextFlow] | lengthHeads[nextLength]);
        batch.set(JAVA_LONG_UNALIGNED, at + Long.BYTES, flowTails[nextFlow]);
        batch.set(JAVA_LONG_UNALIGNED, at + SERIAL_OFFSET, serial);
        batch.set(JAVA_LONG_UNALIGNED, at + TIME_OFFSET, timeNs);
        batchBytes = at + length;
        nextLength = nextLength + 1 == lengths.length ? 0 : nextLength + 1;
        nextFlow = nextFlow + 1 == flowHeads.length ? 0 : nextFlow + 1;
        link.send(batch, at, length);
        return true;
    }

    static long serial(MemorySegment buffer, long offset) {
        return buffer.get(JAVA_LONG_UNALIGNED, offset + SERIAL_OFFSET);
    }

    static long timeNs(MemorySegment buffer, long offset) {
        return buffer.get(JAVA_LONG_UNALIGNED, offset + TIME_OFFSET);
    }
}
