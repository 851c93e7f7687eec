package io.ubswitch.endpoint.memory;

import io.ubswitch.endpoint.support.IdTable;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** An Entity's segments by TokenID. */
public final class RegionTable {
    private static final long PAGE_BYTES = 4096;

    private static final int LAST_TOKEN_ID = (1 << 20) - 1;

    private final IdTable<Region> regions;
    private long nextAddress;

    /** Each life of an endpoint has other ids, and other addresses in the lowest quarter. */
    public RegionTable(long incarnation) {
        regions = new IdTable<>("segments", 1, LAST_TOKEN_ID, (int) (incarnation >>> Byte.SIZE));
        nextAddress = (incarnation >>> 2 & -PAGE_BYTES) + PAGE_BYTES;
    }

    /**
     * Gives the memory UB addresses that are never used again, so a stale descriptor reaches
     * nothing. They keep the memory's alignment and tell nothing else about where it lies.
     */
    public Region register(MemorySegment memory, int rights, int tokenValue) {
        long address = nextAddress + memory.address() % PAGE_BYTES;
        long end = Math.addExact(address, memory.byteSize());
        Region region = regions.add(id -> new Region(id, address, memory, rights, tokenValue));
        nextAddress = Math.ceilDiv(end, PAGE_BYTES) * PAGE_BYTES;
        return region;
    }

    public @Nullable Region find(int tokenId) {
        return regions.get(tokenId);
    }

    public void close(Region region) {
        regions.remove(region.tokenId());
        region.close();
    }
}
