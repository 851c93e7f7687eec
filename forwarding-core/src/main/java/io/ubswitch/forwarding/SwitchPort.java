package io.ubswitch.forwarding;

import io.ubswitch.forwarding.fault.FaultKind;
import io.ubswitch.forwarding.fault.FaultSettings;
import io.ubswitch.forwarding.fault.FaultySink;
import io.ubswitch.forwarding.fault.Injector;
import io.ubswitch.forwarding.meter.DropReason;
import io.ubswitch.forwarding.meter.LaneMeter;
import io.ubswitch.forwarding.route.PortView;
import io.ubswitch.link.ClosedLink;
import io.ubswitch.link.Counters;
import io.ubswitch.link.DownCause;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.link.LinkListener;
import io.ubswitch.link.Misfit;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import org.jspecify.annotations.Nullable;

/**
 * One port of a switch. Its shard's thread owns it whole: both directions of the link, and the
 * queues. Any thread may read its state and counters.
 */
public final class SwitchPort {
    /** Where a link is in its life. */
    enum Phase {
        /** The peer is asked to avoid the link; see {@link Arrival}. */
        ARRIVING,
        IN_SERVICE,
        /** Both ends avoid the link; see {@link Departure}. */
        LEAVING,
        /** No route takes the port, even for want of another. */
        SEALED
    }

    private final int index;
    private final Shard shard;
    private final PortStates states;
    private final OrphanedCredit orphanedCredit;
    private final Counters<PortCounter> counters = new Counters<>(PortCounter.class);
    private final PortTap tap;
    private final Counters<FaultKind> faults = new Counters<>(FaultKind.class);
    private final Injector frameFaults;
    private final PortQueues queues;
    private final PortOutput output;
    private Injector datagramFaults;
    private Phase phase = Phase.IN_SERVICE;
    private volatile PortSettings settings;
    private volatile Link link = new ClosedLink();
    private volatile boolean isUp;
    private volatile boolean isQuiet;
    private volatile boolean isPeerDraining;
    private volatile @Nullable DownCause lastDownCause;

    /** Null unless this end drains. */
    private volatile @Nullable DrainProgress drain;

    /** Makes a port with no link yet, and touches nothing of the running switch. */
    SwitchPort(
            int index,
            PortSettings settings,
            Shard shard,
            PortStates states,
            OrphanedCredit orphanedCredit) {
        this.index = index;
        this.settings = settings;
        this.shard = shard;
        this.states = states;
        this.orphanedCredit = orphanedCredit;
        tap = new PortTap(settings.name(), index, shard);
        datagramFaults = new FaultySink(settings.sink(), shard::nowNs, faults).injector();
        queues = new PortQueues(settings, shard.inputQueues(), shard.credits(), counters, tap);
        output = new PortOutput(link, queues, shard.transit(), shard.credits(), counters, tap);
        PortQueues.Taker toOutput =
                (buffer, offset, length, origin) ->
                        output.offer(buffer, offset, length, origin, shard.nowNs());
        frameFaults =
                new Injector(new FrameFaults(toOutput, shard.credits(), counters, tap), faults);
    }

    /** The port's number. It keeps that until it is removed. */
    public int index() {
        return index;
    }

    public String name() {
        return settings.name();
    }

    /** Whether this only holds the number of a port that was removed. */
    public boolean isVacant() {
        return name().isEmpty();
    }

    public boolean isUp() {
        return isUp;
    }

    /** Whether the link is up but its peer has stopped answering, so that routes avoid it. */
    public boolean isQuiet() {
        return isQuiet;
    }

    public DrainState drainState() {
        DrainProgress progress = drain;
        if (progress != null) {
            return progress.state();
        }
        return isPeerDraining ? DrainState.PEER : DrainState.NONE;
    }

    public boolean isTrusted() {
        return settings.policy().isTrusted();
    }

    /** Why the link last went down, or null if it never has. */
    public @Nullable DownCause lastDownCause() {
        return lastDownCause;
    }

    public Link link() {
        return link;
    }

    public Counters<PortCounter> counters() {
        return counters;
    }

    public LaneMeter lanes() {
        return queues.meter();
    }

    public Counters<DropReason> drops() {
        return tap.drops();
    }

    public Counters<FaultKind> injectedFaults() {
        return faults;
    }

    /**
     * Sets the faults for what the port sends from now on. One thread at a time may call this, and
     * it need not be the port's own. A new link starts with no faults on its datagrams.
     */
    public void inject(FaultSettings onFrames, FaultSettings onDatagrams, SegmentAllocator memory) {
        frameFaults.configure(onFrames, memory);
        datagramFaults.configure(onDatagrams, memory);
    }

    PortSettings settings() {
        return settings;
    }

    OrphanedCredit orphanedCredit() {
        return orphanedCredit;
    }

    /** As in {@link PortView}. */
    int health() {
        return states.health(index);
    }

    /** Makes a link on any thread, and returns the step that gives it to the port. */
    Runnable prepareLink(PortSettings next) {
        var sink = new FaultySink(next.sink(), shard::nowNs, faults);
        Link made = next.linkFactory().apply(sink, new Input());
        return () -> {
            datagramFaults = sink.injector();
            attach(made);
        };
    }

    /** Ends the link. What waits for it is routed again in the shard's next cycle. */
    void closeLink() {
        link.close();
        orphanedCredit.adopt(link);
        lastDownCause = DownCause.CLOSED;
        attach(new ClosedLink());
        frameFaults.releaseAll();
        shard.onPortFailed(index);
    }

    void configure(PortSettings next, long queueTimeoutNs) {
        settings = next;
        queues.configure(next.queues(), queueTimeoutNs, shard.nowNs());
        output.configure(next);
        enter(phase);
    }

