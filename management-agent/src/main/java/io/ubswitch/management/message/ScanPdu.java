package io.ubswitch.management.message;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An enumeration command or its reply (§10.4.3.2).
 *
 * @param operand the slice of a topology query, or the status of a reply
 * @param queue MSGQ_ID: which of the sending node's clients the reply is for
 * @param guid of the node that is asked, in a request and in its reply
 */
public record ScanPdu(
        int command, int opcode, int operand, int queue, int msn, Guid guid, ByteBuffer body) {
    public static final int TOPOLOGY = 0;
    public static final int SET_CNA = 1;
    public static final int GET_CNA = 2;

    /** This project's: the body is a {@link ConfigMessage}, which so needs no working routes. */
    public static final int CARRY = 0x80;

    public static final int REPLY = 0;
    public static final int QUERY = 1;
    public static final int PRIMARY = 2;
    public static final int ONE_PORT = 3;
    public static final int PRIMARY_AND_PORTS = 4;

    /** What fits beside the longest scan header. */
    public static final int MAX_BODY_BYTES = 740;

    private static final int VERSION = 1;
    private static final int HEAD_BYTES = 24;

    public static ScanPdu topologyQuery(Guid guid, int slice) {
        return new ScanPdu(TOPOLOGY, QUERY, slice, 0, 0, guid, Bytes.NONE);
    }

    public static ScanPdu setCna(Guid guid, int cna) {
        ByteBuffer body = Bytes.of(bytes -> bytes.putInt(0).putInt(cna));
        return new ScanPdu(SET_CNA, PRIMARY, 0, 0, 0, guid, body);
    }

    public static ScanPdu getPortCna(Guid guid, int port) {
        return new ScanPdu(GET_CNA, ONE_PORT, 0, 0, 0, guid, Bytes.ofInt(port));
    }

    public static ScanPdu carrying(Guid guid, ConfigMessage message) {
        return new ScanPdu(CARRY, QUERY, 0, 0, 0, guid, message.toBytes());
    }

    /** A view of its own for each reader. */
    @Override
    public ByteBuffer body() {
        return body.asReadOnlyBuffer();
    }

    public ScanPdu numbered(int newQueue, int newMsn) {
        return new ScanPdu(command, opcode, operand, newQueue, newMsn, guid, body);
    }

    public ScanPdu reply(Guid self, int status, ByteBuffer content) {
        return new ScanPdu(command, REPLY, status, queue, msn, self, content);
    }

    public boolean isReply() {
        return opcode == REPLY;
    }

    /** Returns null for another version, or a wrong length. */
    static @Nullable ScanPdu read(ByteBuffer bytes) {
        int length = bytes.remaining();
        if (length < HEAD_BYTES || bytes.get() != VERSION) {
            return null;
        }
        int command = Bytes.u8(bytes);
        int opcode = Bytes.u8(bytes);
        int operand = Bytes.u8(bytes);
        int queue = Bytes.u8(bytes);
        if (Bytes.u8(bytes) * Integer.BYTES != length) {
            return null;
        }
        int msn = Bytes.u16(bytes);
        return new ScanPdu(command, opcode, operand, queue, msn, Guid.read(bytes), bytes.slice());
    }

    int length() {
        return HEAD_BYTES + body.remaining();
    }

    void writeTo(ByteBuffer bytes) {
        bytes.put((byte) VERSION).put((byte) command).put((byte) opcode).put((byte) operand);
        bytes.put((byte) queue).put((byte) (length() / Integer.BYTES)).putShort((short) msn);
        guid.writeTo(bytes);
        bytes.put(body());
    }
}
