package io.ubswitch.management;

import io.ubswitch.link.Neighbour;
import java.lang.foreign.MemorySegment;

/** What an agent needs of the switch that it answers for. */
public interface SwitchNode {
    /** The port of a frame that the switch makes, or that is addressed to it. */
    int SELF = -1;

    int NO_CNA = -1;

    /**
     * What becomes of a frame.
     *
     * @param port where it is routed to, or {@link #SELF} if it gets no port
     * @param end as in {@link Hop}
     */
    record Decision(int port, String end) {
        public boolean goesOn() {
            return end.isEmpty();
        }
    }

    String name();

    /** The switch's own address, or {@link #NO_CNA}. */
    int cna();

    String portName(int port);

    Neighbour neighbour(int port);

    /** Routes a frame that the switch has made. */
    Decision route(MemorySegment frame);

    /** Changes a frame's headers as crossing the switch would, but sends and counts nothing. */
    Decision rehearse(int ingress, MemorySegment head);

    /** Returns false if the switch is too busy to take the frame. */
    boolean send(int port, MemorySegment frame);
}
