package io.ubswitch.management.message;

import io.ubswitch.wire.transaction.Mgmtetah;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** This project's vendor messages (§10.4.3.3), whose formats are in docs/fabric-protocol.md. */
public enum Vendor {
    /** Answered by a {@link Description}. */
    DESCRIBE(1),
    /** Holds a {@link Claim}. Link events then go back the way that it came. */
    CLAIM(2),
    /** Holds {@link IpNetworks}. */
    SET_NETWORKS(3),
    /** Holds a {@link RoutePage}, each of whose entries replaces a managed route. */
    WRITE_ROUTES(4),
    /** Holds a CNA, and is answered by the managed routes from that one on. */
    READ_ROUTES(5),
    /** Holds CNAs, and is answered by the ports that frames for the first few would take. */
    LOOK_UP(6),
    /** Says that the node's addresses and routes are complete. */
    START(7),
    /** Holds a port's number, and is answered by {@link PortReport}s from that one on. */
    READ_PORTS(8),
    /** Holds the ports between which a frame moves to the next lane, as {@link Bytes#putPorts}. */
    SET_UP_PORTS(9);

    private static final int SUB_CODE = 15;
    private static final int VERSION = 1;

    /** The version, type, vendor and device fields of this project's GUIDs; the type is left 0. */
    private static final long OWNER = 0x0000_0000_FFFE_0000L;

    private static final int HEAD_BYTES = 12;

    /** The most content that fits when the message is source-routed. */
    public static final int MAX_CONTENT_BYTES =
            ScanPdu.MAX_BODY_BYTES - Mgmtetah.LENGTH - HEAD_BYTES;

    private final int kind;

    Vendor(int kind) {
        this.kind = kind;
    }

    /** Returns null unless the message is one of these, in this version. */
    public static @Nullable Vendor of(ConfigMessage message) {
        ByteBuffer pdu = message.pdu();
        if (message.code() != Mgmtetah.CODE_VENDOR
                || message.subCode() != SUB_CODE
                || pdu.remaining() < HEAD_BYTES
                || pdu.getLong() != OWNER
                || pdu.get() != VERSION) {
            return null;
        }
        int stated = pdu.get();
        return Arrays.stream(values()).filter(one -> one.kind == stated).findAny().orElse(null);
    }

    /** What follows the part that all of these have. */
    public static ByteBuffer content(ConfigMessage message) {
        ByteBuffer pdu = message.pdu();
        Bytes.take(pdu, HEAD_BYTES);
        return pdu;
    }

    public ConfigMessage request(ByteBuffer content) {
        return ConfigMessage.request(Mgmtetah.CODE_VENDOR, SUB_CODE, pdu(content));
    }

    public ByteBuffer pdu(ByteBuffer content) {
        return Bytes.of(
                bytes -> {
                    bytes.putLong(OWNER).put((byte) VERSION).put((byte) kind).putShort((short) 0);
                    bytes.put(content.duplicate());
                });
    }
}
