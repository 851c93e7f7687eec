package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.support.IdTable;
import io.ubswitch.endpoint.support.IntMap;
import io.ubswitch.endpoint.support.Pool;

/**
 * Keeps one peer's messages in order across RNR (section 7.3.2): once a send queue's message has
 * been refused, so are its later ones, until that one comes again.
 */
final class MessageOrder {
    private static final class Awaited {
        int tassn;
    }

    private final IntMap<Awaited> byRcId = new IntMap<>();
    private final Pool<Awaited> pool = new Pool<>(Awaited::new);

    /** Notes that a message has begun, and tells whether it is its send queue's turn. */
    boolean admits(int rcId, int tassn) {
        Awaited awaited = byRcId.get(rcId);
        if (awaited == null) {
            return true;
        }
        if (awaited.tassn != tassn) {
            return false;
        }
        byRcId.remove(rcId);
        pool.give(awaited);
        return true;
    }

    /** Notes that a message whose turn it was found no buffer. */
    void await(int rcId, int tassn) {
        if (byRcId.size() < IdTable.MAX_ENTRIES) {
            Awaited awaited = pool.take();
            awaited.tassn = tassn;
            byRcId.put(rcId, awaited);
        }
    }

    void clear() {
        byRcId.clear();
    }
}
