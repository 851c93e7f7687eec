package io.ubswitch.daemon.pipeline;

/**
 * The two sockets that last had input. A spinning thread tries them without asking {@code epoll},
 * which saves a frame one of its three system calls, and asks about all the others now and then.
 */
final class RecentSockets {
    /** The most that this adds to the wait of input at another socket, besides one cycle. */
    private static final long ASK_INTERVAL_NS = 10_000;

    private static final long MEMORY_NS = 1_000_000;

    private final int[] tokens = new int[2];
    private final long[] lastInputNs = new long[2];
    private int count;
    private long askedNs;

    /** How many sockets to try now. If none, the caller must ask {@code epoll}. */
    int toTry(long nowNs) {
        while (count > 0 && nowNs - lastInputNs[count - 1] >= MEMORY_NS) {
            count--;
        }
        if (count > 0 && nowNs - askedNs < ASK_INTERVAL_NS) {
            return count;
        }
        askedNs = nowNs;
        return 0;
    }

    /** The latest comes first. */
    int token(int index) {
        return tokens[index];
    }

    void onInput(int token, long nowNs) {
        if (count == 0 || tokens[0] != token) {
            tokens[1] = tokens[0];
            lastInputNs[1] = lastInputNs[0];
            tokens[0] = token;
            count = Math.min(count + 1, tokens.length);
        }
        lastInputNs[0] = nowNs;
    }

    void clear() {
        count = 0;
    }
}
