package io.ubswitch.config;

/**
 * A limit, lowered to what this JVM's heap can hold. Without that, a daemon that is given too much
 * would end for want of memory.
 *
 * @param note ends a message about the limit; empty unless the heap has lowered it
 */
public record HeapRoom(long limit, String note) {
    /** A route needs room for itself, and for a change that replaces it. */
    public static final HeapRoom ROUTES = forAtMost(SwitchConfig.MAX_ROUTES, 1280);

    public static HeapRoom forAtMost(long most, int heapBytesEach) {
        long heap = Runtime.getRuntime().maxMemory();
        if (heap / heapBytesEach >= most) {
            return new HeapRoom(most, "");
        }
        return new HeapRoom(
                heap / heapBytesEach,
                "; a heap of %d MiB has room for no more, so raise it with UBSWITCH_JAVA_OPTS=-Xmx..."
                        .formatted(heap >> 20));
    }
}
