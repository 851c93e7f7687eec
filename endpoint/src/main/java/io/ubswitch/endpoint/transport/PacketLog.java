package io.ubswitch.endpoint.transport;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A channel's packets that are sent and not yet acknowledged, numbered from its first. */
final class PacketLog {
    static final long NONE = -1;

    private static final int FIRST_CAPACITY = 8;

    private enum State {
        FLYING,
        /** To be sent again. */
        LOST,
        /** A TPSACK has shown it. */
        ARRIVED
    }

    private @Nullable Operation[] operations = new Operation[FIRST_CAPACITY];
    private int[] sizes = new int[FIRST_CAPACITY];
    private State[] states = new State[FIRST_CAPACITY];
    private long first;
    private long end;
    private long flyingBytes;
    private int lostCount;
    private long noLossBefore;

    /** The oldest packet that is not acknowledged. */
    long first() {
        return first;
    }

    /** The next new packet. */
    long end() {
        return end;
    }

    int size() {
        return (int) (end - first);
    }

    long flyingBytes() {
        return flyingBytes;
    }

    Operation operationOf(long packet) {
        return requireNonNull(operations[slot(packet)]);
    }

    void append(Operation operation, int bytes) {
        if (size() == sizes.length) {
            grow();
        }
        int slot = slot(end++);
        operations[slot] = operation;
        sizes[slot] = bytes;
        states[slot] = State.FLYING;
        flyingBytes += bytes;
    }

    void acknowledgeBefore(long packet) {
        for (; first < packet; first++) {
            set(first, State.ARRIVED);
        }
    }

    void onArrived(long packet) {
        set(packet, State.ARRIVED);
    }

    void onResent(long packet) {
        set(packet, State.FLYING);
    }

    /** Queues a packet to be sent again, even if it has arrived. */
    void repeat(long packet) {
        set(packet, State.LOST);
        noLossBefore = Math.min(noLossBefore, packet);
    }

    /** Queues those of a range that are not known to have arrived. */
    void repeatMissing(long from, long to) {
        for (long packet = Math.max(from, first); packet < to; packet++) {
            if (states[slot(packet)] == State.FLYING) {
                repeat(packet);
            }
        }
    }

    /** The oldest packet that is queued to be sent again, or {@link #NONE}. */
    long nextLost() {
        if (lostCount == 0) {
            return NONE;
        }
        noLossBefore = Math.max(noLossBefore, first);
        while (states[slot(noLossBefore)] != State.LOST) {
            noLossBefore++;
        }
        return noLossBefore;
    }

    private void set(long packet, State next) {
        int slot = slot(packet);
        State last = states[slot];
        flyingBytes +=
                (next == State.FLYING ? sizes[slot] : 0) - (last == State.FLYING ? sizes[slot] : 0);
        lostCount += (next == State.LOST ? 1 : 0) - (last == State.LOST ? 1 : 0);
        states[slot] = next;
    }

    private int slot(long packet) {
        return (int) packet & (sizes.length - 1);
    }

    /** With each array twice in a row, every packet is in its place for the wider mask too. */
    private void grow() {
        int capacity = sizes.length;
        operations = Arrays.copyOf(operations, 2 * capacity);
        sizes = Arrays.copyOf(sizes, 2 * capacity);
        states = Arrays.copyOf(states, 2 * capacity);
        System.arraycopy(operations, 0, operations, capacity, capacity);
        System.arraycopy(sizes, 0, sizes, capacity, capacity);
        System.arraycopy(states, 0, states, capacity, capacity);
    }
}
