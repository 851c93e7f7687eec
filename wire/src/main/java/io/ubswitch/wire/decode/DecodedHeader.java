package io.ubswitch.wire.decode;

import io.ubswitch.wire.Header;
import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.ByteField;
import io.ubswitch.wire.layout.Field;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The fields of one header as they stand; a reserved value is no fault here. */
public record DecodedHeader(Header header, List<DecodedField> fields) {
    /** Says why the bytes are too few or too many for one header of this kind, if they are. */
    public static Optional<String> lengthFault(Header header, MemorySegment bytes) {
        return Optional.ofNullable(HeaderLengths.fault(header, bytes));
    }

    /** Reads exactly one header, which has no {@link #lengthFault}. */
    public static DecodedHeader of(Header header, MemorySegment bytes) {
        List<DecodedField> fields = new ArrayList<>();
        for (Field field : header.layout().fields()) {
            if (field instanceof ByteField wide) {
                fields.add(DecodedField.of(wide, bytes));
            } else if (field instanceof BitField bits && isWithin(bits, bytes)) {
                fields.add(DecodedField.of(bits, bytes));
            }
        }
        return new DecodedHeader(header, List.copyOf(fields));
    }

    /** A Param_Exchg block has only as many words as it has flits. */
    private static boolean isWithin(BitField field, MemorySegment bytes) {
        return field.bit() + field.width() <= bytes.byteSize() * Byte.SIZE;
    }
}
