package io.ubswitch.endpoint;

/**
 * Counts the requests that were posted since the last cycle. A full batch leaves even while
 * completions remain to be polled, so that the peer works on one half of a send queue while the
 * caller fills the other.
 */
final class PostBatch {
    private static final int SMALLEST = 32;
    private static final int LARGEST = 256;

    private int posts;
    private boolean isFull;

    void add(int sendDepth) {
        isFull |= ++posts >= Math.clamp(sendDepth / 2, SMALLEST, LARGEST);
    }

    /** May be read without the driver's lock, since a stale value only moves a cycle. */
    boolean isFull() {
        return isFull;
    }

    void clear() {
        posts = 0;
        isFull = false;
    }
}
