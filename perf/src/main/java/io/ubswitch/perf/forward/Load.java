package io.ubswitch.perf.forward;

/**
 * What the generator offers. Frames take the flows in turn, and flows the destinations and lanes.
 *
 * @param flows no fewer than the destinations or the lanes
 * @param window the most frames in flight
 * @param framesPerSecond {@link #UNPACED} to send whenever the window allows
 * @param burst how many paced frames are due at the same moment
 */
public record Load(
        FrameSizes sizes,
        int flows,
        int destinations,
        int lanes,
        int window,
        long framesPerSecond,
        int burst) {
    static final long UNPACED = 0;
    static final int DEFAULT_WINDOW = 256;
    static final int NO_WINDOW = Integer.MAX_VALUE;

    public Load {
        flows = Math.max(flows, Math.max(destinations, lanes));
    }

    /** One flow, as fast as the usual window allows. */
    public static Load of(FrameSizes sizes) {
        return new Load(sizes, 1, 1, 1, DEFAULT_WINDOW, UNPACED, 1);
    }

    public Load withFlows(int count) {
        return new Load(sizes, count, destinations, lanes, window, framesPerSecond, burst);
    }

    /** The destinations are consecutive CNAs, from that of the {@link Wiring}. */
    public Load withDestinations(int count) {
        return new Load(sizes, flows, count, lanes, window, framesPerSecond, burst);
    }

    public Load withLanes(int count) {
        return new Load(sizes, flows, destinations, count, window, framesPerSecond, burst);
    }

    /** A window of 1 makes back-to-back pings. */
    public Load withWindow(int frames) {
        return new Load(sizes, flows, destinations, lanes, frames, framesPerSecond, burst);
    }

    /** Sends by the clock, whatever arrives: this also lifts the window. */
    public Load withRate(long rate) {
        return new Load(sizes, flows, destinations, lanes, NO_WINDOW, rate, burst);
    }

    Load withBurst(int frames) {
        return new Load(sizes, flows, destinations, lanes, window, framesPerSecond, frames);
    }

    boolean isPaced() {
        return framesPerSecond != UNPACED;
    }

    boolean hasFramesOf(Load other) {
        return sizes.equals(other.sizes)
                && flows == other.flows
                && destinations == other.destinations
                && lanes == other.lanes;
    }

    String describeFlows() {
        return (flows == 1 ? "1 flow" : flows + " flows")
                + (destinations == 1 ? "" : " to " + destinations + " destinations")
                + (lanes == 1 ? "" : " on " + lanes + " lanes")
                + (sizes.shares().size() == 1 ? "" : ", mix " + sizes.describe());
    }

    String describe() {
        return describeFlows()
                + (window == NO_WINDOW ? "" : ", window " + window)
                + (isPaced() ? ", " + framesPerSecond + " frames/s offered" : "");
    }
}
