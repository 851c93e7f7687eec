package io.ubswitch.endpoint.socket;

import java.nio.ByteBuffer;

/** Bytes in the order of their arrival, in a ring that grows to what it must hold. */
final class ByteQueue {
    private byte[] ring = {};
    private int first;
    private int size;

    int size() {
        return size;
    }

    void add(ByteBuffer from, int bytes) {
        if (size + bytes > ring.length) {
            grow(size + bytes);
        }
        int end = (first + size) & (ring.length - 1);
        int beforeWrap = Math.min(bytes, ring.length - end);
        from.get(ring, end, beforeWrap).get(ring, 0, bytes - beforeWrap);
        size += bytes;
    }

    /** Removes some bytes, at least one if it can. The view is good until the next addition. */
    ByteBuffer take(int most) {
        int bytes = Math.min(Math.min(most, size), ring.length - first);
        ByteBuffer taken = ByteBuffer.wrap(ring, first, bytes);
        size -= bytes;
        first = size == 0 ? 0 : (first + bytes) & (ring.length - 1);
        return taken;
    }

    /** Returns how many bytes it moved. */
    int moveTo(ByteBuffer to) {
        int before = size;
        while (size > 0 && to.hasRemaining()) {
            to.put(take(to.remaining()));
        }
        return before - size;
    }

    void clear() {
        ring = new byte[0];
        first = 0;
        size = 0;
    }

    private void grow(int least) {
        byte[] larger = new byte[Integer.highestOneBit(2 * least - 1)];
        size = moveTo(ByteBuffer.wrap(larger));
        ring = larger;
    }
}
