package io.ubswitch.forwarding.route;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Ipv4;
import io.ubswitch.wire.network.Ipv6;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;

/**
 * Brings the routes of a batch of frames into the cache, when the table is too large to stay there.
 * One lookup waits for memory several times in a row. A batch that takes each step together waits
 * for all of its frames at once. It decides nothing. One per thread.
 */
public final class Lookahead {
    private static final int IP_OFFSET = Lph.LENGTH + NthIp.LENGTH;

    private final RouteTable.Family[] families;
    private final boolean[] isIndexed;
    private final PrefixTrie[] nodes;
    private final long[] highs;
    private final long[] lows;
    private RouteTable routes = RouteTable.EMPTY;
    private int count;

    /** Gives the loads a result, without which the compiler would leave them out. */
    @SuppressWarnings("UnusedVariable")
    private int checksum;

    public Lookahead(int batchSize) {
        families = new RouteTable.Family[batchSize];
        isIndexed = new boolean[batchSize];
        nodes = new PrefixTrie[batchSize];
        highs = new long[batchSize];
        lows = new long[batchSize];
    }

    /** Notes a frame of the batch, which has not been checked yet. */
    public void add(MemorySegment frame, long offset, int length) {
        if (!routes.isLarge()) {
            return;
        }
        int cfg = Lph.cfg(frame, offset);
        long ip = offset + IP_OFFSET;
        if (cfg == Cfg.CNA24 && length >= Lph.LENGTH + Nth24.LENGTH) {
            add(routes.cna, Prefix.alignCna(Nth24.dcna(frame, offset + Lph.LENGTH)), 0);
        } else if (cfg == Cfg.IPV4 && length >= IP_OFFSET + Ipv4.LENGTH) {
            add(routes.ipv4, Prefix.alignIpv4(Ipv4.destination(frame, ip)), 0);
        } else if (cfg == Cfg.IPV6 && length >= IP_OFFSET + Ipv6.LENGTH) {
            add(routes.ipv6, Ipv6.destinationHigh(frame, ip), Ipv6.destinationLow(frame, ip));
        }
    }

    /** Touches the batch's routes, and then starts another batch on this version of them. */
    public void run(RouteTable next) {
        if (count > 0) {
            touchIndexes();
        }
        while (count > 0) {
            stepDown();
        }
        routes = next;
    }

    private void add(RouteTable.Family family, long high, long low) {
        families[count] = family;
        highs[count] = high;
        lows[count++] = low;
    }

    /** Keeps the addresses that need the trie. */
    private void touchIndexes() {
        for (int i = 0; i < count; i++) {
            isIndexed[i] = families[i].index().lookup(highs[i]) != null;
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (!isIndexed[i]) {
                nodes[kept] = families[i].trie();
                highs[kept] = highs[i];
                lows[kept++] = lows[i];
            }
        }
        count = kept;
    }

    /** Keeps the addresses whose path goes on. */
    private void stepDown() {
        for (int i = 0; i < count; i++) {
            checksum += nodes[i].fullRoutes().length + nodes[i].shortRoutes().length;
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            PrefixTrie child = nodes[i].child(highs[i]);
            if (child != null) {
                nodes[kept] = child;
                highs[kept] = PrefixTrie.shift(highs[i], lows[i]);
                lows[kept++] = lows[i] << PrefixTrie.STRIDE;
            }
        }
        count = kept;
    }
}
