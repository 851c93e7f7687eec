package io.ubswitch.wire.decode;

import io.ubswitch.wire.ParseResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A frame or control block, as far as it could be read.
 *
 * @param length its size in bytes
 * @param headers those found whole, in wire order, each followed by any closer view of its fields
 * @param payload in hex, what follows the headers, without padding and ICRC
 * @param icrcOk null if the frame has no ICRC
 * @param bcrcOk null unless this is a control block
 * @param error the first fault in words; a wrong checksum is not one
 */
public record DecodedFrame(
        int length,
        List<DecodedHeader> headers,
        String payload,
        @Nullable Boolean icrcOk,
        @Nullable Boolean bcrcOk,
        ParseResult result,
        @Nullable String error) {

    public int payloadLength() {
        return payload.length() / 2;
    }
}
