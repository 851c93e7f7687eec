package io.ubswitch.perf.forward;

/**
 * What the generator offers.
 *
 * @param window the most frames in flight
 * @param framesPerSecond {@link #UNPACED} to send whenever the window allows
 */
record Load(int frameBytes, int flows, int window, long framesPerSecond) {
    static final long UNPACED = 0;
    static final int NO_WINDOW = Integer.MAX_VALUE;

    String describe() {
        return (flows == 1 ? "1 flow" : flows + " flows")
                + (window == NO_WINDOW ? "" : ", window " + window)
                + (framesPerSecond == UNPACED ? "" : ", " + framesPerSecond + " frames/s offered");
    }
}
