package io.ubswitch.endpoint.memory;

import io.ubswitch.status.Syndrome;
import java.util.ArrayList;
import java.util.List;

/** What a TokenID leads to (section 9.4): an entry of the TCT, with its segments. */
public final class TokenContext {
    /** Whether it lives on when its last segment has gone. */
    final boolean isShared;

    /** In the order of their addresses. */
    final List<Region> regions = new ArrayList<>(1);

    private final int id;
    private final boolean isExclusive;
    private boolean isValid = true;

    TokenContext(int id, boolean isExclusive, boolean isShared) {
        this.id = id;
        this.isExclusive = isExclusive;
        this.isShared = isShared;
    }

    public int id() {
        return id;
    }

    public boolean isValid() {
        return isValid;
    }

    void invalidate() {
        isValid = false;
    }

    Syndrome check(long credentials) {
        if (!isValid) {
            return Syndrome.TOKEN_ID_UNKNOWN;
        }
        return isExclusive && !Credentials.isExclusive(credentials)
                ? Syndrome.TOKEN_ID_EXCLUSIVE
                : Syndrome.NONE;
    }

    /** The only segment that can hold the address. There must be one segment at least. */
    Region regionNear(long address) {
        int low = 0;
        for (int high = regions.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (regions.get(middle).address() <= address) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return regions.get(low);
    }
}
