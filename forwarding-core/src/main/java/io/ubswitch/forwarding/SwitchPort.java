package io.ubswitch.forwarding;

import io.ubswitch.forwarding.fault.FaultKind;
import io.ubswitch.forwarding.fault.FaultSettings;
import io.ubswitch.forwarding.fault.FaultySink;
import io.ubswitch.forwarding.fault.Injector;
import io.ubswitch.forwarding.route.PortView;
import io.ubswitch.link.Counters;
import io.ubswitch.link.DownCause;
import io.ubswitch.link.Link;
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
    private final int index;
    private final PortSettings settings;
    private final Shard shard;
    private final PortStates states;
    private final Counters<PortCounter> counters = new Counters<>(PortCounter.class);
    private final Counters<DropReason> drops = new Counters<>(DropReason.class);
    private final Counters<FaultKind> faults = new Counters<>(FaultKind.class);
    private final Injector frameFaults;
    private final Injector datagramFaults;
    private final Link link;
    private final PortQueues queues;
    private final PortOutput output;
    private volatile @Nullable DownCause lastDownCause;

    SwitchPort(int index, SwitchSettings switchSettings, Shard shard, PortStates states) {
        this.index = index;
        this.shard = shard;
        this.states = states;
        settings = switchSettings.ports().get(index);
        var sink = new FaultySink(settings.sink(), shard::nowNs, faults);
        datagramFaults = sink.injector();
        link = settings.linkFactory().apply(sink, new Input());
        queues =
                new PortQueues(
                        settings,
                        switchSettings.queueTimeoutNs(),
                        shard.inputQueues(),
                        shard.credits(),
                        counters,
                        drops);
        output = new PortOutput(link, settings, queues, shard.credits(), counters, drops);
        PortQueues.Taker toOutput =
                (buffer, offset, length, origin) ->
                        output.offer(buffer, offset, length, origin, shard.nowNs());
        frameFaults =
                new Injector(new FrameFaults(toOutput, shard.credits(), counters, drops), faults);
        states.set(index, link.isUp() ? PortView.UP : PortView.DOWN);
    }

    public int index() {
        return index;
    }

    public String name() {
        return settings.name();
    }

    public boolean isUp() {
        return states.health(index) != PortView.DOWN;
    }

    /** Whether the link is up but its peer has stopped answering, so that routes avoid it. */
    public boolean isQuiet() {
        return states.health(index) == PortView.QUIET;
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

    public Counters<DropReason> drops() {
        return drops;
    }

    public Counters<FaultKind> injectedFaults() {
        return faults;
    }

    /**
     * Sets the faults for what the port sends from now on. One thread at a time may call this, and
     * it need not be the port's own.
     */
    public void inject(FaultSettings onFrames, FaultSettings onDatagrams, SegmentAllocator memory) {
        frameFaults.configure(onFrames, memory);
        datagramFaults.configure(onDatagrams, memory);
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
        return Math.min(
                deadlineNs,
                Math.min(frameFaults.nextDeadlineNs(), datagramFaults.nextDeadlineNs()));
    }

    /** The first stage: what the link delivers goes into the shard's ring. */
    private final class Input implements LinkListener {
        @Override
        public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
            countReceived(length);
            shard.admit(buffer, offset, length, arrive(buffer, offset, credit));
        }

        @Override
        public void onReassembledFrame(MemorySegment buffer, long offset, int length, int credit) {
            countReceived(length);
            shard.admitCopy(
                    buffer, offset, length, arrive(buffer, offset, credit), FrameSlot.NOWHERE);
        }

        @Override
        public void onMalformedDatagram(int length) {
            countReceived(length);
            drops.increment(DropReason.MALFORMED);
        }

        @Override
        public void onMisfit(int length, Misfit misfit) {
            countReceived(length);
            drops.increment(DropReason.of(misfit));
        }

        @Override
        public void onFramesLost(int frames, long bytes) {
            output.onFramesLost(frames, bytes);
        }

        @Override
        public void onUp() {
            states.set(index, PortView.UP);
        }

        @Override
        public void onQuiet(boolean isQuiet) {
            states.set(index, isQuiet ? PortView.QUIET : PortView.UP);
            if (isQuiet) {
                shard.onPortFailed(index);
            }
        }

        @Override
        public void onDown(DownCause cause) {
            lastDownCause = cause;
            states.set(index, PortView.DOWN);
            shard.onPortFailed(index);
        }

        /** Returns the frame's origin. Only a link with credits carries a count of detours. */
        private int arrive(MemorySegment buffer, long offset, int credit) {
            int lane = Lph.vl(buffer, offset);
            if (credit == 0) {
                Lph.setHopFields(buffer, offset, lane, 0);
            }
            return Origin.of(index, lane, credit);
        }

        private void countReceived(int length) {
            counters.increment(PortCounter.RX_FRAMES);
            counters.add(PortCounter.RX_BYTES, length);
        }
    }
}
