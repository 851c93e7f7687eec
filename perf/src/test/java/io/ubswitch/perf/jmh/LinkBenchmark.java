package io.ubswitch.perf.jmh;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The two directions of a udp link, for each frame. The other end works between the timed calls.
 */
@OperationsPerInvocation(Batch.FRAMES)
public class LinkBenchmark extends Timed {
    @State(Scope.Thread)
    public abstract static class Cable {
        @Param({"64", "1400", "4200"})
        public int bytes;

        final LinkEnd sender = new LinkEnd();
        final LinkEnd receiver = new LinkEnd();
        Batch batch;
        long nowNs;

        @Setup
        public void connect() {
            batch = new Batch(bytes, _ -> 0x000202);
            for (int round = 0; round < 100; round++) {
                receive();
                takeAcknowledgements();
            }
        }

        @TearDown
        public void check() {
            receive();
            require(receiver.received == sender.sent, "every frame arrived");
        }

        void send() {
            sender.send(batch, nowNs);
        }

        void receive() {
            receiver.receive(sender.out, nowNs);
        }

        void takeAcknowledgements() {
            nowNs += 10_000;
            sender.receive(receiver.out, nowNs);
        }
    }

    public static class Emptied extends Cable {
        @Setup(Level.Invocation)
        public void empty() {
            receive();
        }
    }

    public static class Filled extends Cable {
        @Setup(Level.Invocation)
        public void fill() {
            takeAcknowledgements();
            send();
        }
    }

    /** Sequence checks, reassembly, credit returns and acknowledgements. */
    @Benchmark
    public void input(Filled cable) {
        cable.receive();
    }

    /** Acknowledgements, credits, the copy for retry, and segments. */
    @Benchmark
    public void output(Emptied cable) {
        cable.takeAcknowledgements();
        cable.send();
    }
}
