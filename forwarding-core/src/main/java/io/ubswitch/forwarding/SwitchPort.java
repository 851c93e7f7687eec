package io.ubswitch.forwarding;

import io.ubswitch.link.Counters;
import io.ubswitch.link.DownCause;
import io.ubswitch.link.Link;
import io.ubswitch.link.LinkListener;
import io.ubswitch.wire.link.Lph;
import java.lang.foreign.MemorySegment;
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
    private final Link link;
    private final PortOutput output;
    private volatile @Nullable DownCause lastDownCause;

    SwitchPort(int index, SwitchSettings switchSettings, Shard shard, PortStates states) {
        this.index = index;
        this.shard = shard;
        this.states = states;
        settings = switchSettings.ports().get(index);
        link = settings.linkFactory().apply(new Input());
        output =
                new PortOutput(
                        link,
                        settings,
                        switchSettings.queueTimeoutNs(),
                        shard.pages(),
                        shard.credits(),
                        counters,
                        drops);
        states.set(index, link.isUp());
    }

    public int index() {
        return index;
    }

    public String name() {
        return settings.name();
    }

    public boolean isUp() {
        return states.isUp(index);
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

    NpiFilter npi() {
        return settings.npi();
    }

    PortOutput output() {
        return output;
    }

    /** The first stage: what the link delivers goes into the shard's ring. */
    private final class Input implements LinkListener {
        @Override
        public void onFrame(MemorySegment buffer, long offset, int length, int credit) {
            countReceived(length);
            shard.admit(buffer, offset, length, Origin.of(index, Lph.vl(buffer, offset), credit));
        }

        @Override
        public void onReassembledFrame(MemorySegment buffer, long offset, int length, int credit) {
            countReceived(length);
            shard.admitCopy(
                    buffer, offset, length, Origin.of(index, Lph.vl(buffer, offset), credit));
        }

        @Override
        public void onMalformedDatagram(int length) {
            countReceived(length);
            drops.increment(DropReason.MALFORMED);
        }

        @Override
        public void onFramesLost(int frames, long bytes) {
            output.onFramesLost(frames, bytes);
        }

        @Override
        public void onUp() {
            states.set(index, true);
        }

        @Override
        public void onDown(DownCause cause) {
            lastDownCause = cause;
            states.set(index, false);
            output.onLinkDown();
        }

        private void countReceived(int length) {
            counters.increment(PortCounter.RX_FRAMES);
            counters.add(PortCounter.RX_BYTES, length);
        }
    }
}
