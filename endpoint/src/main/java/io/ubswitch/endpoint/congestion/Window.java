package io.ubswitch.endpoint.congestion;

/** A congestion window, in bytes, between one packet and what a channel can have in flight. */
final class Window {
    private static final int FIRST_PACKETS = 10;
    private static final int MOST_PACKETS = 1024;

    private final int mtu;
    private double bytes;

    Window(int mtu) {
        this.mtu = mtu;
        bytes = FIRST_PACKETS * mtu;
    }

    double bytes() {
        return bytes;
    }

    boolean isAtItsLargest() {
        return bytes >= MOST_PACKETS * mtu;
    }

    void add(double change) {
        bytes = Math.clamp(bytes + change, mtu, MOST_PACKETS * mtu);
    }
}
