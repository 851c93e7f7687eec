package io.ubswitch.perf.soak.load;

import io.ubswitch.endpoint.Context;
import io.ubswitch.endpoint.FabricException;
import io.ubswitch.endpoint.rpc.RpcException;
import io.ubswitch.perf.soak.layers.Layer;
import io.ubswitch.perf.soak.layers.Visit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * A worker's part in the {@link Layer}s: it either serves them or visits them. Their calls block,
 * so each has a thread for the round, which leaves its results for the worker's.
 */
final class Layers {
    private static final int LONGEST_PAUSE_MS = 4000;

    private final Context context;
    private final Order.Attach self;
    private final Ledger ledger;
    private final SplittableRandom seeds;
    private final List<IntSupplier> servers = new ArrayList<>();
    private final Queue<Runnable> results = new ConcurrentLinkedQueue<>();
    private final Set<String> untried = new TreeSet<>();
    private final Set<String> running = new TreeSet<>();
    private CountDownLatch halt = new CountDownLatch(0);
    private long serversReceives;

    Layers(Context context, Order.Attach self, Ledger ledger)
            throws IOException, InterruptedException {
        this.context = context;
        this.self = self;
        this.ledger = ledger;
        seeds = new SplittableRandom(self.seed() * 37 + (self.life() << 4 | self.host()));
        if (self.host() == Layer.SERVER) {
            for (Layer layer : Layer.all()) {
                servers.add(layer.serve(context, self.token(), self.hosts()));
            }
        }
    }

    /** Begins a round's visits. */
    void load(Order.Peer server) {
        var end = new CountDownLatch(1);
        halt = end;
        for (Layer layer : Layer.all()) {
            Visit.Score score =
                    (operations, bytes) ->
                            results.add(() -> ledger.succeeded(layer.label(), operations, bytes));
            var visit =
                    new Visit(
                            context,
                            self.host(),
                            server.cna(),
                            self.token(),
                            server.isRtpOnly(),
                            seeds.split(),
                            score);
            untried.add(layer.label());
            running.add(layer.label());
            Thread.ofPlatform()
                    .name("soak-" + layer.label())
                    .daemon()
                    .start(() -> run(layer, visit, end));
        }
    }

    void halt() {
        halt.countDown();
    }

    /** Enters the results so far in the ledger. */
    void collect() {
        for (Runnable result = results.poll(); result != null; result = results.poll()) {
            result.run();
        }
    }

    /** The layers that have not succeeded in this round. */
    Stream<String> untried() {
        return untried.stream();
    }

    /** Empty once all visits have ended and are collected. */
    String unfinished() {
        return String.join(" and ", running);
    }

    /** The calls, connections and members that its servers hold. */
    int held() {
        return servers.stream().mapToInt(IntSupplier::getAsInt).sum();
    }

    /** A visitor must be left with no receives, and the servers with all that they ever had. */
    long missingReceives(long posted) {
        if (!servers.isEmpty()) {
            serversReceives = Math.max(serversReceives, posted);
        }
        return serversReceives - posted;
    }

    /** What failed may still take effect, so a failure ends the layer's round. */
    private void run(Layer layer, Visit visit, CountDownLatch end) {
        String label = layer.label();
        try {
            do {
                layer.visit(visit);
                results.add(() -> untried.remove(label));
            } while (!end.await(visit.random().nextInt(LONGEST_PAUSE_MS), TimeUnit.MILLISECONDS));
        } catch (IOException failure) {
            String cause = label + News.Failure.AFTER_LAYER + causeOf(failure);
            results.add(
                    () -> ledger.failed(layer.isRtp(visit), cause, "a visit (" + failure + ")"));
        } catch (Visit.Wrong wrong) {
            results.add(
                    () -> ledger.report(Check.DATA.violated("%s: %s", label, wrong.getMessage())));
        } catch (InterruptedException | RuntimeException bug) {
            results.add(() -> ledger.report(Check.FAILURES.violated("%s threw %s", label, bug)));
            throw new IllegalStateException(bug); // For the stack trace in the log.
        } finally {
            results.add(() -> running.remove(label));
        }
    }

    private static String causeOf(IOException failure) {
        return switch (failure) {
            case FabricException fabric -> fabric.syndrome().name();
            case RpcException rpc -> rpc.status().name();
            default -> failure.getClass().getSimpleName();
        };
    }
}
