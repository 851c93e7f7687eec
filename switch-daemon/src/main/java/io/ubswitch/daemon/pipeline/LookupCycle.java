package io.ubswitch.daemon.pipeline;

import io.ubswitch.daemon.status.PipelineStatus;
import io.ubswitch.forwarding.LookupStage;
import io.ubswitch.forwarding.meter.CycleMeter;
import io.ubswitch.forwarding.meter.TransitMeter;
import io.ubswitch.link.Link;
import io.ubswitch.ports.Idler;
import io.ubswitch.ports.Poller;
import java.util.List;

/** The cycle of a lookup thread, which has no sockets and sleeps until its shard wakes it. */
final class LookupCycle implements Cycle {
    private final LookupStage stage;
    private final Poller poller;
    private final CycleMeter load = new CycleMeter();
    private final long startNs = System.nanoTime();
    private Idler idler = new Idler();
    private long timeoutNs;

    LookupCycle(LookupStage stage, Poller poller) {
        this.stage = stage;
        this.poller = poller;
    }

    @Override
    public void rewire(List<PortEntry> entries, boolean neverSleeps) {
        idler = new Idler(neverSleeps);
    }

    @Override
    public void runOnce() {
        if (timeoutNs > 0) {
            poller.poll(timeoutNs);
        }
        long nowNs = System.nanoTime() - startNs;
        int frames = stage.doWork();
        load.onCycle(nowNs, System.nanoTime() - startNs, frames > 0, timeoutNs > 0);
        timeoutNs = idler.timeoutNs(frames, nowNs, Link.NO_DEADLINE);
    }

    /** No frame leaves the switch by this thread. */
    @Override
    public PipelineStatus status() {
        return PipelineStatus.of(load, new TransitMeter(), System.nanoTime() - startNs);
    }

    @Override
    public void wake() {
        poller.wake();
    }
}
