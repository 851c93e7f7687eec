package io.ubswitch.link;

import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Cci;
import io.ubswitch.wire.network.NthIp;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import org.jspecify.annotations.Nullable;

/**
 * The edge of a UB domain, where a datagram is a bare IP packet: the LPH and the NTH are added on
 * the way in and stripped on the way out (§5.2.3, appendix E). Of the packet itself only the ECN
 * bits and the IPv4 checksum change. The ICRC covers neither, so it stays as good or as bad as it
 * came. There are no credits and no retry.
 */
public final class IpLink implements Link {
    /** The room that must lie free before each datagram that is passed in. */
    public static final int HEADER_BYTES = Lph.LENGTH + NthIp.LENGTH;

    public static final int MAX_PACKET_BYTES = Lph.MAX_FRAME_LENGTH - HEADER_BYTES;

    /** A device that is taken down tells nobody. */
    private static final long CHECK_INTERVAL_NS = 250_000_000;

    /** What the packets pass through. */
    public interface Device {
        /** Why it takes no packets now, or null if it does. */
        @Nullable DownCause outage();
    }

    /**
     * What a link carries.
     *
     * @param npi the stamp on each packet that comes in
     * @param isUbOnly whether IP packets other than UB transport are refused, both ways
     * @param maxSentBytes the largest IP packet that may go out
     */
    public record Settings(int npi, boolean isUbOnly, int maxSentBytes) {}

    private final Settings settings;
    private final Device device;
    private final DatagramSink sink;
    private final LinkListener listener;
    private final MemorySegment sendBuffer;
    private final Counters<LinkCounter> counters = new Counters<>(LinkCounter.class);
    private int npi;
    private @Nullable DownCause outage;
    private long nextCheckNs;
    private long reportedLostFrames;
    private long reportedLostBytes;

    public IpLink(
            Settings settings,
            Device device,
            DatagramSink sink,
            LinkListener listener,
            SegmentAllocator memory) {
        this.settings = settings;
        this.device = device;
        this.sink = sink;
        this.listener = listener;
        sendBuffer = memory.allocate(Lph.MAX_FRAME_LENGTH);
        npi = settings.npi();
        outage = device.outage();
        counters.add(LinkCounter.SESSIONS, outage == null ? 1 : 0);
    }

    /** Replaces the NPI of the settings. */
    public void stampWith(int newNpi) {
        npi = newNpi;
    }

    @Override
    public boolean isUp() {
        return outage == null;
    }

    @Override
    public int laneCount() {
        return LinkSettings.MAX_LANES;
    }

    @Override
    public void onDatagram(MemorySegment buffer, long offset, int length) {
        if (length > MAX_PACKET_BYTES) {
            listener.onMisfit(length, Misfit.TOO_LARGE);
        } else if (!IpPackets.isWhole(buffer, offset, length)) {
            listener.onMalformedDatagram(length);
        } else if (settings.isUbOnly() && !IpPackets.isUb(buffer, offset, length)) {
            listener.onMisfit(length, Misfit.NOT_UB);
        } else {
            long frame = offset - HEADER_BYTES;
            int cfg = IpPackets.isIpv4(buffer, offset) ? Cfg.IPV4 : Cfg.IPV6;
            int cci = Cci.withFecn(Cci.withMode(0, Cci.MODE_FECN), IpPackets.ecn(buffer, offset));
            Lph.write(
                    buffer, frame, 0, cfg, Lph.RT_SHORTEST, Plength.encode(NthIp.LENGTH + length));
            NthIp.write(buffer, frame + Lph.LENGTH, cci, npi);
            listener.onFrame(buffer, frame, HEADER_BYTES + length, 0);
        }
    }

    /** Only a hint, since the device itself is asked at the next flush. */
    @Override
    public void onPeerUnreachable() {
        nextCheckNs = 0;
    }

    @Override
    public @Nullable Misfit misfit(MemorySegment buffer, long offset, int frameLength) {
        int cfg = Lph.cfg(buffer, offset);
        long packet = offset + HEADER_BYTES;
        int length = frameLength - HEADER_BYTES;
        if ((cfg != Cfg.IPV4 && cfg != Cfg.IPV6) || !IpPackets.isWhole(buffer, packet, length)) {
            return Misfit.NOT_IP;
        }
        if (settings.isUbOnly() && !IpPackets.isUb(buffer, packet, length)) {
            return Misfit.NOT_UB;
        }
        return length > settings.maxSentBytes() ? Misfit.TOO_LARGE : null;
    }

    @Override
    public boolean canSend(int lane, int frameLength) {
        return isUp();
    }

    @Override
    public void send(MemorySegment buffer, long offset, int frameLength) {
        int cci = NthIp.cci(buffer, offset + Lph.LENGTH);
        if (Cci.mode(cci) == Cci.MODE_FECN || Cci.mode(cci) == Cci.MODE_FECN_RTT) {
            IpPackets.setEcn(buffer, offset + HEADER_BYTES, Cci.fecn(cci));
        }
        sink.send(buffer, offset + HEADER_BYTES, frameLength - HEADER_BYTES);
    }

    @Override
    public MemorySegment sendBuffer() {
        return sendBuffer;
    }

    @Override
    public long claim(int frameLength) {
        sink.flush();
        return 0;
    }

    @Override
    public void commit(int frameLength) {
        send(sendBuffer, 0, frameLength);
    }

    @Override
    public void release(int lane, int credit) {}

    @Override
    public void flush(long nowNs) {
        sink.flush();
        boolean hasLost = reportLosses();
        if (hasLost || !isUp() || nowNs >= nextCheckNs) {
            checkDevice();
            nextCheckNs =
                    outage == DownCause.DEVICE_DELETED ? NO_DEADLINE : nowNs + CHECK_INTERVAL_NS;
        }
    }

    @Override
    public long nextDeadlineNs() {
        return nextCheckNs;
    }

    @Override
    public void close() {
        sink.flush();
    }

    @Override
    public Counters<LinkCounter> counters() {
        return counters;
    }

    private boolean reportLosses() {
        long frames = sink.failedDatagrams() - reportedLostFrames;
        if (frames == 0) {
            return false;
        }
        long bytes = sink.failedBytes() - reportedLostBytes;
        reportedLostFrames += frames;
        reportedLostBytes += bytes;
        listener.onFramesLost((int) frames, bytes + frames * HEADER_BYTES);
        return true;
    }

    private void checkDevice() {
        DownCause found = device.outage();
        if (found == outage) {
            return;
        }
        outage = found;
        if (found == null) {
            counters.increment(LinkCounter.SESSIONS);
            listener.onUp();
        } else {
            listener.onDown(found);
        }
    }
}
