package io.ubswitch.management;

/**
 * What one node would do with a traced frame. A text that does not apply is empty.
 *
 * @param number 1 for the switch where the trace begins
 * @param name empty for an endpoint
 * @param cna or {@link SwitchNode#NO_CNA}
 * @param vl the frame's lane when this node has done with it
 * @param end empty if the frame goes on; else one of the constants here, or a reason to drop it
 */
public record Hop(int number, String name, int cna, String in, String out, int vl, String end) {
    public static final int MAX_NUMBER = 64;

    public static final String ARRIVED = "arrived";

    /** The frame has left by this port before, and would go round again. */
    public static final String LOOP = "loop";

    /** The port leads to an IP host or network, where no trace can follow. */
    public static final String LEFT_FABRIC = "left_fabric";

    /** The frame reached an endpoint that it is not for. */
    public static final String WRONG_DESTINATION = "wrong_destination";

    public static final String TOO_MANY_HOPS = "too_many_hops";
}
