package io.ubswitch.perf.transfer;

import static io.ubswitch.deploy.fuzz.Inputs.rest;
import static io.ubswitch.deploy.fuzz.Inputs.tagged;
import static io.ubswitch.deploy.fuzz.Invariants.checkStable;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.perf.transfer.Message.Kind;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a benchmark's client and server tell each other; the tag chooses the benchmark. Only an
 * {@link IOException} may be thrown, and what is accepted survives a round trip.
 */
public final class MessageFuzz implements FuzzTarget {
    private static final Carriage CARRIAGE =
            new Carriage(TransportMode.RTP, ServiceMode.ROI, 1, false);
    private static final Plan PLAN =
            new Plan(Benchmark.SEND_LAT, 8, 1, 16, 0, 1, false, Plan.UNLIMITED, CARRIAGE);

    @Override
    public List<byte[]> seeds() {
        int benchmark = PLAN.benchmark().ordinal();
        return Stream.of(
                        write(Kind.HELLO, benchmark),
                        write(Kind.PLAN, PLAN.toWords()),
                        write(Kind.ROUND, 8, 1, 1000, 5),
                        write(Kind.RESULT, 1000, 5, 6, 1000, 0, 7))
                .map(message -> tagged(benchmark, message))
                .toList();
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        Benchmark benchmark = Benchmark.values()[Inputs.tag(input) % Benchmark.values().length];
        return checkStable(
                rest(input),
                bytes -> {
                    try {
                        return rewrite(benchmark, new Message(MemorySegment.ofArray(bytes)));
                    } catch (IOException _) {
                        return null;
                    }
                });
    }

    private static byte[] rewrite(Benchmark benchmark, Message message) throws IOException {
        if (message.is(Kind.HELLO)) {
            benchmark.requireAtPeer(message);
            return write(Kind.HELLO, benchmark.ordinal());
        } else if (message.is(Kind.PLAN)) {
            return write(Kind.PLAN, Plan.read(benchmark, message).toWords());
        } else if (message.is(Kind.ROUND)) {
            return write(Kind.ROUND, Round.read(PLAN, message).toWords());
        }
        Outcome outcome = Outcome.read(message.require(Kind.RESULT));
        outcome.throughput().means(PLAN.maxBytes());
        return write(Kind.RESULT, outcome.toWords());
    }

    private static byte[] write(Kind kind, long... words) {
        byte[] bytes = new byte[Message.MAX_BYTES];
        return Arrays.copyOf(bytes, (int) Message.write(MemorySegment.ofArray(bytes), kind, words));
    }
}