    void enter(Phase next) {
        phase = next;
        boolean drains = settings.isDrained() || next == Phase.LEAVING || next == Phase.SEALED;
        if (drains != (drain != null)) {
            drain = drains ? new DrainProgress(counters) : null;
        }
        link.setDraining(drains || next == Phase.ARRIVING);
        publishState();
        shard.schedule(index);
    }

    void endArrival() {
        if (phase == Phase.ARRIVING) {
            enter(Phase.IN_SERVICE);
        }
    }

    /** A peer with no link protocol cannot be asked to go elsewhere, so it is not waited for. */
    boolean isAbandoned() {
        DrainProgress progress = drain;
        return progress == null || !settings.hasCredits() || progress.isAbandoned();
    }

    boolean isDelivered() {
        DrainProgress progress = drain;
        return progress == null || progress.isDelivered();
    }

    /** Takes back the credit of a frame that came in by this port's number. */
    void release(int lane, int credit) {
        link.release(lane, orphanedCredit.payOff(lane, credit));
    }

    PortTap tap() {
        return tap;
    }

    boolean injectsFaults() {
        return frameFaults.injectsAny() || datagramFaults.injectsAny();
    }

    /** Only a link with credits carries a count of detours. */
    static void forgetDetours(MemorySegment frame, long offset, int lane) {
        Lph.setHopFields(frame, offset, lane, /* keepsCrdVl= */ false);
    }

    PortQueues queues() {
        return queues;
    }

    @Nullable DropReason rehearse(MemorySegment frame) {
        return output.rehearse(frame);
    }

    /** Sends a frame, or has it wait. */
    void offer(MemorySegment frame, long offset, int length, int origin, long nowNs) {
        if (frameFaults.isActive()) {
            counters.add(PortCounter.QUEUED_BYTES, length);
            frameFaults.add(frame, offset, length, origin, nowNs);
        } else {
            output.offer(frame, offset, length, origin, nowNs);
        }
    }

    /** Sends all that may go now, and returns when the port next needs attention. */
    long service(long nowNs) {
        frameFaults.release(nowNs);
        long deadlineNs = output.service(nowNs);
        DrainProgress progress = drain;
        if (progress != null) {
            deadlineNs = Math.min(deadlineNs, progress.update(link, nowNs));
        }
        return Math.min(
                deadlineNs,
                Math.min(frameFaults.nextDeadlineNs(), datagramFaults.nextDeadlineNs()));
    }

    /** The link's counts go on from those of the link before it. */
    private void attach(Link next) {
        for (LinkCounter counter : LinkCounter.values()) {
            next.counters().add(counter, link.counters().get(counter));
        }
        link = next;
        output.attach(next);
        isQuiet = false;
        enter(Phase.IN_SERVICE);
    }

    private void publishState() {
        isUp = link.isUp();
        isPeerDraining = link.isPeerDraining();
        tap.linkIs(isUp, isQuiet, lastDownCause);
        if (!isUp || phase == Phase.SEALED) {
            states.set(index, PortView.DOWN);
        } else if (drain != null || isPeerDraining) {
            states.set(index, PortView.DRAINED);
        } else {
            states.set(index, isQuiet ? PortView.QUIET : PortView.UP);
        }
        shard.onPortChanged();
    }

    /** The first stage: what the link delivers goes into the shard's ring. */
    private final class Input implements LinkListener {
        @Override
        public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
            countReceived(length);
            shard.admit(buffer, offset, length, arrive(buffer, offset, length, credit));
        }

        @Override
        public void onReassembledFrame(MemorySegment buffer, long offset, int length, int credit) {
            countReceived(length);
            shard.admitCopy(
                    buffer,
                    offset,
                    length,
                    arrive(buffer, offset, length, credit),
                    FrameSlot.NOWHERE);
        }

        @Override
        public void onMalformedDatagram(int length) {
            countReceived(length);
            tap.refused(DropReason.MALFORMED, length);
        }

        @Override
        public void onMalformedFrame(MemorySegment buffer, long offset, int length) {
            countReceived(length);
            int origin = tap.received(buffer, offset, length, Origin.of(index, 0, 0));
            tap.dropped(DropReason.MALFORMED, buffer, offset, length, origin);
        }

        @Override
        public void onMisfit(int length, Misfit misfit) {
            countReceived(length);
            tap.refused(DropReason.of(misfit), length);
        }

        @Override
        public void onFramesLost(int frames, long bytes) {
            output.onFramesLost(frames, bytes);
        }

        @Override
        public void onUp() {
            publishState();
        }

        @Override
        public void onQuiet(boolean isSilent) {
            isQuiet = isSilent;
            publishState();
            if (isSilent) {
                shard.onPortFailed(index);
            }
        }

        @Override
        public void onPeerDrain() {
            publishState();
        }

        @Override
        public boolean hasBacklog() {
            return counters.get(PortCounter.QUEUED_BYTES) > 0;
        }

        @Override
        public void onDown(DownCause cause) {
            lastDownCause = cause;
            isQuiet = false;
            publishState();
            shard.onPortFailed(index);
        }

        /** Returns the frame's origin. */
        private int arrive(MemorySegment buffer, long offset, int length, int credit) {
            int origin = Origin.of(index, Lph.vl(buffer, offset), credit);
            lanes().onReceived(Origin.lane(origin), length);
            origin = tap.received(buffer, offset, length, origin);
            if (credit == 0) {
                forgetDetours(buffer, offset, Origin.lane(origin));
            }
            return origin;
        }

        private void countReceived(int length) {
            counters.increment(PortCounter.RX_FRAMES);
            counters.add(PortCounter.RX_BYTES, length);
        }
    }
}
