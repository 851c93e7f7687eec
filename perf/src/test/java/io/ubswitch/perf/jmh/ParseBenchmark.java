package io.ubswitch.perf.jmh;

import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.network.Icrc;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** What an endpoint does to a frame before it acts on it. */
@State(Scope.Thread)
@OperationsPerInvocation(Batch.FRAMES)
public class ParseBenchmark extends Timed {
    @Param({"64", "1400", "4200"})
    public int bytes;

    private final FrameParser parser = new FrameParser();
    private final Icrc icrc = new Icrc();
    private Batch batch;

    @Setup
    public void build() {
        batch = new Batch(bytes, _ -> 0x000202);
    }

    @Benchmark
    public void parse() {
        for (int index = 0; index < Batch.FRAMES; index++) {
            require(
                    parser.parse(batch.memory, batch.offset(index), bytes) == ParseResult.OK,
                    "the frame parses");
        }
    }

    @Benchmark
    public void icrc() {
        for (int index = 0; index < Batch.FRAMES; index++) {
            require(icrc.isValid(batch.memory, batch.offset(index), bytes), "the ICRC is right");
        }
    }
}
