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
    private static final long TAIL_OFFSET = 8;
    private static final long SERIAL_OFFSET = 16;
    private static final long TIME_OFFSET = 24;

    private final MemorySegment batch;
    private final int[] starts = new int[MAX_BATCH + 1];
    private final int[] lengths;

    // The first 8 bytes of a frame are its flow's head and its length's together.
    private final long[] lengthHeads;
    private final long[] flowHeads;
    private final long[] flowTails;
    private final byte[] flowLanes;

    private int nextLength;
    private int nextFlow;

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
            flowTails[flow] = batch.get(JAVA_LONG_UNALIGNED, TAIL_OFFSET);
        }
    }

    /** Whether the link has the credit and the room for the next frame. */
    boolean nextFits(Link link) {
        return link.canSend(flowLanes[nextFlow], lengths[nextLength]);
    }

    /** Lays out the next frames, untimed. The link must have been flushed since the last batch. */
    void prepare(int count, long firstSerial) {
        int flow = nextFlow;
        int length = nextLength;
        int at = 0;
        for (int place = 0; place < count; place++) {
            batch.set(JAVA_LONG_UNALIGNED, at, flowHeads[flow] | lengthHeads[length]);
            batch.set(JAVA_LONG_UNALIGNED, at + TAIL_OFFSET, flowTails[flow]);
            batch.set(JAVA_LONG_UNALIGNED, at + SERIAL_OFFSET, firstSerial + place);
            batch.set(JAVA_LONG_UNALIGNED, at + TIME_OFFSET, UNTIMED);
            at += lengths[length];
            starts[place + 1] = at;
            length = length + 1 == lengths.length ? 0 : length + 1;
            flow = flow + 1 == flowHeads.length ? 0 : flow + 1;
        }
    }

    void setTime(int place, long timeNs) {
        batch.set(JAVA_LONG_UNALIGNED, starts[place] + TIME_OFFSET, timeNs);
    }

    /** Sends prepared frames while the link has credit and room, and returns how many. */
    int send(Link link, int count) {
        int flow = nextFlow;
        int place = 0;
        for (; place < count; place++) {
            int length = starts[place + 1] - starts[place];
            if (!link.canSend(flowLanes[flow], length)) {
                break;
            }
            link.send(batch, starts[place], length);
            flow = flow + 1 == flowLanes.length ? 0 : flow + 1;
        }
        nextFlow = flow;
        nextLength = (nextLength + place) % lengths.length;
        return place;
    }

    static long serial(MemorySegment buffer, long offset) {
        return buffer.get(JAVA_LONG_UNALIGNED, offset + SERIAL_OFFSET);
    }

    static long timeNs(MemorySegment buffer, long offset) {
        return buffer.get(JAVA_LONG_UNALIGNED, offset + TIME_OFFSET);
    }
}
