package io.ubswitch.wire.link;

import io.ubswitch.wire.layout.BitField;
import io.ubswitch.wire.layout.Layout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The check word that ends every block (sections 4.3.2.2.4 and 4.7.2). */
public final class Bcrc {
    public static final int LENGTH = 4;

    private static final int POLYNOMIAL = 0x15A9_4AD5;
    private static final int CRC_MASK = 0x3FFF_FFFF;

    private static final BitField ERROR_FLAG = BitField.of("error_flag", 1, 1);
    private static final BitField CRC30 = BitField.hex("crc30", 2, 30);

    public static final Layout LAYOUT = Layout.of("bcrc", LENGTH, ERROR_FLAG, CRC30);

    private Bcrc() {}

    /** Whether the packet is known to be bad; it counts in a packet's last block only. */
    public static boolean errorFlag(MemorySegment buffer, long offset) {
        return ERROR_FLAG.isSet(buffer, offset);
    }

    public static void setErrorFlag(MemorySegment buffer, long offset, boolean value) {
        ERROR_FLAG.set(buffer, offset, value);
    }

    public static int crc30(MemorySegment buffer, long offset) {
        return CRC30.get(buffer, offset);
    }

    public static void setCrc30(MemorySegment buffer, long offset, int value) {
        CRC30.set(buffer, offset, value);
    }

    /** Fills in the CRC30 of the block that starts at {@code offset}, keeping its ERROR_FLAG. */
    public static void seal(MemorySegment buffer, long offset, int blockLength) {
        setCrc30(buffer, offset + blockLength - LENGTH, ofBlock(buffer, offset, blockLength));
    }

    /** Checks the CRC30 of the block that starts at {@code offset}. */
    public static boolean isValid(MemorySegment buffer, long offset, int blockLength) {
        return blockLength >= LENGTH
                && crc30(buffer, offset + blockLength - LENGTH)
                        == ofBlock(buffer, offset, blockLength);
    }

    private static int ofBlock(MemorySegment buffer, long offset, int blockLength) {
        return checksum(buffer, offset, blockLength * Byte.SIZE - CRC30.width());
    }

    /** Bit by bit, since the input is not whole bytes and no data frame passes through here. */
    static int checksum(MemorySegment buffer, long offset, int bits) {
        int crc = CRC_MASK;
        for (int i = 0; i < bits; i++) {
            int input =
                    buffer.get(ValueLayout.JAVA_BYTE, offset + i / Byte.SIZE)
                            >> (7 - i % Byte.SIZE);
            boolean carry = ((crc >> 29 ^ input) & 1) != 0;
            crc = (crc << 1 ^ (carry ? POLYNOMIAL : 0)) & CRC_MASK;
        }
        return crc;
    }
}
