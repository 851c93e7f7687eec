package io.ubswitch.management.message;

import io.ubswitch.link.Neighbour;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;

/** What tells a node from every other, for good (§10.3.1). */
public record Guid(long high, long low) implements Comparable<Guid> {
    /** No node's. In a topology query it stands for whichever node the route ends at. */
    public static final Guid NONE = new Guid(0, 0);

    private static final int DIGITS = 32;

    /** The device id of an endpoint whose sequence number comes from its name, not its CNA. */
    private static final long NAMED_DEVICE = 1L << 32;

    public static Guid of(Neighbour end) {
        return new Guid(end.guidHigh(), end.guidLow());
    }

    public static Guid ofSwitch(String name) {
        return of(Neighbour.ofSwitch(name, 0));
    }

    public static Guid ofEndpoint(String name) {
        return new Guid(ofEndpoint(0).high | NAMED_DEVICE, ofSwitch(name).low);
    }

    public static Guid ofEndpoint(int cna) {
        return of(Neighbour.ofEndpoint(cna));
    }

    /** Reads 32 hexadecimal digits, with or without 0x, dashes and colons. */
    public static Optional<Guid> parse(String text) {
        String digits = text.strip().replaceAll("^0[xX]|[-:]", "");
        if (digits.length() != DIGITS || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            return Optional.empty();
        }
        var guid =
                new Guid(
                        HexFormat.fromHexDigitsToLong(digits, 0, DIGITS / 2),
                        HexFormat.fromHexDigitsToLong(digits, DIGITS / 2, DIGITS));
        boolean isReserved = guid.equals(NONE) || (guid.high == -1 && guid.low >> Short.SIZE == -1);
        return isReserved ? Optional.empty() : Optional.of(guid);
    }

    public Neighbour onPort(int port) {
        return new Neighbour(high, low, port);
    }

    public boolean isSwitch() {
        return onPort(0).isSwitch();
    }

    /** Word 0 is the lowest. */
    public int word(int index) {
        return (int) ((index < 2 ? low : high) >>> (Integer.SIZE * (index % 2)));
    }

    @Override
    public int compareTo(Guid other) {
        return high != other.high
                ? Long.compareUnsigned(high, other.high)
                : Long.compareUnsigned(low, other.low);
    }

    @Override
    public String toString() {
        return onPort(0).guid();
    }

    /** The lowest word comes first, as in the neighbour advertisement. */
    static Guid read(ByteBuffer bytes) {
        long low = Long.rotateLeft(bytes.getLong(), Integer.SIZE);
        return new Guid(Long.rotateLeft(bytes.getLong(), Integer.SIZE), low);
    }

    void writeTo(ByteBuffer bytes) {
        bytes.putInt(word(0)).putInt(word(1)).putInt(word(2)).putInt(word(3));
    }
}
