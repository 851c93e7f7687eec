package io.ubswitch.endpoint.transport;

import static io.ubswitch.link.Link.NO_DEADLINE;

import io.ubswitch.endpoint.congestion.CongestionControl;
import io.ubswitch.endpoint.congestion.Feedback;
import io.ubswitch.endpoint.congestion.Signal;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.network.Cci;
import io.ubswitch.wire.transport.CetphCaqm;
import io.ubswitch.wire.transport.CetphCnp;
import io.ubswitch.wire.transport.CetphLdcp;
import java.lang.foreign.MemorySegment;

/** The sender's side of congestion control: applies its limits, and turns packets into feedback. */
final class Throttle implements Feedback {
    /** The unit of a CAQM Hint, which the specification leaves to the vendor. */
    private static final int HINT_BYTES = 32;

    private static final int LARGEST_HINT = 0xFF;
    private static final int TIMESTAMP_MASK = 0x3FF;
    private static final long SLOWEST_BYTES_PER_SECOND = 64_000;

    /** A thread wakes this late, and may then catch up. */
    private static final long BURST_NS = 200_000;

    private final Environment environment;
    private final CongestionControl control;
    private final Signal signal;
    private final RoundTrip roundTrip;
    private long nextSendNs;
    private boolean isPacing;
    private int nextHint;

    // FECN_RTT times one packet at a time; the timestamp counts these samples.
    private int timestamp = 1;
    private long stampedNs = NO_DEADLINE;

    // The receiver's running totals, in units of two bytes.
    private int ackSeq;
    private int ceSeq;

    private long flyingBytes;
    private long sampleNs;
    private long arrivedBytes;
    private long markedBytes;
    private int markedPackets;
    private int grantedBytes;
    private int severity;

    Throttle(Environment environment, CongestionControl control) {
        this.environment = environment;
        this.control = control;
        signal = control.signal();
        roundTrip = new RoundTrip(environment.settings.timeouts());
    }

    RoundTrip roundTrip() {
        return roundTrip;
    }

    long windowBytes() {
        return control.windowBytes();
    }

    /** Whether the sender depends on prompt acknowledgements. */
    boolean hasWindow() {
        return control.windowBytes() != CongestionControl.UNLIMITED;
    }

    /** Whether a packet of this size may leave, with so many bytes unacknowledged. */
    boolean allows(long flyingBytes, int bytes) {
        this.flyingBytes = flyingBytes;
        boolean fits = flyingBytes == 0 || flyingBytes + bytes <= control.windowBytes();
        isPacing = fits && environment.nowNs < nextSendNs;
        return fits && !isPacing;
    }

    /** When a packet that only the pace held back may leave. */
    long deadlineNs() {
        return isPacing && nextSendNs > environment.nowNs ? nextSendNs : NO_DEADLINE;
    }

    /** The CCI of the next data packet. */
    int cci() {
        return switch (signal) {
            case NONE -> 0;
            case LDCP, FECN -> Cci.withFecn(Cci.withMode(0, Cci.MODE_FECN), Cci.FECN_NONE);
            case FECN_RTT ->
                    Cci.withTimestamp(
                            Cci.withFecn(Cci.withMode(0, Cci.MODE_FECN_RTT), Cci.FECN_NONE),
                            timestamp);
            case CAQM -> Cci.withHint(Cci.withI(Cci.withEnable(0, true), nextHint > 0), nextHint);
        };
    }

    /** The increase that the control now asks for travels in the next packet. */
    void onSent(int bytes) {
        long nowNs = environment.nowNs;
        nextHint = Math.clamp(control.onSend(bytes, nowNs) / HINT_BYTES, 0, LARGEST_HINT);
        long rate = control.bytesPerSecond();
        if (rate != CongestionControl.UNLIMITED) {
            long gapNs = bytes * 1_000_000_000L / Math.max(rate, SLOWEST_BYTES_PER_SECOND);
            nextSendNs = Math.max(nextSendNs, nowNs - BURST_NS) + gapNs;
        }
        if (stampedNs == NO_DEADLINE) {
            stampedNs = nowNs;
        } else if (signal == Signal.FECN_RTT && nowNs - stampedNs > roundTrip.timeoutNs()) {
            roundTrip.backOff();
            beginSample();
        }
    }

    /** Takes any acknowledgement. One that was overtaken says nothing new. */
    void onAcknowledgement(Packet packet) {
        clear();
        if (packet.has(Header.CETPH_LDCP)) {
            MemorySegment buffer = packet.buffer();
            long at = packet.at(Header.CETPH_LDCP);
            int arrived = CetphLdcp.ackSeq(buffer, at) - ackSeq;
            if (arrived <= 0) {
                return;
            }
            ackSeq += arrived;
            arrivedBytes = 2L * arrived;
            if (signal == Signal.CAQM) {
                markedPackets = CetphCaqm.c(buffer, at);
                grantedBytes =
                        CetphCaqm.i(buffer, at) ? HINT_BYTES * CetphCaqm.hint(buffer, at) : 0;
            } else {
                markedBytes = 2L * Math.clamp(CetphLdcp.ceSeq(buffer, at) - ceSeq, 0, arrived);
                ceSeq = CetphLdcp.ceSeq(buffer, at);
            }
        }
        control.onFeedback(this);
    }

    void onNotification(Packet packet) {
        clear();
        environment.tally.notifications++;
        int ecn = CetphCnp.ecn(packet.buffer(), packet.at(Header.CETPH_CNP));
        severity = ecn == CetphCnp.ECN_SEVERE ? 2 : Math.min(ecn, 1);
        int cci = packet.cci();
        if (Cci.mode(cci) == Cci.MODE_FECN_RTT
                && Cci.timestamp(cci) == timestamp
                && stampedNs != NO_DEADLINE) {
            sampleNs = Math.max(1, environment.nowNs - stampedNs);
            roundTrip.onSample(sampleNs);
            beginSample();
        }
        control.onFeedback(this);
    }

    @Override
    public long nowNs() {
        return environment.nowNs;
    }

    @Override
    public long roundTripNs() {
        return roundTrip.smoothedNs();
    }

    @Override
    public long shortestRoundTripNs() {
        return roundTrip.shortestNs();
    }

    @Override
    public long sampleNs() {
        return sampleNs;
    }

    @Override
    public long flyingBytes() {
        return flyingBytes;
    }

    @Override
    public long arrivedBytes() {
        return arrivedBytes;
    }

    @Override
    public long markedBytes() {
        return markedBytes;
    }

    @Override
    public int markedPackets() {
        return markedPackets;
    }

    @Override
    public int grantedBytes() {
        return grantedBytes;
    }

    @Override
    public int severity() {
        return severity;
    }

    private void beginSample() {
        timestamp = (timestamp + 1) & TIMESTAMP_MASK;
        stampedNs = NO_DEADLINE;
    }

    private void clear() {
        sampleNs = 0;
        arrivedBytes = 0;
        markedBytes = 0;
        markedPackets = 0;
        grantedBytes = 0;
        severity = 0;
    }
}
