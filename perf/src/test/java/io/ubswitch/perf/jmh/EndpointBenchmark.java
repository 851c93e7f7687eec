package io.ubswitch.perf.jmh;

import io.ubswitch.endpoint.engine.Engine;
import io.ubswitch.endpoint.engine.EngineSettings;
import io.ubswitch.endpoint.jetty.Completions;
import io.ubswitch.endpoint.jetty.Remote;
import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.network.NetworkSettings;
import io.ubswitch.endpoint.service.ServiceMode;
import io.ubswitch.endpoint.transport.TransportSettings;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The two ends of a reliable write, for each request, from the Jetty down to the link's datagrams.
 * The other end works between the timed calls.
 */
@OperationsPerInvocation(EndpointBenchmark.REQUESTS)
public class EndpointBenchmark extends Timed {
    static final int REQUESTS = 4;

    private static final int TOKEN = 1;
    private static final int TARGET_CNA = 0x000202;
    private static final long TIMEOUT_NS = 10_000_000_000L;

    @State(Scope.Thread)
    public abstract static class Pair {
        @Param({"8", "4096", "65536"})
        public int bytes;

        private final MemoryWire toTarget = new MemoryWire();
        private final MemoryWire toInitiator = new MemoryWire();
        private final Engine initiator = engine(0x000101, toTarget);
        private final Engine target = engine(TARGET_CNA, toInitiator);
        private final Completions completions = new Completions();
        private MemorySegment from;
        private MemorySegment to;
        private Region source;
        private Remote sink;
        private WorkQueues jetty;
        private long nowNs;
        private int outstanding;

        @Setup
        public void connect() {
            from = Arena.ofAuto().allocate(bytes).fill((byte) 7);
            to = Arena.ofAuto().allocate(bytes);
            source = initiator.entity().regions().register(from, Region.READ, TOKEN);
            Region landing = target.entity().regions().register(to, Region.WRITE, TOKEN);
            sink =
                    new Remote(
                            TARGET_CNA,
                            Remote.ANY_LIFE,
                            landing.tokenId(),
                            landing.address(),
                            bytes,
                            TOKEN);
            var service = new Service(ServiceMode.ROI, initiator.settings().usualProfile());
            jetty =
                    initiator.createJetty(
                            new WorkQueues.Settings(
                                    REQUESTS,
                                    0,
                                    TOKEN,
                                    completions,
                                    completions,
                                    service,
                                    NetworkSettings.DEFAULT_NPI,
                                    false));
            // The link comes up, the channel opens, and its window grows to hold a whole batch.
            for (int round = 0; round < 2000; round++) {
                complete();
                if (outstanding == 0 && initiator.isUp()) {
                    post();
                }
                receive();
            }
        }

        @TearDown
        public void check() {
            require(from.mismatch(to) < 0, "the bytes arrived");
        }

        void send() {
            complete();
            require(outstanding == 0, "a batch takes one round trip");
            post();
        }

        void receive() {
            target.advanceTo(nowNs);
            toTarget.deliverTo(target.link(0));
            target.poll(nowNs);
        }

        private void post() {
            for (; outstanding < REQUESTS; outstanding++) {
                initiator.post(jetty.newRequest(TaOpcode.WRITE, 0, source, 0, bytes).to(sink, 0));
            }
            initiator.poll(nowNs);
        }

        private void complete() {
            nowNs += 10_000;
            initiator.advanceTo(nowNs);
            toInitiator.deliverTo(initiator.link(0));
            initiator.poll(nowNs);
            for (Work work = completions.poll(); work != null; work = completions.poll()) {
                require(!work.hasFailed(), "the write succeeded");
                work.recycle();
                outstanding--;
            }
        }

        private static Engine engine(int cna, MemoryWire out) {
            var settings =
                    new EngineSettings(
                            cna, TransportSettings.defaults(4096, TIMEOUT_NS), TIMEOUT_NS);
            return new Engine(settings, List.of(out::link), new Random(cna));
        }
    }

    public static class Answered extends Pair {
        @Setup(Level.Invocation)
        public void answer() {
            receive();
        }
    }

    public static class Posted extends Pair {
        @Setup(Level.Invocation)
        public void offer() {
            send();
        }
    }

    /** Completes the last batch; posts, slices, seals and sends the next. */
    @Benchmark
    public void send(Answered pair) {
        pair.send();
    }

    /** Checks, places and acknowledges. */
    @Benchmark
    public void receive(Posted pair) {
        pair.receive();
    }
}
