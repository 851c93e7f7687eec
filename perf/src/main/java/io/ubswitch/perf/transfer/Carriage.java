package io.ubswitch.perf.transfer;

import io.ubswitch.endpoint.JettyBuilder;
import io.ubswitch.endpoint.Opcode;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The service of the Jetties under test.
 *
 * @param swaps whether an atomic test compares and swaps, or else fetches and adds
 */
record Carriage(TransportMode transport, ServiceMode mode, int channels, boolean swaps) {
    static final int MAX_CHANNELS = 16;

    static final int BYPASS_UNIT = 64;

    private static final int MTU = 8192;
    private static final long MAX_LIBRARY_BYTES = 8 << 20;

    JettyBuilder applyTo(JettyBuilder jetty) {
        return jetty.transportMode(transport).serviceMode(mode).channels(channels);
    }

    /** Why it cannot carry the test, or null if it can. */
    @Nullable String objectionTo(Benchmark benchmark) {
        if (benchmark.subject() == Benchmark.Subject.LOAD_STORE
                && transport != TransportMode.BYPASS
                && transport != TransportMode.RTP) {
            return "loads and stores go over bypass or rtp";
        }
        if (transport == TransportMode.UTP && mode != ServiceMode.UNO) {
            return "UTP has only --mode uno";
        }
        if (mode == ServiceMode.UNO && benchmark != Benchmark.SEND_LAT) {
            return "mode UNO has only Sends, and nothing to hold a sender back; use send_lat";
        }
        if (channels > 1 && (transport != TransportMode.RTP || mode == ServiceMode.ROL)) {
            return "--channels needs RTP, and a mode other than ROL";
        }
        boolean isLoadOrStore =
                benchmark.opcode() == Opcode.WRITE || benchmark.opcode() == Opcode.READ;
        return transport == TransportMode.BYPASS && (mode == ServiceMode.ROT || !isLoadOrStore)
                ? "bypass has only the write and read tests, in mode ROI or ROL"
                : null;
    }

    /** Why a message of the test cannot have this size, or null if it can. */
    @Nullable String objectionTo(Benchmark benchmark, long bytes) {
        if (benchmark.subject() != Benchmark.Subject.JETTY) {
            int least = benchmark == Benchmark.CHANNEL_LAT ? ChannelRig.FLAG_BYTES : 1;
            return bytes < least || bytes > MAX_LIBRARY_BYTES
                    ? "%s has %d to 8M bytes".formatted(benchmark.label(), least)
                    : null;
        }
        if (benchmark.opcode() == Opcode.ATOMIC && bytes != Long.BYTES) {
            return "the atomic tests have 8 bytes";
        }
        if (transport == TransportMode.BYPASS && bytes % BYPASS_UNIT != 0) {
            return "bypass moves multiples of 64 bytes";
        }
        boolean isOnePacket = transport != TransportMode.RTP || mode == ServiceMode.UNO;
        if (benchmark.opcode() == Opcode.SEND && isOnePacket && bytes > MTU) {
            return "such a Send is one packet, of at most " + MTU + " bytes";
        }
        // Its last byte is watched, which must not land before the others.
        return benchmark == Benchmark.WRITE_LAT && channels > 1 && bytes > 8 * MTU
                ? "with several channels write_lat has at most 64K"
                : null;
    }

    @SuppressWarnings("EnumOrdinal") // Both sides are of one version.
    long[] toWords() {
        return new long[] {transport.ordinal(), mode.ordinal(), channels, swaps ? 1 : 0};
    }

    static Carriage read(Message message) throws IOException {
        return new Carriage(
                TransportMode.values()[(int) message.next(0, TransportMode.values().length - 1)],
                ServiceMode.values()[(int) message.next(0, ServiceMode.values().length - 1)],
                (int) message.next(1, MAX_CHANNELS),
                message.next(0, 1) == 1);
    }
}
