package io.ubswitch.endpoint.transport;

import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.link.Link;
import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.transport.Rtph;
import java.lang.foreign.MemorySegment;

/** Builds CFG 7 frames in the link's own buffer: all that surrounds the transport's bytes. */
final class FrameWriter {
    static final long NO_ROOM = -1;

    private static final int LANE = 0;
    private static final int PREFIX = Lph.LENGTH + Nth24.LENGTH;

    private final Link link;
    private final MemorySegment buffer;
    private final int ownCna;
    private final Tally tally;
    private final Icrc icrc = new Icrc();
    private long frameOffset;
    private int frameLength;

    FrameWriter(Link link, int ownCna, Tally tally) {
        this.link = link;
        this.buffer = link.sendBuffer();
        this.ownCna = ownCna;
        this.tally = tally;
    }

    MemorySegment buffer() {
        return buffer;
    }

    boolean isLinkUp() {
        return link.isUp();
    }

    /**
     * Returns where to write the transport header and what follows it, or {@link #NO_ROOM}. The
     * padding is not in {@code transportBytes}, and is zero already.
     */
    long begin(int peerCna, int transportBytes) {
        frameLength = PREFIX + transportBytes + Rtph.paddingFor(transportBytes) + Icrc.LENGTH;
        if (!link.canSend(LANE, frameLength)) {
            return NO_ROOM;
        }
        frameOffset = link.claim(frameLength);
        int plength = Plength.encode(frameLength - Lph.LENGTH);
        Lph.write(buffer, frameOffset, LANE, Cfg.CNA24, Lph.RT_SHORTEST, plength);
        Nth24.write(buffer, frameOffset + Lph.LENGTH, ownCna, peerCna, 0, 0, LANE, Nth24.NLP_RTPH);
        buffer.set(BigEndian.INT, frameOffset + PREFIX + transportBytes, 0);
        return frameOffset + PREFIX;
    }

    void finish() {
        icrc.seal(buffer, frameOffset, frameLength);
        link.commit(frameLength);
        tally.framesSent++;
    }
}
