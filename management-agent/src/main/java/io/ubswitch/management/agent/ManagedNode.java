package io.ubswitch.management.agent;

import io.ubswitch.link.Link;
import io.ubswitch.link.LinkCounter;
import io.ubswitch.link.Neighbour;
import io.ubswitch.management.message.Addresses;
import io.ubswitch.management.message.Guid;
import io.ubswitch.management.message.PortInfo;
import io.ubswitch.management.message.PortReport;
import io.ubswitch.management.message.Way;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link NodeAgent} needs of the switch or endpoint that it answers for. */
public interface ManagedNode {
    /**
     * A port's link at one moment.
     *
     * @param session changes whenever the link comes up
     */
    record Port(PortInfo info, boolean isTrusted, int lanes, long session) {
        public static Port absent(int number) {
            return new Port(PortInfo.down(number), false, 1, 0);
        }

        /** The manager's domain ends before a switch that is not trusted, but takes in any host. */
        public static Port of(
                int number,
                Link link,
                boolean isUp,
                boolean isTrusted,
                boolean isDraining,
                boolean isQuiet) {
            Neighbour peer = isUp ? link.neighbour() : Neighbour.UNKNOWN;
            boolean isBoundary = !isTrusted && peer.isSwitch();
            return new Port(
                    new PortInfo(number, isUp, peer, isBoundary, isDraining, isQuiet),
                    isTrusted,
                    Math.max(1, link.laneCount()),
                    link.counters().get(LinkCounter.SESSIONS));
        }
    }

    Guid guid();

    String name();

    /** One more than the highest port's number. There may be gaps below it. */
    int portCount();

    /** Any number from 0 may be asked for. */
    Port port(int number);

    /** The CNA that an existing port was configured with. A switch's have none (§5.3.2.3). */
    default int portCna(int number) {
        return Addresses.UNASSIGNED;
    }

    /** Returns null if no port has that number. */
    @Nullable PortReport report(int number);

    /** Sends a frame, unless the node is too busy. */
    void send(int port, MemorySegment frame);

    /** A switch gets each change. An endpoint gets one call, once it has all that it waited for. */
    void useAddresses(Addresses addresses);

    /** Puts these managed routes in force, in one step. A CNA with no ways loses its route. */
    void useRoutes(Map<Integer, List<Way>> changes);

    /** A frame that comes in by one of these ports, and leaves by one, moves to the next lane. */
    void useUpPorts(BitSet ports);

    /** The ways that a frame for this CNA has now, whichever kind of route they come from. */
    List<Way> lookUp(int cna);
}
