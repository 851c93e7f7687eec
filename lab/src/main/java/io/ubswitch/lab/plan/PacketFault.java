package io.ubswitch.lab.plan;

import java.util.Optional;

/**
 * Loses or delays packets as they leave a port. No link repairs that; only the transport can.
 *
 * @param task the task whose packets it strikes, or {@link #ANY}
 * @param node where it strikes, or {@link #ANY}, or {@link #FIRST_HOP}
 * @param port the number of that node's port, or {@link #ANY}
 */
public record PacketFault(int task, int node, int port, Match match, Effect effect) {
    public static final int ANY = -1;

    /** Where packets leave the host that issues the task. */
    public static final int FIRST_HOP = -2;

    public enum Direction {
        ANY,
        /** Data, and not acknowledgements. */
        FORWARD,
        REVERSE
    }

    public enum Type {
        ANY,
        DATA,
        TPACK,
        TPSACK,
        TPNAK
    }

    /**
     * Which packets count.
     *
     * @param psn counted from 0 at a channel's first packet of the workload, or {@link #ANY}
     * @param isLast whether it ends its operation; empty for either
     */
    public record Match(Direction direction, Type type, int psn, Optional<Boolean> isLast) {
        public static final Match ALL = new Match(Direction.ANY, Type.ANY, ANY, Optional.empty());
        public static final Match DATA =
                new Match(Direction.FORWARD, Type.DATA, ANY, Optional.empty());
    }

    public sealed interface Effect {}

    /** Loses packets so that this share of the bytes so far, 0 to 1, is missing. */
    public record SteadyLoss(double share) implements Effect {}

    public record RandomLoss(double chance) implements Effect {}

    /**
     * Lets so many packets pass, loses the next ones, delays those after them, and passes the rest.
     */
    public record Script(long passed, long lost, long delayed, long delayNs) implements Effect {
        public static Script delayingAll(long delayNs) {
            return new Script(0, 0, Long.MAX_VALUE, delayNs);
        }
    }

    public static PacketFault atFirstHop(int task, Effect effect) {
        return new PacketFault(task, FIRST_HOP, ANY, Match.DATA, effect);
    }
}
