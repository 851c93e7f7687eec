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
        // ZGC's references are twice as long, and it needs free room to move objects into.
        boolean hasShortReferences = System.getProperty("java.vm.compressedOopsMode") != null;
        long affordable = heap / heapBytesEach / (hasShortReferences ? 1 : 2);
        if (affordable >= most) {
            return new HeapRoom(most, "");
        }
        return new HeapRoom(
                affordable,
                "; a heap of %d MiB has room for no more, so raise it with UBSWITCH_JAVA_OPTS=-Xmx..."
                        .formatted(heap >> 20));
    }
}
