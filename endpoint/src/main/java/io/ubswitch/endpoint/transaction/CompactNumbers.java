package io.ubswitch.endpoint.transaction;

import java.util.Arrays;

/**
 * A compact header has no RCID, so on a bypass conduit all Jetties share one run of TASSNs. This
 * says whose slice each stands for.
 */
final class CompactNumbers {
    static final int NONE = -1;

    private static final int SIZE = Initiator.MAX_IN_FLIGHT;

    private final int[] numbers = new int[SIZE];
    private final int[] rcIds = new int[SIZE];
    private final int[] tassns = new int[SIZE];
    private int next;

    CompactNumbers(int first) {
        next = first;
        clear();
    }

    boolean hasRoom() {
        return numbers[next % SIZE] == NONE;
    }

    /** Returns the number for the wire. One that will not be answered takes no room. */
    int add(int rcId, int tassn, boolean isAnswered) {
        int number = next;
        next = (next + 1) & Flow.TASSN_MASK;
        numbers[number % SIZE] = isAnswered ? number : NONE;
        rcIds[number % SIZE] = rcId;
        tassns[number % SIZE] = tassn;
        return number;
    }

    /** Frees a number, and returns the RCID that had it or {@link #NONE}. */
    int take(int number) {
        if (numbers[number % SIZE] != number) {
            return NONE;
        }
        numbers[number % SIZE] = NONE;
        return rcIds[number % SIZE];
    }

    int tassnOf(int number) {
        return tassns[number % SIZE];
    }

    void clear() {
        Arrays.fill(numbers, NONE);
    }
}
