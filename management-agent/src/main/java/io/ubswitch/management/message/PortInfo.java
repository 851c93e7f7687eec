package io.ubswitch.management.message;

import io.ubswitch.link.Neighbour;
import java.nio.ByteBuffer;

/**
 * A port as a topology query reports it.
 *
 * @param peer {@link Neighbour#UNKNOWN} if the link is down, or is of a kind that advertises
 *     nothing
 * @param isBoundary whether the manager's domain ends here, since the port is not trusted
 * @param isDraining whether an operator wants traffic to leave this link
 * @param isQuiet whether the link is up but its peer has stopped answering
 */
public record PortInfo(
        int number,
        boolean isUp,
        Neighbour peer,
        boolean isBoundary,
        boolean isDraining,
        boolean isQuiet) {
    static final int TLV = 2;
    static final int TLV_BYTES = 28;

    private static final int UP = 1;
    private static final int BOUNDARY = 2;

    /** Also what a number without a port looks like. */
    public static PortInfo down(int number) {
        return new PortInfo(number, false, Neighbour.UNKNOWN, false, false, false);
    }

    public PortInfo with(boolean draining, boolean quiet) {
        return new PortInfo(number, isUp, peer, isBoundary, draining, quiet);
    }

    /** Whether traffic should use the link. */
    public boolean isSound() {
        return isUp && !isDraining && !isQuiet;
    }

    /** Writes the specification's TLV, which has no room for the last two components. */
    public void writeTo(ByteBuffer bytes) {
        bytes.put((byte) TLV).put((byte) TLV_BYTES);
        bytes.put((byte) ((isUp ? UP : 0) | (isBoundary ? BOUNDARY : 0))).put((byte) 0);
        bytes.putShort((short) number).putShort((short) peer.portIndex()).putInt(0);
        Guid.of(peer).writeTo(bytes);
    }

    static PortInfo read(ByteBuffer value) {
        int flags = Bytes.u16(value) >> Byte.SIZE;
        int number = Bytes.u16(value);
        int peerPort = Bytes.u16(value);
        value.getInt();
        Neighbour peer = Guid.read(value).onPort(peerPort);
        boolean isUp = (flags & UP) != 0;
        return new PortInfo(
                number,
                isUp,
                isUp ? peer : Neighbour.UNKNOWN,
                (flags & BOUNDARY) != 0,
                false,
                false);
    }
}
