package io.ubswitch.perf.transfer;

import static io.ubswitch.deploy.fuzz.Inputs.rest;
import static io.ubswitch.deploy.fuzz.Inputs.tagged;
import static io.ubswitch.deploy.fuzz.Invariants.checkStable;

import io.ubswitch.deploy.fuzz.FuzzTarget;
import io.ubswitch.deploy.fuzz.Inputs;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.service.TransportMode;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/**
 * The plan that a benchmark's client sends to its server; the tag chooses the benchmark. Only an
 * {@link IOException} may be thrown, and what is accepted survives a round trip.
 */
public final class PlanFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        var carriage = new Carriage(TransportMode.RTP, ServiceMode.ROI, 1, false);
        var plan = new Plan(Benchmark.SEND_LAT, 8, 1, 16, 0, 1, false, Plan.UNLIMITED, carriage);
        return List.of(tagged(Benchmark.SEND_LAT.ordinal(), write(plan)));
    }

    @Override
    public boolean accepts(byte[] input) throws Exception {
        Benchmark benchmark = Benchmark.values()[Inputs.tag(input) % Benchmark.values().length];
        return checkStable(
                rest(input),
                bytes -> {
                    try {
                        return write(
                                Plan.read(
                                        benchmark,
                                        new Message(MemorySegment.ofArray(bytes))
                                                .require(Message.Kind.PLAN)));
                    } catch (IOException _) {
                        return null;
                    }
                });
    }

    private static byte[] write(Plan plan) {
        byte[] bytes = new byte[Message.MAX_BYTES];
        return Arrays.copyOf(
                bytes,
                (int)
                        Message.write(
                                MemorySegment.ofArray(bytes), Message.Kind.PLAN, plan.toWords()));
    }
}
