package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.network.StoredPacket;
import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.endpoint.transport.Datagrams;
import org.jspecify.annotations.Nullable;

/** The sequence contexts that one conduit's peer holds, and the packets that wait in them. */
final class SequenceContexts {
    private static final int MAX_HELD_PACKETS = 2048;

    /** SCIDs lie among the well-known Jetty ids, so none is ever taken for an RCID. */
    private static final int LAST_SCID = Datagrams.WELL_KNOWN_JETTIES - 1;

    private final Entity entity;
    private final IntMap<SequenceContext> byScid = new IntMap<>();
    private final IntMap<Integer> scidByRcId = new IntMap<>();
    private int lastScid;
    private int heldPackets;

    SequenceContexts(Entity entity) {
        this.entity = entity;
        lastScid = entity.firstNumber;
    }

    boolean isEmpty() {
        return byScid.size() == 0;
    }

    boolean holdsPackets() {
        return heldPackets > 0;
    }

    @Nullable SequenceContext find(int scid) {
        return byScid.get(scid);
    }

    /** Returns the SCID of a new context in place of any that the queue had, or NO_CONTEXT. */
    int open(int rcId, int firstTassn) {
        Integer earlier = scidByRcId.get(rcId);
        if (earlier != null) {
            close(earlier);
        }
        if (byScid.size() == LAST_SCID || !entity.reserveSequenceContext()) {
            return Flow.NO_CONTEXT;
        }
        do {
            lastScid = lastScid % LAST_SCID + 1;
        } while (byScid.get(lastScid) != null);
        byScid.put(lastScid, new SequenceContext(rcId, firstTassn));
        scidByRcId.put(rcId, lastScid);
        return lastScid;
    }

    void close(int scid) {
        SequenceContext context = byScid.get(scid);
        if (context == null) {
            return;
        }
        byScid.remove(scid);
        scidByRcId.remove(context.rcId);
        entity.freeSequenceContext();
        context.isClosed = true;
        for (HeldRequest held = context.takeReady(); held != null; held = context.takeReady()) {
            free(held);
        }
    }

    void closeAll() {
        scidByRcId.values().forEach(this::close);
    }

    /** Closes those whose requests have waited a whole period for one that has not come. */
    void closeStuck() {
        for (int scid : scidByRcId.values()) {
            SequenceContext context = byScid.get(scid);
            if (context != null && context.holdsAny() && context.waitedPeriods > 1) {
                close(scid);
            }
        }
    }

    /** Adds a copy of the packet, or returns false if there is no room for it. */
    boolean keep(Packet packet, HeldRequest request) {
        StoredPacket copy =
                heldPackets == MAX_HELD_PACKETS ? null : entity.environment.store.keep(packet);
        if (copy != null) {
            request.packets.add(copy);
            heldPackets++;
        }
        return copy != null;
    }

    void free(HeldRequest request) {
        heldPackets -= request.packets.size();
        while (!request.packets.isEmpty()) {
            entity.environment.store.free(request.packets.removeLast());
        }
        entity.heldRequests.give(request);
    }

    int countWaitingPeriod() {
        return byScid.max(context -> context.holdsAny() ? ++context.waitedPeriods : 0);
    }
}
