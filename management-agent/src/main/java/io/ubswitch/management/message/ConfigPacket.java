package io.ubswitch.management.message;

import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.network.Eidh40;
import io.ubswitch.wire.network.Nth16;
import io.ubswitch.wire.network.Upih16;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.Mgmtetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transport.Ctph;
import io.ubswitch.wire.transport.Nlp;
import io.ubswitch.wire.transport.Rtph;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A configuration message that is routed by its 16-bit CNA (§10.4.3.1).
 *
 * @param isFromManager NTH.Mgmt, with the manager's UPI
 * @param msn travels as INI_TASSN
 */
public record ConfigPacket(
        boolean isFromManager,
        int source,
        int destination,
        int sourceEid,
        int destinationEid,
        int msn,
        ConfigMessage message) {
    private static final int CTPH_AT = Lph.LENGTH + Nth16.LENGTH;
    private static final int UPIH_AT = CTPH_AT + Ctph.LENGTH;
    private static final int EIDH_AT = UPIH_AT + Upih16.LENGTH;
    private static final int BTAH_AT = EIDH_AT + Eidh40.LENGTH;
    private static final int MESSAGE_AT = BTAH_AT + Btah.LENGTH;

    public ConfigPacket reply(ConfigMessage answer) {
        return new ConfigPacket(
                false,
                /* source= */ destination,
                /* destination= */ source,
                /* sourceEid= */ destinationEid,
                /* destinationEid= */ sourceEid,
                msn,
                answer);
    }

    /** Returns null for any frame that is not a sound configuration message. */
    static @Nullable ConfigPacket read(MemorySegment frame, FrameParser parsed) {
        if (!parsed.has(Header.EIDH40)
                || parsed.offset(Header.MGMTETAH) != MESSAGE_AT
                || Mgmtetah.pduLength(frame, MESSAGE_AT) > parsed.payloadLength()) {
            return null;
        }
        ByteBuffer message =
                Bytes.copy(frame, MESSAGE_AT, Mgmtetah.LENGTH + parsed.payloadLength());
        return new ConfigPacket(
                ManagementFrames.isFromManager(frame, parsed),
                Nth16.scna(frame, Lph.LENGTH),
                Nth16.dcna(frame, Lph.LENGTH),
                Eidh40.seid(frame, EIDH_AT),
                Eidh40.deid(frame, EIDH_AT),
                Btah.iniTassn(frame, BTAH_AT),
                ConfigMessage.read(message));
    }

    /** The frame on lane 0, without its ICRC's value. */
    MemorySegment toFrame() {
        ByteBuffer bytes = message.toBytes();
        int padding = Rtph.paddingFor(bytes.remaining());
        MemorySegment frame =
                ManagementFrames.begin(
                        MESSAGE_AT + bytes.remaining() + padding, Nth16.NLP_CTPH, isFromManager);
        Nth16.setScna(frame, Lph.LENGTH, source);
        Nth16.setDcna(frame, Lph.LENGTH, destination);
        Ctph.write(frame, CTPH_AT, Ctph.DATA, padding, Nlp.UPIH16_EIDH40);
        Upih16.setUpi(frame, UPIH_AT, ManagementFrames.MANAGERS_UPI);
        Eidh40.setSeid(frame, EIDH_AT, sourceEid);
        Eidh40.setDeid(frame, EIDH_AT, destinationEid);
        Btah.write(frame, BTAH_AT, TaOpcode.MANAGEMENT, Btah.FLAG_NO_TAACK, msn, Btah.ODR_NO, 0);
        frame.asByteBuffer().position(MESSAGE_AT).put(bytes);
        return frame;
    }
}
