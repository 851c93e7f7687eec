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
    ATOMIC_LAT(Opcode.ATOMIC, "Latency of an atomic: a whole round trip."),
    RPC_BW(Subject.RPC, Opcode.SEND, "Rate of URPC calls that return their arguments."),
    RPC_LAT(Subject.RPC, Opcode.SEND, "Latency of such a call: a whole round trip."),
    LOAD_LAT(Subject.LOAD_STORE, Opcode.READ, "Latency of a synchronous load: a whole round trip."),
    STORE_LAT(
            Subject.LOAD_STORE,
            Opcode.WRITE,
            "Latency of a synchronous store: a whole round trip."),
    CHANNEL_BW(Subject.CHANNEL, Opcode.WRITE, "Bandwidth of puts to a Memory Channel."),
    CHANNEL_LAT(Subject.CHANNEL, Opcode.WRITE, "Latency of such a put: half a round trip.");

    /** The part of the library that is measured. */
    enum Subject {
        JETTY,
        RPC,
        LOAD_STORE,
        CHANNEL
    }

    private final Subject subject;
    private final Opcode opcode;
    private final String description;

    Benchmark(Opcode opcode, String description) {
        this(Subject.JETTY, opcode, description);
    }

    Benchmark(Subject subject, Opcode opcode, String description) {
        this.subject = subject;
        this.opcode = opcode;
        this.description = description;
    }

    Subject subject() {
        return subject;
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
        return this == WRITE_LAT || this == SEND_LAT || this == CHANNEL_LAT;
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
