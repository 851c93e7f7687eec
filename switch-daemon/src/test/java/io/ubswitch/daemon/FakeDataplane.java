package io.ubswitch.daemon;

import io.ubswitch.config.Destination;
import io.ubswitch.config.FaultConfig;
import io.ubswitch.config.PortType;
import io.ubswitch.config.Route;
import io.ubswitch.config.RouteEdits;
import io.ubswitch.config.SwitchConfig;
import io.ubswitch.daemon.dataplane.Dataplane;
import io.ubswitch.daemon.dataplane.MessageQueues;
import io.ubswitch.daemon.dataplane.ReplyLog;
import io.ubswitch.daemon.status.LaneStatus;
import io.ubswitch.daemon.status.LinkStatus;
import io.ubswitch.daemon.status.PipelineStatus;
import io.ubswitch.daemon.status.PortStatus;
import io.ubswitch.forwarding.DrainState;
import io.ubswitch.forwarding.Tracer;
import io.ubswitch.forwarding.observe.Observatory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Remembers its routes, and has one port whose counters all differ. */
public final class FakeDataplane implements Dataplane {
    public static final PortStatus PORT =
            new PortStatus(
                    "a\"\\b",
                    PortType.UDP,
                    true,
                    2,
                    3,
                    4,
                    5,
                    6,
                    15,
                    16,
                    Map.of("no_route", 7L),
                    8,
                    Map.of("stranger", 9L),
                    10,
                    11,
                    12,
                    13,
                    Map.of("loss", 17L),
                    Optional.of(new LinkStatus("switch", "ab", 18, 19, true)),
                    List.of(
                            new LaneStatus(
                                    3,
                                    20,
                                    21,
                                    22,
                                    23,
                                    24,
                                    Map.of("queue_full", 25L),
                                    26_000_000,
                                    27,
                                    OptionalLong.of(28)),
                            new LaneStatus(
                                    4, 0, 0, 0, 0, 0, Map.of(), 0, 0, OptionalLong.empty())));

    public static final PipelineStatus PIPELINE =
            new PipelineStatus(
                    1,
                    1_500_000_000,
                    29,
                    30_000_000,
                    LongStream.rangeClosed(1, 18).boxed().toList(),
                    250_000);

    public final Map<Destination, List<Route>> routes = new ConcurrentHashMap<>();
    public final Map<Integer, FaultConfig> faults = new ConcurrentHashMap<>();

    /** Stands for the wait while a change's ports drain. */
    public volatile Runnable drain = () -> {};

    private volatile boolean closed;

    @Override
    public Change prepare(SwitchConfig wanted, Map<Destination, List<Route>> routeChanges) {
        return new Change() {
            @Override
            public List<String> apply() {
                RouteEdits.apply(routeChanges, routes);
                drain.run();
                for (int port = 0; port < wanted.ports().size(); port++) {
                    faults.put(port, wanted.ports().get(port).faults());
                }
                return List.of();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public boolean answersWithin(Duration limit) {
        return !closed;
    }

    @Override
    public List<PortStatus> ports() {
        return List.of(PORT);
    }

    @Override
    public OptionalInt portNumber(String name) {
        return OptionalInt.of(0);
    }

    @Override
    public DrainState drainState(String name) {
        return DrainState.NONE;
    }

    @Override
    public <T> T withAgent(AgentTask<T> task) {
        throw new UnsupportedOperationException("this dataplane has no agent");
    }

    @Override
    public <T> T withTracer(Function<Tracer, T> task) {
        throw new UnsupportedOperationException("this dataplane has no switch");
    }

    @Override
    public Observatory observatory() {
        return new Observatory(1);
    }

    @Override
    public OptionalInt cna() {
        return OptionalInt.empty();
    }

    @Override
    public List<Route> managedRoutes() {
        return List.of();
    }

    @Override
    public MessageQueues messageQueues() {
        return new MessageQueues(() -> {});
    }

    @Override
    public ReplyLog replies() {
        return new ReplyLog();
    }

    @Override
    public List<PipelineStatus> pipelines() {
        return List.of(PIPELINE, PIPELINE);
    }

    @Override
    public long forwardingAllocatedBytes() {
        return 14;
    }

    @Override
    public boolean isForwarding() {
        return !closed;
    }

    @Override
    public void close() {
        closed = true;
    }
}
