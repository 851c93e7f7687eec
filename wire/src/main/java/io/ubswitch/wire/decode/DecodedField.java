package io.ubswitch.wire.decode;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.ByteField;
import io.ubswitch.wire.layout.Notation;
import io.ubswitch.wire.network.IpText;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HexFormat;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The value of one field.
 *
 * @param text the value as people write it
 * @param number the value, if it is a number of up to 32 bits; many JSON readers round wider ones
 * @param meaning the name of a coded value
 */
public record DecodedField(
        String name, String text, OptionalLong number, @Nullable String meaning) {
    private static final HexFormat HEX = HexFormat.of();
    private static final int LONG_DIGITS = 16;

    static DecodedField of(BitField field, MemorySegment header) {
        long value = field.getLong(header, 0);
        String text =
                switch (field.notation()) {
                    case DECIMAL -> Long.toUnsignedString(value);
                    case HEX, BYTES -> hex(value, Math.ceilDiv(field.width(), 4));
                    case ALIGNED_ADDRESS -> hex(value << (Long.SIZE - field.width()), LONG_DIGITS);
                    case IP_ADDRESS -> IpText.ipv4((int) value);
                };
        boolean isNumber = field.width() <= Integer.SIZE && field.notation() != Notation.IP_ADDRESS;
        return new DecodedField(
                field.name(),
                text,
                isNumber ? OptionalLong.of(value) : OptionalLong.empty(),
                field.codes().get((int) value));
    }

    static DecodedField of(ByteField field, MemorySegment header) {
        MemorySegment bytes =
                field.length() == ByteField.REST
                        ? header.asSlice(field.start())
                        : header.asSlice(field.start(), field.length());
        String text =
                switch (field.notation()) {
                    case IP_ADDRESS -> IpText.ipv6(field.high(header, 0), field.low(header, 0));
                    case BYTES -> hex(bytes);
                    default -> "0x" + hex(bytes);
                };
        return new DecodedField(field.name(), text, OptionalLong.empty(), null);
    }

    static String hex(MemorySegment bytes) {
        return HEX.formatHex(bytes.toArray(ValueLayout.JAVA_BYTE));
    }

    private static String hex(long value, int digits) {
        return "0x" + HEX.toHexDigits(value, digits);
    }
}
