package io.ubswitch.management.message;

/** One port of a route, and its cost of 16 bits. */
public record Way(int port, int cost) {
    int toWord() {
        return port << Short.SIZE | cost;
    }

    static Way ofWord(int word) {
        return new Way(word >>> Short.SIZE, word & 0xFFFF);
    }
}
