package io.ubswitch.perf.jmh;

import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.Switch;
import io.ubswitch.forwarding.SwitchPort;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A frame's whole way through a switch of one shard, without the system calls. */
@OperationsPerInvocation(Batch.FRAMES)
public class SwitchBenchmark extends Timed {
    @State(Scope.Thread)
    public abstract static class TwoPorts {
        @Param({"64", "1400", "4200"})
        public int bytes;

        Batch batch;
        Switch core;
        Shard shard;
        long nowNs;

        void start(Switch made) {
            batch = new Batch(bytes, _ -> Switches.FIRST_CNA + 1);
            core = made;
            shard = core.shards().getFirst();
        }

        void beginCycle() {
            nowNs += 10_000;
            shard.advanceTo(nowNs);
        }

        @TearDown
        public void check() {
            Switches.requireAllForwarded(core);
        }
    }

    public static class Raw extends TwoPorts {
        @Setup
        public void connect() {
            start(Switches.raw(2, 1, false));
        }
    }

    /** The hosts work between the timed calls. */
    public static class Udp extends TwoPorts {
        private final LinkEnd[] hosts = {new LinkEnd(), new LinkEnd()};
        private final MemoryWire[] toHosts = {new MemoryWire(), new MemoryWire()};

        @Setup
        public void connect() {
            start(Switches.udp(toHosts));
            for (int round = 0; round < 100; round++) {
                receiveAtHosts();
                cycle();
            }
        }

        @Setup(Level.Invocation)
        public void offer() {
            receiveAtHosts();
            hosts[0].send(batch, nowNs);
        }

        void cycle() {
            beginCycle();
            for (int port = hosts.length - 1; port >= 0; port--) {
                hosts[port].out.deliverTo(core.port(port).link());
                shard.forwardFrom(core.port(port));
            }
            shard.doWork();
        }

        private void receiveAtHosts() {
            for (int port = 0; port < hosts.length; port++) {
                hosts[port].receive(toHosts[port], nowNs);
            }
        }
    }

    @Benchmark
    public void raw(Raw ports) {
        SwitchPort in = ports.core.port(0);
        ports.beginCycle();
        ports.batch.deliverTo(in.link());
        ports.shard.forwardFrom(in);
        ports.shard.doWork();
    }

    @Benchmark
    public void udp(Udp ports) {
        ports.cycle();
    }
}
