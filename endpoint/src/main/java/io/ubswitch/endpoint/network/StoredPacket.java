package io.ubswitch.endpoint.network;

import io.ubswitch.wire.link.Lph;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A copy of a packet that came too early to be used. */
public final class StoredPacket {
    private final MemorySegment bytes = Arena.ofAuto().allocate(Lph.MAX_FRAME_LENGTH);
    private int length;
    private int port;

    StoredPacket() {}

    /** Points the view at this copy, and returns it. */
    public Packet openIn(Packet view) {
        view.wrap(bytes, 0, length, port);
        return view;
    }

    StoredPacket copy(Packet packet) {
        length = packet.frameLength();
        port = packet.port();
        MemorySegment.copy(packet.buffer(), packet.frameOffset(), bytes, 0, length);
        return this;
    }
}
