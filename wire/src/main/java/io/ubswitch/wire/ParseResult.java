package io.ubswitch.wire;

/** What {@link FrameParser} found: nothing wrong, or the first fault. */
public enum ParseResult {
    OK("the frame is well formed"),
    TRUNCATED("the frame ends inside a header or its ICRC"),
    RESERVED_PLENGTH("PLENGTH is not the code of any payload length"),
    LENGTH_MISMATCH("the length of the frame is not the one that its first header gives"),
    RESERVED_CFG("CFG is reserved"),
    BAD_CONTROL_BLOCK(
            "the LCH has wrong fixed bits, a reserved type, or the wrong length for its type"),
    RESERVED_NTH_NLP("the network header's NLP is reserved"),
    BAD_IP_HEADER("the IP version disagrees with CFG, or IHL is below 5"),
    BAD_IP_LENGTH("the IP header's length disagrees with the frame's"),
    BAD_UDP_LENGTH("the UDP length disagrees with the frame's"),
    RESERVED_SCAN_TYPE("the scan header's Type is reserved"),
    BAD_TP_VERSION("TPVer is not 0"),
    RESERVED_TP_OPCODE("TPOpcode is reserved"),
    RESERVED_TP_NLP("the transport header's NLP is reserved"),
    RESERVED_TP_STATUS("the acknowledgement's RSPST or RSPINFO is reserved"),
    RESERVED_BITMAP_SIZE("BitMapSize is reserved"),
    BAD_PADDING("Padding is longer than what follows the transport header"),
    TRAILING_BYTES("bytes follow the headers of an acknowledgement or a CNP"),
    ENCRYPTED("the rest is behind a CIPH, which cannot be read"),

    // Faults of the transaction layer come last.
    TRUNCATED_TRANSACTION("the frame ends inside a transaction header"),
    BAD_TA_VERSION("TAver is not 0"),
    RESERVED_TA_OPCODE("TAOpcode is reserved, or has no compact form"),
    RESERVED_TA_FIELD("EE_bits, ODR, INI_RC_Type or TGT_TC_Type is reserved"),
    BAD_TA_FLAGS("MT_EN or TV_EN disagrees with TAOpcode"),
    BAD_BYTE_ENABLE_LENGTH("byte enables need a Length that is a power of two, from 64 on"),
    UNEXPECTED_PAYLOAD("a payload follows a transaction that has none");

    private final String description;

    ParseResult(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    /**
     * Whether everything below the transaction layer is sound, so that the transport can take the
     * packet and the target can refuse the request.
     */
    public boolean isTransactionFault() {
        return compareTo(TRUNCATED_TRANSACTION) >= 0;
    }
}
