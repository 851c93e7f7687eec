package io.ubswitch.perf.jmh;

import io.ubswitch.forwarding.LookupStage;
import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchPort;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.ThreadParams;

/**
 * The layouts of threads, on raw ports in memory. Read the {@code frames} rows, in millions a
 * second over all threads: a call forwards nothing while another thread lags.
 */
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(value = 1, jvmArgsAppend = "@bin/lib/threads.args")
public class ThreadsBenchmark extends Timed {
    /** Shard n receives on port n. Ports 2 and 3 send. */
    @State(Scope.Benchmark)
    public abstract static class Layout {
        @Param({"64", "1400"})
        public int bytes;

        Switch core;
        List<Shard> shards;
        List<LookupStage> lookups;
        List<Batch> batches;

        void start(int shardCount, boolean hasLookupThreads, int... egressByShard) {
            core = Switches.raw(4, shardCount, hasLookupThreads);
            shards = core.shards();
            lookups = core.lookupStages();
            batches =
                    IntStream.of(egressByShard)
                            .mapToObj(port -> new Batch(bytes, _ -> Switches.FIRST_CNA + port))
                            .toList();
        }

        @TearDown
        public void check() {
            Switches.requireAllForwarded(core);
        }

        void cycle(Worker worker) {
            if (worker.index >= shards.size()) {
                lookups.getFirst().doWork();
                return;
            }
            Shard shard = shards.get(worker.index);
            shard.advanceTo(worker.nowNs += 10_000);
            if (shard.canReceive()) {
                SwitchPort in = core.port(worker.index);
                batches.get(worker.index).deliverTo(in.link());
                shard.forwardFrom(in);
                worker.frames += Batch.FRAMES;
            }
            shard.doWork();
        }
    }

    @State(Scope.Thread)
    @AuxCounters
    public static class Worker {
        public long frames;
        int index;
        long nowNs;

        @Setup
        public void takePlace(ThreadParams thread) {
            index = thread.getThreadIndex();
        }
    }

    public static class One extends Layout {
        @Setup
        public void build() {
            start(1, false, 2);
        }
    }

    public static class Apart extends Layout {
        @Setup
        public void build() {
            start(2, false, 2, 3);
        }
    }

    public static class Crossing extends Layout {
        @Setup
        public void build() {
            start(2, false, 3, 2);
        }
    }

    public static class Staged extends Layout {
        @Setup
        public void build() {
            start(1, true, 2);
        }
    }

    @Benchmark
    public void oneShard(One layout, Worker worker) {
        layout.cycle(worker);
    }

    @Benchmark
    @Threads(2)
    public void twoShards(Apart layout, Worker worker) {
        layout.cycle(worker);
    }

    @Benchmark
    @Threads(2)
    public void twoShardsCrossing(Crossing layout, Worker worker) {
        layout.cycle(worker);
    }

    @Benchmark
    @Threads(2)
    public void twoStages(Staged layout, Worker worker) {
        layout.cycle(worker);
    }
}
