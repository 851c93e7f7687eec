package io.ubswitch.daemon.pipeline;

import io.ubswitch.daemon.status.PipelineStatus;
import io.ubswitch.forwarding.Shard;
import io.ubswitch.forwarding.SwitchPort;
import io.ubswitch.forwarding.meter.CycleMeter;
import io.ubswitch.ports.Idler;
import io.ubswitch.ports.Poller;
import io.ubswitch.ports.ReceiveBatch;
import io.ubswitch.ports.StrangerTrap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cycle of a thread that has ports: wait, receive, forward, run timers. */
final class DutyCycle implements Cycle {
    private record Source(OpenPort open, SwitchPort port) {}

    private final Shard shard;
    private final Poller poller;
    private final ReceiveBatch batch = new ReceiveBatch();
    private final RecentSockets recent = new RecentSockets();
    private final CycleMeter load = new CycleMeter();
    private final long startNs = System.nanoTime();

    /** By port number. A carrier's token is twice that number, and its trap's is one more. */
    private @Nullable Source[] sources = {};

    private Idler idler = new Idler();
    private long timeoutNs;
    private long endNs;

    DutyCycle(Shard shard, Poller poller) {
        this.shard = shard;
        this.poller = poller;
    }

    @Override
    public void rewire(List<PortEntry> entries, boolean neverSleeps) {
        List<SwitchPort> own = shard.ports();
        @Nullable Source[] next = new Source[own.isEmpty() ? 0 : own.getLast().index() + 1];
        for (PortEntry entry : entries) {
            OpenPort open = entry.open();
            if (open != null && shard.owns(entry.port())) {
                next[entry.port().index()] = new Source(open, entry.port());
            }
        }
        for (int number = 0; number < next.length; number++) {
            replace(number, number < sources.length ? sources[number] : null, next[number]);
        }
        sources = next;
        recent.clear();
        idler = new Idler(neverSleeps, poller.hasPolledSources());
    }

    @Override
    public void runOnce() {
        int recentCount = timeoutNs > 0 || poller.hasPolledSources() ? 0 : recent.toTry(endNs);
        int readyCount = recentCount > 0 ? recentCount : poller.poll(timeoutNs);
        long nowNs = System.nanoTime() - startNs;
        shard.advanceTo(nowNs);
        int workCount = 0;
        for (int ready = 0; ready < readyCount && shard.canReceive(); ready++) {
            workCount +=
                    receive(recentCount > 0 ? recent.token(ready) : poller.token(ready), nowNs);
        }
        workCount += shard.doWork();
        endNs = System.nanoTime() - startNs;
        boolean hasSent = shard.transit().endCycle(endNs - nowNs);
        load.onCycle(nowNs, endNs, hasSent || workCount > 0, timeoutNs > 0);
        timeoutNs = idler.timeoutNs(workCount, nowNs, shard.nextDeadlineNs());
    }

    @Override
    public PipelineStatus status() {
        return PipelineStatus.of(load, shard.transit(), System.nanoTime() - startNs);
    }

    @Override
    public void wake() {
        poller.wake();
    }

    /** Tells the peers, so that they need not wait for a timeout. */
    @Override
    public void finish() {
        shard.ports().forEach(port -> port.link().close());
    }

    private void replace(int number, @Nullable Source before, @Nullable Source after) {
        if (before != null && !before.equals(after)) {
            poller.removePolled(2 * number);
        }
        if (after == null || after.equals(before)) {
            return;
        }
        try {
            after.open().carrier().watchWith(poller, 2 * number);
            StrangerTrap trap = after.open().trap();
            if (trap != null) {
                trap.watchWith(poller, 2 * number + 1);
            }
        } catch (IOException kernelIsOutOfMemory) {
            throw new UncheckedIOException(kernelIsOutOfMemory);
        }
    }

    /** A descriptor that a port has let go of is still reported until it is closed. */
    private int receive(int token, long nowNs) {
        Source source = sources[token >> 1];
        if (source == null) {
            return 0;
        }
        if ((token & 1) != 0) {
            StrangerTrap trap = source.open().trap();
            return trap == null ? 0 : trap.drain();
        }
        int count = source.open().carrier().receive(batch, source.port().link());
        if (count > 0) {
            shard.forwardFrom(source.port());
            recent.onInput(token, nowNs);
        }
        return count;
    }
}
