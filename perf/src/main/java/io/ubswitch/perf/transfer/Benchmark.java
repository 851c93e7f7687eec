package io.ubswitch.perf.transfer;

import io.ubswitch.endpoint.Opcode;
import java.io.IOException;
import java.util.Locale;

/** The tests between two endpoints. Their order is part of the protocol: add at the end. */
enum Benchmark {
    WRITE_BW(Opcode.WRITE, "Bandwidth of Write."),
    READ_BW(Opcode.READ, "Bandwidth of Read."),
    SEND_BW(Opcode.SEND, "Bandwidth of Send."),
    WRITE_LAT(Opcode.WRITE, "Latency of Write: half a round trip."),
    READ_LAT(Opcode.READ, "Latency of Read: a whole round trip."),
    SEND_LAT(Opcode.SEND, "Latency of Send: half a round trip."),
    ATOMIC_BW(Opcode.ATOMIC, "Rate of atomics on one word."),
    ATOMIC_LAT(Opcode.ATOMIC, "Latency of an atomic: a whole round trip.");

    private final Opcode opcode;
    private final String description;

    Benchmark(Opcode opcode, String description) {
        this.opcode = opcode;
        this.description = description;
    }

    Opcode opcode() {
        return opcode;
    }

    String description() {
        return description;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean isLatency() {
        return name().endsWith("_LAT");
    }

    /** Whether each request is answered by one the other way. */
    boolean isPingPong() {
        return isLatency() && (opcode == Opcode.WRITE || opcode == Opcode.SEND);
    }

    void requireAtPeer(Message hello) throws IOException {
        Benchmark peers = values()[(int) hello.next(0, values().length - 1)];
        if (peers != this) {
            throw new IOException(
                    "the peer runs %s, not %s; start the same test on both sides"
                            .formatted(peers.label(), label()));
        }
    }
}
