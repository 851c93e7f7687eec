package io.ubswitch.wire.link;

import java.util.Arrays;

/**
 * The PLENGTH code of CRC mode (section 4.3.2.2): blocks, flits in the last block, and a tail code
 * that locates the last payload byte.
 */
public final class Plength {
    public static final int MAX_PAYLOAD = 10142;
    public static final int FLIT_BYTES = 20;

    private static final int BLOCK_FLITS = 32;
    private static final int BLOCK_OVERHEAD = Lbh.LENGTH + Bcrc.LENGTH;
    private static final int BLOCK_PAYLOAD = BLOCK_FLITS * FLIT_BYTES - BLOCK_OVERHEAD;

    /** The first block starts with an LPH where the others have an LBH. */
    private static final int FIRST_BLOCK_EXTRA = Lph.LENGTH - Lbh.LENGTH;

    private static final int CODES = 1 << 14;
    private static final short[] PAYLOAD_BY_CODE = invertEncode();

    private Plength() {}

    /** The code for a payload of 1 to {@link #MAX_PAYLOAD} bytes. */
    public static int encode(int payloadBytes) {
        if (payloadBytes < 1 || payloadBytes > MAX_PAYLOAD) {
            throw outOfRange(payloadBytes);
        }
        int fullBlocks = fullBlocks(payloadBytes);
        int header = fullBlocks == 0 ? Lph.LENGTH : Lbh.LENGTH;
        // Where the payload ends, in bytes from the start of the last block.
        int end = payloadBytes + Lph.LENGTH - fullBlocks * BLOCK_PAYLOAD;
        int lastFlit = (end + Bcrc.LENGTH - 1) / FLIT_BYTES;
        int endFlit = (end - 1) / FLIT_BYTES;
        int tailBytes = endFlit == 0 ? end - header : end - endFlit * FLIT_BYTES;
        int tailCode = endFlit < lastFlit && tailBytes <= 16 ? tailBytes + 11 : tailBytes - 1;
        return fullBlocks << 10 | lastFlit << 5 | tailCode;
    }

    /** The payload's bytes, or -1 for a code that {@link #encode} never gives. */
    public static int decode(int plength) {
        return plength >= 0 && plength < CODES ? PAYLOAD_BY_CODE[plength] : -1;
    }

    /** The flits that carry the payload, with all link headers and BCRCs. */
    public static int flits(int payloadBytes) {
        int overhead = FIRST_BLOCK_EXTRA + (fullBlocks(payloadBytes) + 1) * BLOCK_OVERHEAD;
        return (payloadBytes + overhead + FLIT_BYTES - 1) / FLIT_BYTES;
    }

    /** The blocks ahead of the last one. */
    private static int fullBlocks(int payloadBytes) {
        return (payloadBytes + FIRST_BLOCK_EXTRA - 1) / BLOCK_PAYLOAD;
    }

    private static short[] invertEncode() {
        short[] payloads = new short[CODES];
        Arrays.fill(payloads, (short) -1);
        for (int payload = 1; payload <= MAX_PAYLOAD; payload++) {
            payloads[encode(payload)] = (short) payload;
        }
        return payloads;
    }

    private static IllegalArgumentException outOfRange(int payloadBytes) {
        return new IllegalArgumentException(
                "a link payload has 1 to " + MAX_PAYLOAD + " bytes, not " + payloadBytes);
    }
}
