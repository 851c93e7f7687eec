package io.ubswitch.lab.live;

import io.ubswitch.config.HostPort;
import io.ubswitch.lab.inprocess.Medium;
import io.ubswitch.lab.plan.Cable;
import io.ubswitch.lab.plan.Port;
import io.ubswitch.lab.sim.Simulation;
import io.ubswitch.ports.Carrier;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A UDP socket at each end of each cable, and the machine's clock. One thread serves them all. */
final class SocketMedium implements Medium, AutoCloseable {
    /**
     * Timers that are no later than this run as of their own time, so a paced link keeps its rate
     * although the thread wakes late.
     */
    private static final long CATCH_UP_NS = 2 * Simulation.MS;

    /** Progress is shown this often, at least. */
    private static final long LONGEST_SLEEP_NS = 100 * Simulation.MS;

    private record End(Port port, Carrier carrier) {}

    private final Poller poller = new Poller();
    private final ReceiveBatch batch = new ReceiveBatch();
    private final List<End> byToken = new ArrayList<>();
    private final Map<Port, Carrier> byPort = new HashMap<>();
    private long originNs;
    private boolean hasRested;

    SocketMedium() throws IOException {}

    void lay(List<Cable> cables) throws IOException {
        var loopback = new Loopback();
        for (Cable cable : cables) {
            HostPort one = loopback.next();
            HostPort other = loopback.next();
            add(cable.one(), Loopback.open(one, other));
            add(cable.other(), Loopback.open(other, one));
        }
    }

    long kernelDrops() {
        return byPort.values().stream().mapToLong(Carrier::kernelDrops).sum();
    }

    @Override
    public boolean isReal() {
        return true;
    }

    @Override
    public boolean hasRested() {
        boolean answer = hasRested;
        hasRested = false;
        return answer;
    }

    @Override
    public long topRate() {
        return LiveLimits.TOP_RATE;
    }

    @Override
    public Optional<Carrier> carrierAt(Port port) {
        return Optional.ofNullable(byPort.get(port));
    }

    @Override
    public void runUntil(
            Simulation simulation, Inlet inlet, BooleanSupplier isOver, long mostTicks) {
        if (simulation.nowNs() == 0) {
            originNs = System.nanoTime();
        }
        long endNs = simulation.nowNs() + mostTicks;
        while (!isOver.getAsBoolean() && simulation.nowNs() < endNs) {
            long sleepNs = Math.min(simulation.nextAlarmNs(), endNs) - nowNs();
            int readyCount = poller.poll(Math.min(sleepNs, LONGEST_SLEEP_NS));
            hasRested |= readyCount == 0;
            catchUp(simulation);
            for (int ready = 0; ready < readyCount; ready++) {
                End end = byToken.get(poller.token(ready));
                inlet.take(end.port(), link -> end.carrier().receive(batch, link));
                catchUp(simulation);
            }
        }
    }

    @Override
    public void close() {
        byPort.values().forEach(Carrier::close);
        poller.close();
    }

    private void add(Port port, Carrier carrier) throws IOException {
        byPort.put(port, carrier);
        carrier.watchWith(poller, byToken.size());
        byToken.add(new End(port, carrier));
    }

    private void catchUp(Simulation simulation) {
        long nowNs = nowNs();
        simulation.skipTo(nowNs - CATCH_UP_NS);
        simulation.run(nowNs - simulation.nowNs());
    }

    private long nowNs() {
        return System.nanoTime() - originNs;
    }
}
