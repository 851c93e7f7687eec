package io.ubswitch.endpoint.memory;

import io.ubswitch.endpoint.support.IdTable;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An Entity's segments by TokenID and address. */
public final class RegionTable {
    private static final int LAST_TOKEN_ID = (1 << 20) - 1;

    private final IdTable<TokenContext> contexts;
    private long nextAddress;
    private int regions;

    /** Each life of an endpoint has other ids, and other addresses in the lowest quarter. */
    public RegionTable(long incarnation) {
        contexts =
                new IdTable<>(
                        "segments and TokenIDs",
                        1,
                        LAST_TOKEN_ID,
                        (int) (incarnation >>> Byte.SIZE));
        nextAddress = (incarnation >>> 2 & -Pages.BYTES) + Pages.BYTES;
    }

    /** A TokenID for several segments. */
    public TokenContext allocate(boolean isExclusive) {
        return contexts.add(id -> new TokenContext(id, isExclusive, true));
    }

    /** Peers can no longer reach its segments. */
    public void invalidate(TokenContext context) {
        if (context.isValid()) {
            context.invalidate();
            contexts.remove(context.id());
        }
    }

    public Region register(MemorySegment memory, int rights, int tokenValue) {
        return register(memory, new Protection(rights, new Tokens(tokenValue), false), null);
    }

    /**
     * Gives the memory UB addresses that are never used again, so a stale descriptor reaches
     * nothing. They keep the memory's alignment and tell nothing else about where it lies.
     *
     * @param shared its TokenID, or null for one of its own
     */
    public Region register(
            MemorySegment memory, Protection protection, @Nullable TokenContext shared) {
        if (regions == IdTable.MAX_ENTRIES) {
            throw new IllegalStateException(
                    "a context holds at most %d segments; close some".formatted(regions));
        }
        long address = nextAddress + memory.address() % Pages.BYTES;
        long end = Math.addExact(address, Math.max(1, memory.byteSize()));
        TokenContext context =
                shared != null ? shared : contexts.add(id -> new TokenContext(id, false, false));
        var region = new Region(context, address, memory, protection);
        context.regions.add(region);
        regions++;
        nextAddress = Math.ceilDiv(end, Pages.BYTES) * Pages.BYTES;
        return region;
    }

    /** The segment to check an access against, or null if the TokenID has none. */
    public @Nullable Region find(int tokenId, long address) {
        TokenContext context = contexts.get(tokenId);
        return context == null || context.regions.isEmpty() ? null : context.regionNear(address);
    }

    /** The segments that still have a TokenID. */
    public List<Region> values() {
        return contexts.values().stream().flatMap(context -> context.regions.stream()).toList();
    }

    public void close(Region region) {
        TokenContext context = region.context();
        regions -= context.regions.remove(region) ? 1 : 0;
        if (!context.isShared) {
            invalidate(context);
        }
        region.close();
    }
}
