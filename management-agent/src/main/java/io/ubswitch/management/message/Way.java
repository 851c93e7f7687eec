package io.ubswitch.management.message;

/** One port of a route, and its cost from 1 to {@link #MAX_COST}. */
public record Way(int port, int cost) {
    public static final int MAX_COST = 0xFFFF;

    int toWord() {
        return port << Short.SIZE | cost;
    }

    static Way ofWord(int word) {
        return new Way(word >>> Short.SIZE, word & MAX_COST);
    }
}
