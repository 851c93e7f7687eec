package io.ubswitch.management.message;

import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * What a node says of itself, beyond its ports.
 *
 * @param isCnaFixed whether it refuses another CNA; an endpoint then refuses any other address too
 * @param isStarted whether a manager has told it that its addresses and routes are complete
 * @param lanes the fewest that any of its links to a switch has
 * @param routesDigest as {@link RoutePage#digest}, of its managed routes
 * @param upPorts as {@link Vendor#SET_UP_PORTS} last gave them
 */
public record Description(
        String name,
        Addresses addresses,
        boolean isCnaFixed,
        boolean isStarted,
        int lanes,
        long routesDigest,
        BitSet upPorts,
        Claim claim) {
    private static final int FIXED = 1;
    private static final int STARTED = 2;

    public static Description read(ByteBuffer bytes) {
        int flags = Bytes.u8(bytes);
        int lanes = Bytes.u8(bytes);
        Addresses addresses =
                Addresses.NONE
                        .withUpi(Bytes.u16(bytes))
                        .withCna(bytes.getInt())
                        .withNetworks(IpNetworks.read(bytes));
        long digest = bytes.getLong();
        BitSet upPorts = Bytes.ports(bytes);
        Claim claim = Claim.read(bytes);
        return new Description(
                Bytes.text(bytes),
                addresses,
                // A node without a CNA has none to insist on.
                (flags & FIXED) != 0 && addresses.cna() != Addresses.UNASSIGNED,
                (flags & STARTED) != 0,
                lanes,
                digest,
                upPorts,
                claim);
    }

    public void writeTo(ByteBuffer bytes) {
        bytes.put((byte) ((isCnaFixed ? FIXED : 0) | (isStarted ? STARTED : 0))).put((byte) lanes);
        bytes.putShort((short) addresses.upi()).putInt(addresses.cna());
        addresses.networks().writeTo(bytes);
        Bytes.putPorts(bytes.putLong(routesDigest), upPorts);
        claim.writeTo(bytes);
        Bytes.putText(bytes, name);
    }
}
