package io.ubswitch.endpoint.transaction;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.endpoint.support.Pool;
import io.ubswitch.endpoint.transport.Environment;

/**
 * Keeps a send queue's order across a refusal where it has no sequence context: once one of its
 * ordered requests has been told to come again, later ones that must follow it are told so too.
 */
final class RefusalGate {
    private static final int MAX_QUEUES = 4096;
    private static final int SMALLEST_MTU = 1024;

    static final class Entry {
        int tassn;
        long sinceNs;

        long address;
        long length;
    }

    private final Entity entity;
    private final Environment environment;
    private final IntMap<Entry> refusedByRcId = new IntMap<>();
    private final IntMap<Entry> poisonedByRcId = new IntMap<>();
    private final Pool<Entry> pool;

    RefusalGate(Entity entity) {
        this.entity = entity;
        environment = entity.environment;
        pool = entity.refusals;
    }

    boolean isEmpty() {
        return refusedByRcId.size() == 0 && poisonedByRcId.size() == 0;
    }

    /** Notes that a request has begun, and tells whether it has to come again later. */
    boolean stops(Incoming request) {
        Entry entry = isEmpty() ? null : refusedByRcId.get(request.rcId);
        if (entry == null) {
            return false;
        }
        if (entry.tassn == request.tassn || isStale(entry)) {
            remove(refusedByRcId, request.rcId, entry);
            return false;
        }
        return request.waitsItsTurn() && (short) (request.tassn - entry.tassn) > 0;
    }

    /** Only the oldest is kept: the initiator retries in order, so the others follow it. */
    void onRefused(Incoming request) {
        Entry entry = refusedByRcId.get(request.rcId);
        if (entry == null || (short) (request.tassn - entry.tassn) < 0) {
            note(refusedByRcId, request);
        }
    }

    /** Part of a Write's data has come as poison, or was dropped and will not come again. */
    void onPoisoned(Incoming request) {
        note(poisonedByRcId, request);
    }

    /** Whether this slice, which announces that a Write's data is all there, follows poison. */
    boolean followsPoison(Incoming request) {
        Entry entry = isEmpty() ? null : poisonedByRcId.get(request.rcId);
        if (entry == null || (short) (request.tassn - entry.tassn) < 0) {
            return false;
        }
        remove(poisonedByRcId, request.rcId, entry);
        return !isStale(entry) && isOfSameWrite(entry, request);
    }

    void clear() {
        refusedByRcId.values().forEach(pool::give);
        poisonedByRcId.values().forEach(pool::give);
        refusedByRcId.clear();
        poisonedByRcId.clear();
    }

    /**
     * A Write's slices are whole packets that follow each other, all but the last two of one size.
     */
    private static boolean isOfSameWrite(Entry earlier, Incoming last) {
        long gap = last.address - earlier.address - earlier.length;
        return earlier.length > 0
                && gap >= 0
                && (earlier.length | gap) % SMALLEST_MTU == 0
                && Math.ceilDiv(gap, earlier.length) == (short) (last.tassn - earlier.tassn) - 1;
    }

    /** An initiator without a channel can vanish unnoticed. */
    private boolean isStale(Entry entry) {
        return environment.nowNs - entry.sinceNs > environment.settings.timeouts().peerNs();
    }

    private void note(IntMap<Entry> entries, Incoming request) {
        Entry entry = entries.get(request.rcId);
        if (entry == null
                && (entries.size() == MAX_QUEUES || !entity.hasRoomForRefusal(entries.size()))) {
            int victim = entries.anyKey();
            remove(entries, victim, requireNonNull(entries.get(victim)));
        }
        if (entry == null) {
            entry = pool.take();
            entries.put(request.rcId, entry);
        }
        entry.tassn = request.tassn;
        entry.address = request.address;
        entry.length = request.length;
        entry.sinceNs = environment.nowNs;
    }

    private void remove(IntMap<Entry> entries, int rcId, Entry entry) {
        entries.remove(rcId);
        pool.give(entry);
    }
}
