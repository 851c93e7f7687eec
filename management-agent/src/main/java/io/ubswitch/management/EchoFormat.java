package io.ubswitch.management;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.wire.FrameParser;
import io.ubswitch.wire.Header;
import io.ubswitch.wire.ParseResult;
import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.link.Cfg;
import io.ubswitch.wire.link.Lph;
import io.ubswitch.wire.link.Plength;
import io.ubswitch.wire.network.Icrc;
import io.ubswitch.wire.network.Nth24;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.Immetah;
import io.ubswitch.wire.transaction.Mtetah;
import io.ubswitch.wire.transaction.Ofstetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transport.Nlp;
import io.ubswitch.wire.transport.Rtph;
import io.ubswitch.wire.transport.TpOpcode;
import io.ubswitch.wire.transport.Utph;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * An {@link Echo} as a frame: a Send_with_immediate over UTP to one of the well-known Jetties that
 * §8.2.5 leaves to users. The immediate value holds the version, the type and the id.
 */
final class EchoFormat {
    /** How many requests a second a node answers on one port. */
    static final int ANSWERS_PER_SECOND = 4000;

    private static final int JETTY = 1023;
    private static final long REQUEST_OF_VERSION_1 = 0x0101;
    private static final long REPLY_OF_VERSION_1 = 0x0102;

    private static final int NTH_AT = Lph.LENGTH;
    private static final int UTPH_AT = NTH_AT + Nth24.LENGTH;
    private static final int BTAH_AT = UTPH_AT + Utph.LENGTH;
    private static final int MTETAH_AT = BTAH_AT + Btah.LENGTH;
    private static final int IMMETAH_AT = MTETAH_AT + Mtetah.LENGTH + Ofstetah.LENGTH;
    private static final int DATA_AT = IMMETAH_AT + Immetah.LENGTH;

    private final FrameParser parser = new FrameParser();
    private final Icrc icrc = new Icrc();

    /** A test that is cheap enough for every frame that an endpoint receives. */
    static boolean mayBeEcho(MemorySegment buffer, long offset, int length) {
        return length > DATA_AT
                && Lph.cfg(buffer, offset) == Cfg.CNA24
                && Utph.tpOpcode(buffer, offset + UTPH_AT) == TpOpcode.UTP_DATA
                && Mtetah.tgtTcId(buffer, offset + MTETAH_AT) == JETTY;
    }

    /** Returns null for any frame that is not a sound echo of this version. */
    @Nullable Echo read(MemorySegment frame) {
        int length = (int) frame.byteSize();
        if (!mayBeEcho(frame, 0, length)
                || parser.parse(frame, 0, length) != ParseResult.OK
                || !parser.has(Header.UTPH)
                || parser.offset(Header.IMMETAH) != IMMETAH_AT
                || parser.payloadOffset() != DATA_AT
                || parser.payloadLength() > Echo.MAX_DATA_BYTES
                || frameLength(parser.payloadLength()) != length
                || !icrc.isValid(frame, 0, length)) {
            return null;
        }
        long immediate = frame.get(BigEndian.LONG, IMMETAH_AT);
        long kind = immediate >>> Echo.ID_BITS;
        if (kind != REQUEST_OF_VERSION_1 && kind != REPLY_OF_VERSION_1) {
            return null;
        }
        return new Echo(
                kind == REPLY_OF_VERSION_1,
                immediate & (1L << Echo.ID_BITS) - 1,
                Nth24.scna(frame, NTH_AT),
                Nth24.dcna(frame, NTH_AT),
                Lph.vl(frame, 0),
                Nth24.lbf(frame, NTH_AT),
                parser.payloadLength());
    }

    /** The data counts up from 0, so a reply never carries bytes that a stranger chose. */
    MemorySegment write(Echo echo) {
        int length = frameLength(echo.dataBytes());
        var frame = MemorySegment.ofArray(new byte[length]);
        Lph.write(frame, 0, echo.vl(), Cfg.CNA24, Lph.RT_SHORTEST, Plength.encode(length - NTH_AT));
        Nth24.write(
                frame,
                NTH_AT,
                echo.source(),
                echo.destination(),
                0,
                echo.lbf(),
                echo.vl(),
                Nth24.NLP_RTPH);
        Utph.write(frame, UTPH_AT, Rtph.paddingFor(echo.dataBytes()), Nlp.TAH);
        Btah.write(
                frame,
                BTAH_AT,
                TaOpcode.SEND_WITH_IMMEDIATE,
                Btah.FLAG_MT_EN,
                0,
                Btah.ODR_NO,
                JETTY);
        Mtetah.write(frame, MTETAH_AT, 0, Mtetah.TC_TYPE_QUEUE, JETTY);
        long kind = echo.isReply() ? REPLY_OF_VERSION_1 : REQUEST_OF_VERSION_1;
        frame.set(BigEndian.LONG, IMMETAH_AT, kind << Echo.ID_BITS | echo.id());
        for (int i = 0; i < echo.dataBytes(); i++) {
            frame.set(JAVA_BYTE, (long) DATA_AT + i, (byte) i);
        }
        icrc.seal(frame, 0, length);
        return frame;
    }

    /**
     * The reply is exactly as long as the request, so that it tries the way back with that size.
     */
    MemorySegment replyTo(Echo request) {
        return write(
                new Echo(
                        true,
                        request.id(),
                        /* source= */ request.destination(),
                        /* destination= */ request.source(),
                        request.vl(),
                        request.lbf(),
                        request.dataBytes()));
    }

    private static int frameLength(int dataBytes) {
        return DATA_AT + dataBytes + Rtph.paddingFor(dataBytes) + Icrc.LENGTH;
    }
}
