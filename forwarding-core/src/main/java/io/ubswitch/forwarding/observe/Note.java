package io.ubswitch.forwarding.observe;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A {@link Sighting} that can be filled in again and again, since forwarding does not allocate. */
public final class Note {
    Sighting.Kind kind = Sighting.Kind.RECEIVED;
    long timeNs;
    String port = "";
    String ingress = "";
    MemorySegment buffer = MemorySegment.NULL;
    long offset;
    int length;
    int bytesAtHand;
    @Nullable Object detail;
    long amount;

    Note() {}

    /** A frame whose bytes are gone has {@link MemorySegment#NULL} as its buffer. */
    public Note frame(MemorySegment frameBuffer, long frameOffset, int frameLength) {
        buffer = frameBuffer;
        offset = frameOffset;
        length = frameLength;
        bytesAtHand = frameBuffer.byteSize() == 0 ? 0 : frameLength;
        return this;
    }

    public Note detail(@Nullable Object what, long howMuch) {
        detail = what;
        amount = howMuch;
        return this;
    }

    Note begin(Sighting.Kind what, long nowNs, String portName, String ingressName) {
        kind = what;
        timeNs = nowNs;
        port = portName;
        ingress = ingressName;
        return frame(MemorySegment.NULL, 0, 0).detail(null, 0);
    }
}
