package io.ubswitch.examples;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import io.ubswitch.endpoint.AsyncJetty;
import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.RemoteJetty;
import io.ubswitch.testkit.TestFabric;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Ring all-reduce: each rank begins with a vector, and ends with the sum of them all. The vector is
 * cut into one chunk for each rank. Each chunk goes round the ring once to gather its sum, and once
 * more to hand that out, so a rank sends less than twice its vector however many ranks there are.
 */
public final class AllReduce {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final int rank;
    private final int ranks;
    private final AsyncJetty jetty;
    private final RemoteJetty next;

    private AllReduce(Context context, int rank, List<Integer> cnas) throws Exception {
        this.rank = rank;
        ranks = cnas.size();
        jetty = context.createAsyncJetty().publish("ring");
        next = context.importJetty(cnas.get((rank + 1) % ranks), "ring", 0, PATIENCE);
    }

    public static void main(String[] args) throws Exception {
        List<double[]> vectors = new ArrayList<>();
        for (int rank = 0; rank < 4; rank++) {
            double factor = rank + 1;
            vectors.add(IntStream.rangeClosed(1, 6).mapToDouble(i -> i * factor).toArray());
        }
        try (var fabric = TestFabric.start()) {
            sumOn(fabric, vectors);
        }
        for (int rank = 0; rank < vectors.size(); rank++) {
            IO.println("rank " + rank + ": " + Arrays.toString(vectors.get(rank)));
        }
    }

    /** Runs two or more ranks, each with an endpoint and a thread of its own. */
    static void sumOn(TestFabric fabric, List<double[]> vectors) throws Exception {
        List<Context> contexts = Stream.generate(fabric::endpoint).limit(vectors.size()).toList();
        List<Integer> cnas = contexts.stream().map(Context::cna).toList();
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<double[]>> runs = new ArrayList<>();
            for (Context context : contexts) {
                int rank = runs.size();
                runs.add(
                        threads.submit(
                                () -> new AllReduce(context, rank, cnas).sum(vectors.get(rank))));
            }
            for (Future<double[]> run : runs) {
                run.get();
            }
        }
    }

    private double[] sum(double[] vector) throws Exception {
        MemorySegment arrived = MemorySegment.ofArray(new double[vector.length / ranks + 1]);
        for (int step = 0; step < ranks - 1; step++) {
            exchange(chunk(vector, rank - step), arrived);
            MemorySegment sums = chunk(vector, rank - step - 1);
            for (long at = 0; at < sums.byteSize(); at += Double.BYTES) {
                sums.set(JAVA_DOUBLE, at, sums.get(JAVA_DOUBLE, at) + arrived.get(JAVA_DOUBLE, at));
            }
        }
        // Chunk rank + 1 is complete here now.
        for (int step = 0; step < ranks - 1; step++) {
            exchange(chunk(vector, rank + 1 - step), chunk(vector, rank - step));
        }
        return vector;
    }

    /** A send ends only once it is received, so ranks that all sent first would wait for ever. */
    private void exchange(MemorySegment out, MemorySegment in) throws Exception {
        var sent = jetty.sendAsync(out, next);
        if (jetty.receive(in, PATIENCE).isEmpty()) {
            throw new TimeoutException("rank " + rank + " has not heard from the one before it");
        }
        sent.get();
    }

    private MemorySegment chunk(double[] vector, int index) {
        long place = Math.floorMod(index, ranks);
        long from = place * vector.length / ranks;
        long to = (place + 1) * vector.length / ranks;
        return MemorySegment.ofArray(vector)
                .asSlice(from * Double.BYTES, (to - from) * Double.BYTES);
    }
}
