package io.ubswitch.forwarding;

import io.ubswitch.forwarding.route.Lookahead;
import io.ubswitch.forwarding.route.Paths;
import io.ubswitch.forwarding.route.PortView;
import io.ubswitch.forwarding.route.Prefix;
import io.ubswitch.forwarding.route.RouteTable;
import io.ubswitch.perf.jmh.Batch;
import io.ubswitch.perf.jmh.Switches;
import io.ubswitch.perf.jmh.Timed;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Lookup and egress, for each frame. It is in their package because they are not public. */
@OperationsPerInvocation(Batch.FRAMES)
public class StageBenchmark extends Timed {
    private static final int PORTS = 8;

    /** Random CNAs. The batches cover enough of a large table to miss the nearer caches. */
    @State(Scope.Thread)
    public static class Table {
        private static final int BATCHES = 1024;

        @Param({"16", "1000000"})
        public int routes;

        @Param({"1", "4"})
        public int paths;

        final Lookahead lookahead = new Lookahead(Batch.FRAMES);
        final Batch[] batches = new Batch[BATCHES];
        Router router;
        int turn;

        @Setup
        public void build() {
            var random = new Random(1);
            int[] cnas = random.ints(1, 1 << 24).distinct().limit(routes).toArray();
            var via =
                    new Paths(
                            IntStream.rangeClosed(1, paths)
                                    .mapToObj(port -> new Paths.Path(port, 1, 1))
                                    .toList());
            RouteTable table = RouteTable.EMPTY;
            for (int cna : cnas) {
                table = table.with(Prefix.cna(cna, 24), via);
            }
            Switch core = Switches.raw(PORTS, 1, false);
            var shared = new SharedState(core.settings(), _ -> {});
            shared.refit(core.settings(), core.ports().toArray(SwitchPort[]::new));
            IntStream.range(0, PORTS).forEach(port -> shared.states.set(port, PortView.UP));
            shared.routes = table.indexedAfter(RouteTable.EMPTY);
            router = new Router(core.settings(), shared);
            Arrays.setAll(batches, _ -> new Batch(64, _ -> cnas[random.nextInt(routes)]));
        }
    }

    @State(Scope.Thread)
    public static class Port {
        @Param({"64", "1400", "4200"})
        public int bytes;

        Batch batch;
        SwitchPort port;
        long offered;

        @Setup
        public void build() {
            batch = new Batch(bytes, _ -> Switches.FIRST_CNA);
            port = Switches.raw(PORTS, 1, false).port(0);
        }

        @TearDown
        public void check() {
            require(port.counters().get(PortCounter.TX_FRAMES) == offered, "every frame was sent");
        }

        void serve() {
            offered += Batch.FRAMES;
            port.service(0);
        }
    }

    @Benchmark
    public void lookup(Table table) {
        Batch batch = table.batches[table.turn++ & (Table.BATCHES - 1)];
        for (int index = 0; index < Batch.FRAMES; index++) {
            table.lookahead.add(batch.memory, batch.offset(index), batch.length);
        }
        table.router.beginBatch();
        table.lookahead.run(table.router.routes());
        for (int index = 0; index < Batch.FRAMES; index++) {
            int verdict = table.router.route(batch.memory, batch.offset(index), batch.length, 0);
            require(Verdict.isPort(verdict), "the frame has a route");
        }
    }

    /** The way is clear, so nothing is copied. */
    @Benchmark
    public void egressAtOnce(Port out) {
        for (int index = 0; index < Batch.FRAMES; index++) {
            out.port.offer(
                    out.batch.memory, out.batch.offset(index), out.bytes, Origin.of(1, 0, 0), 0);
        }
        out.serve();
    }

    /** Frames of four inputs are copied into a lane's queue, and scheduled out of it. */
    @Benchmark
    public void egressQueued(Port out) {
        for (int index = 0; index < Batch.FRAMES; index++) {
            int origin = Origin.of(1 + index % 4, 0, 0);
            out.port
                    .queues()
                    .add(
                            0,
                            out.batch.memory,
                            out.batch.offset(index),
                            out.bytes,
                            origin,
                            0,
                            true,
                            false);
        }
        out.serve();
    }
}
