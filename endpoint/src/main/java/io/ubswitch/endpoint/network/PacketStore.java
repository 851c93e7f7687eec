package io.ubswitch.endpoint.network;

import io.ubswitch.endpoint.support.Pool;
import org.jspecify.annotations.Nullable;

/** Keeps early packets for all of an endpoint's peers, up to about 80 MiB. */
public final class PacketStore {
    private static final int MAX_PACKETS = 8192;

    private final Pool<StoredPacket> pool = new Pool<>(StoredPacket::new);

    /** Returns null if the store is full. */
    public @Nullable StoredPacket keep(Packet packet) {
        return pool.inUse() == MAX_PACKETS ? null : pool.take().copy(packet);
    }

    public void free(StoredPacket packet) {
        pool.give(packet);
    }

    public int size() {
        return pool.inUse();
    }
}
