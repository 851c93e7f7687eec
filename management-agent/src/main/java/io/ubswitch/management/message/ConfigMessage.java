package io.ubswitch.management.message;

import io.ubswitch.wire.transaction.Mgmtetah;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** A configuration command, reply or event: an MGMTETAH and its PDU (§10.4.3.3). */
public record ConfigMessage(int code, int subCode, boolean isReply, int status, ByteBuffer pdu) {
    public static final int LINK_UP = 0;
    public static final int LINK_DOWN = 1;
    public static final int READ_CFG0 = 0;
    public static final int WRITE_CFG0 = 1;
    public static final int WRITE_CFG1 = 3;
    public static final int ENTITY_COUNTS = 2;
    public static final int NEIGHBOUR_QUERY = 7;

    private static final int ALL_BYTES_OF_ENTITY_0 = 0xF0;

    public static ConfigMessage request(int code, int subCode, ByteBuffer pdu) {
        return new ConfigMessage(code, subCode, false, 0, pdu);
    }

    public static ConfigMessage linkEvent(boolean isUp, int cna, int port) {
        return request(
                Mgmtetah.CODE_LINK,
                isUp ? LINK_UP : LINK_DOWN,
                Bytes.of(bytes -> bytes.putInt(cna).putInt(port)));
    }

    /** Writes a whole word of Entity 0's CFG0. */
    public static ConfigMessage write(int register, int value) {
        return request(
                Mgmtetah.CODE_CONFIGURATION,
                WRITE_CFG0,
                Bytes.of(
                        bytes ->
                                bytes.putInt(ALL_BYTES_OF_ENTITY_0)
                                        .putInt(register)
                                        .putInt(0)
                                        .putInt(value)));
    }

    /** Throws {@link BufferUnderflowException} if the bytes end before the PDU does. */
    public static ConfigMessage read(ByteBuffer bytes) {
        var head = MemorySegment.ofBuffer(Bytes.take(bytes, Mgmtetah.LENGTH));
        return new ConfigMessage(
                Mgmtetah.code(head, 0),
                Mgmtetah.subCode(head, 0),
                Mgmtetah.rsp(head, 0),
                Mgmtetah.status(head, 0),
                Bytes.take(bytes, Mgmtetah.pduLength(head, 0)));
    }

    /** A view of its own for each reader. */
    @Override
    public ByteBuffer pdu() {
        return pdu.asReadOnlyBuffer();
    }

    public ConfigMessage reply(int outcome, ByteBuffer content) {
        return new ConfigMessage(code, subCode, true, outcome, content);
    }

    public ByteBuffer toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(Mgmtetah.LENGTH + pdu.remaining());
        Mgmtetah.write(
                MemorySegment.ofBuffer(bytes), 0, code, subCode, isReply, status, pdu.remaining());
        return bytes.position(Mgmtetah.LENGTH).put(pdu()).flip();
    }
}
