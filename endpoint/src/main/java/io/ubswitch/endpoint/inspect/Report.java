package io.ubswitch.endpoint.inspect;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint at one moment. This is a format: each component is a member of the JSON that
 * docs/inspection.md describes, with its name in snake case. It has no place for a secret.
 *
 * @param driver "agent" or "caller"
 * @param polling false if the endpoint has stopped serving its peers for want of calls
 * @param details absent from a summary
 */
public record Report(
        int format,
        String cna,
        long pid,
        String driver,
        boolean polling,
        long lastPollAgoNs,
        long uptimeNs,
        Map<String, Long> counters,
        Totals totals,
        List<Port> ports,
        List<Occurrence> syndromes,
        @Nullable Details details) {
    public static final int FORMAT = 1;

    /** Sums over the objects that {@link Details} lists. */
    public record Totals(
            int jetties,
            int segments,
            long segmentBytes,
            int channels,
            long sendsQueued,
            long receivesPosted,
            long completionsWaiting) {}

    /** Every object of the endpoint. */
    public record Details(
            List<Jetty> jetties,
            List<Group> groups,
            List<Jfc> jfcs,
            List<Segment> segments,
            List<Channel> channels) {}

    /** The credits are those of each lane, in cells. */
    public record Port(
            int port,
            String type,
            @Nullable String listen,
            @Nullable String peer,
            String state,
            @Nullable String neighbour,
            List<Integer> creditCells,
            long linkUps,
            long retransmits) {}

    /** A Jetty, a JFS or a JFR. It names its completion queues by their {@link Jfc#jfc}. */
    public record Jetty(
            int id,
            String kind,
            List<String> names,
            String state,
            String mode,
            String transport,
            int sendsQueued,
            int sendDepth,
            int receivesPosted,
            int receiveDepth,
            int sendJfc,
            int receiveJfc,
            @Nullable Integer sharedJfr,
            @Nullable String boundTo) {}

    /** A Jetty group. */
    public record Group(int id, List<String> names, String policy, List<Integer> members) {}

    /** A completion queue. Its number holds only within one report. */
    public record Jfc(int jfc, int waiting, @Nullable Integer depth) {}

    /** Registered memory. It is not usable once its arena is closed. */
    public record Segment(
            String address, long bytes, List<String> names, List<String> access, boolean usable) {}

    /** The way to a peer. Only an RTP channel that is set up has the members from the TPNs on. */
    public record Channel(
            String peer,
            String transport,
            int sl,
            String state,
            @Nullable Integer localTpn,
            @Nullable Integer remoteTpn,
            @Nullable Integer unackedPackets,
            @Nullable Long windowBytes,
            @Nullable Long roundTripNs,
            @Nullable Long retransmits) {}

    /**
     * A syndrome, and its latest occurrence.
     *
     * @param count frames dropped, requests refused and events raised
     * @param failedWork this side's own work that it ended
     */
    public record Occurrence(
            String syndrome,
            String code,
            long count,
            long failedWork,
            long agoNs,
            @Nullable String peer,
            @Nullable Integer jetty) {}
}
