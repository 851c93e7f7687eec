package io.ubswitch.daemon.recorder;

import io.ubswitch.daemon.json.Json;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** Events as they are stored: a mark, a version, a length, a checksum, and JSON. */
final class Records {
    static final int VERSION = 1;
    static final int HEADER_BYTES = 12;
    static final int MAX_BODY_BYTES = 0xFFFF;

    /** No JSON holds these bytes, so an event's text cannot pass for a record. */
    private static final int MARK = 0xFF_55_42_FE;

    private static final int VERSION_AT = 4;
    private static final int LENGTH_AT = 6;
    private static final int CHECKSUM_AT = 8;

    private Records() {}

    static byte[] encode(Event event) {
        byte[] body = Json.toBytes(event.toJson());
        if (body.length > MAX_BODY_BYTES) {
            body =
                    Json.toBytes(
                            new Event(
                                            event.time(),
                                            event.kind(),
                                            "(too long to keep)",
                                            Json.object())
                                    .toJson());
        }
        return ByteBuffer.allocate(HEADER_BYTES + body.length)
                .order(ByteOrder.BIG_ENDIAN)
                .putInt(MARK)
                .putShort((short) VERSION)
                .putShort((short) body.length)
                .putInt(checksum(ByteBuffer.wrap(body)))
                .put(body)
                .array();
    }

    /** The first mark from this place on, or -1. */
    static int find(ByteBuffer file, int from) {
        byte[] bytes = file.array();
        int base = file.arrayOffset();
        int last = file.limit() - HEADER_BYTES;
        for (int at = from; at <= last; at++) {
            if (bytes[base + at] == (byte) (MARK >> 24) && file.getInt(at) == MARK) {
                return at;
            }
        }
        return -1;
    }

    static boolean isWhole(ByteBuffer file, int at) {
        return end(file, at) <= file.limit()
                && checksum(body(file, at)) == file.getInt(at + CHECKSUM_AT);
    }

    static int version(ByteBuffer file, int at) {
        return file.getChar(at + VERSION_AT);
    }

    static int end(ByteBuffer file, int at) {
        return at + HEADER_BYTES + file.getChar(at + LENGTH_AT);
    }

    static Event decode(ByteBuffer file, int at) {
        ByteBuffer body = body(file, at);
        byte[] json = new byte[body.remaining()];
        body.get(json);
        return Event.fromJson(Json.parse(json));
    }

    private static ByteBuffer body(ByteBuffer file, int at) {
        return file.slice(at + HEADER_BYTES, file.getChar(at + LENGTH_AT));
    }

    private static int checksum(ByteBuffer body) {
        var crc = new CRC32C();
        crc.update(body);
        return (int) crc.getValue();
    }
}
