package io.ubswitch.endpoint.transaction;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.wire.layout.BigEndian;
import io.ubswitch.wire.transaction.Beetah;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.CompactMaetah;
import io.ubswitch.wire.transaction.Immetah;
import io.ubswitch.wire.transaction.Maetah;
import io.ubswitch.wire.transaction.Mtetah;
import io.ubswitch.wire.transaction.Ntfetah;
import io.ubswitch.wire.transaction.Ofstetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transaction.Taidetah;
import io.ubswitch.wire.transaction.Tvetah;
import io.ubswitch.wire.transaction.Udetah;
import java.lang.foreign.MemorySegment;

/** The transaction headers of a request's packets, in the order of section 7.4. */
final class RequestHeaders {
    private static final int COMPACT_UNIT_SHIFT = 6;

    private final byte[] byteEnables;
    private boolean isCompact;
    private int opcode;
    private long flags;
    private int order;
    private int tassn;
    private int queueId;
    private boolean isScid;
    private int remoteId;
    private int token;
    private long address;
    private long sliceStart;
    private int sliceLength;
    private int secondId;
    private int secondToken;
    private long secondAddress;
    private long immediate;
    private int wholeLength;
    private int lastLength;
    private int userData;

    RequestHeaders(byte[] byteEnables) {
        this.byteEnables = byteEnables;
    }

    int opcode() {
        return opcode;
    }

    void begin(Flow flow, int number, Slice slice, boolean wantsNoTaack) {
        isCompact = flow.jetty().service().isCompact();
        opcode = slice.opcode;
        order = slice.order;
        remoteId = slice.remoteId;
        tassn = number;
        isScid = flow.scid() != Flow.NO_CONTEXT;
        queueId = isScid ? flow.scid() : flow.rcId();
        flags =
                (slice.retries > 0 ? Btah.FLAG_RETRY : 0)
                        | (flow.isAllocating() ? Btah.FLAG_ALLOC : 0)
                        | (wantsNoTaack ? Btah.FLAG_NO_TAACK : 0)
                        | (hasSubOperation(opcode) ? Btah.FLAG_UD : 0);
    }

    void describe(Work work, Slice slice) {
        flags |=
                (work.isExclusive ? Btah.FLAG_EXCLUSIVE : 0)
                        | (work.isSolicited && TaOpcode.isMessage(opcode) ? Btah.FLAG_FCE : 0)
                        | (work.hasUserHeader && TaOpcode.isMessage(opcode) ? Btah.FLAG_UD : 0);
        userData = work.hasUserHeader ? work.userHeader : 0;
        token = work.remoteToken;
        address = work.remoteAddress + slice.start;
        sliceStart = slice.start;
        sliceLength = (int) slice.length;
        secondId = work.secondId;
        secondToken = work.secondToken;
        secondAddress = work.secondAddress;
        immediate = work.immediate;
        wholeLength = (int) work.length;
        if (TaOpcode.hasByteEnables(opcode)) {
            System.arraycopy(work.inline(), 0, byteEnables, 0, Beetah.lengthFor(sliceLength));
        }
        lastLength = lengthOf(opcode);
    }

    /** For a slice that is being cancelled, which needs only its number and its kind of answer. */
    void describeNothing() {
        opcode = TaOpcode.hasByteEnables(opcode) ? TaOpcode.WRITE : opcode;
        token = 0;
        address = 0;
        sliceStart = 0;
        sliceLength = 0;
        secondToken = 0;
        immediate = 0;
        userData = 0;
        lastLength = lengthOf(opcode);
    }

    void renumber(int number) {
        tassn = number;
    }

    /** Only the last packet of a Send has its immediate value. */
    int length(boolean isLast) {
        return isLast || opcode != TaOpcode.SEND_WITH_IMMEDIATE
                ? lastLength
                : lastLength - Immetah.LENGTH;
    }

    void write(
            MemorySegment buffer, long start, long position, boolean isLast, boolean isPoisoned) {
        int shown = isLast || opcode != TaOpcode.SEND_WITH_IMMEDIATE ? opcode : TaOpcode.SEND;
        long allFlags = flags | flagsOf(shown) | (isPoisoned ? Btah.FLAG_POISON : 0);
        long at = start + (isCompact ? Btah.COMPACT_LENGTH : Btah.LENGTH);
        if (isCompact) {
            Btah.writeCompact(buffer, start, shown, allFlags, tassn);
        } else {
            Btah.write(buffer, start, shown, allFlags, tassn, order, queueId);
            if (isScid) {
                Btah.setIniRcType(buffer, start, Btah.RC_TYPE_SCID);
            }
        }
        if (hasUserHeader()) {
            Udetah.setUd(buffer, at, userData);
            if (hasSubOperation(shown)) {
                Udetah.setSubOp(buffer, at, (int) immediate);
            }
            at += Udetah.LENGTH;
        }
        at =
                isCompact
                        ? writeCompactRange(buffer, at)
                        : writeExtensions(buffer, at, shown, position);
        if (hasToken(shown)) {
            Tvetah.write(buffer, at, token);
        }
        if (TaOpcode.hasByteEnables(shown)) {
            MemorySegment.copy(
                    byteEnables,
                    0,
                    buffer,
                    JAVA_BYTE,
                    at + Tvetah.LENGTH,
                    Beetah.lengthFor(sliceLength));
        }
    }

    private long writeCompactRange(MemorySegment buffer, long at) {
        int lengthCode = Integer.numberOfTrailingZeros(sliceLength) - COMPACT_UNIT_SHIFT;
        CompactMaetah.write(buffer, at, address, order == Btah.ODR_SO, lengthCode, remoteId);
        return at + CompactMaetah.LENGTH;
    }

    private long writeExtensions(MemorySegment buffer, long start, int shown, long position) {
        long at = start;
        if (TaOpcode.isMessage(shown)) {
            buffer.set(BigEndian.INT, at, isSend(shown) ? remoteId : secondId);
            at += Mtetah.LENGTH;
        } else if (TaOpcode.fetches(shown)) {
            Taidetah.write(buffer, at, 0);
            at += Taidetah.LENGTH;
        }
        if (hasOffset(shown)) {
            Ofstetah.write(buffer, at, Offsets.encode(sliceStart + position));
            at += Ofstetah.LENGTH;
        }
        if (hasRange(shown)) {
            Maetah.write(buffer, at, address + position, remoteId, sliceLength);
            at += Maetah.LENGTH;
        }
        if (shown == TaOpcode.SEND_WITH_IMMEDIATE) {
            Immetah.write(buffer, at, immediate, 0, 0);
        } else if (shown == TaOpcode.WRITE_WITH_IMMEDIATE) {
            Immetah.write(buffer, at, immediate, secondToken, wholeLength);
        } else if (shown == TaOpcode.WRITE_WITH_NOTIFY) {
            Ntfetah.write(buffer, at, secondAddress, secondId, secondToken, immediate);
        }
        return at + effectLength(shown);
    }

    /** The MGMTETAH is not counted, since it comes with the payload. */
    private int lengthOf(int shown) {
        int common =
                (hasUserHeader() ? Udetah.LENGTH : 0)
                        + (hasToken(shown) ? Tvetah.LENGTH : 0)
                        + (TaOpcode.hasByteEnables(shown) ? Beetah.lengthFor(sliceLength) : 0);
        if (isCompact) {
            return common + Btah.COMPACT_LENGTH + CompactMaetah.LENGTH;
        }
        return common
                + Btah.LENGTH
                + (TaOpcode.isMessage(shown) ? Mtetah.LENGTH : 0)
                + (TaOpcode.fetches(shown) ? Taidetah.LENGTH : 0)
                + (hasOffset(shown) ? Ofstetah.LENGTH : 0)
                + (hasRange(shown) ? Maetah.LENGTH : 0)
                + effectLength(shown);
    }

    private static long flagsOf(int shown) {
        return (hasToken(shown) ? Btah.FLAG_TV_EN : 0)
                | (TaOpcode.isMessage(shown) ? Btah.FLAG_MT_EN : 0);
    }

    private boolean hasUserHeader() {
        return (flags & Btah.FLAG_UD) != 0;
    }

    private static int effectLength(int shown) {
        return switch (shown) {
            case TaOpcode.SEND_WITH_IMMEDIATE, TaOpcode.WRITE_WITH_IMMEDIATE -> Immetah.LENGTH;
            case TaOpcode.WRITE_WITH_NOTIFY -> Ntfetah.LENGTH;
            default -> 0;
        };
    }

    private static boolean isSend(int shown) {
        return shown == TaOpcode.SEND || shown == TaOpcode.SEND_WITH_IMMEDIATE;
    }

    private static boolean hasOffset(int shown) {
        return isSend(shown) || shown == TaOpcode.READ;
    }

    private static boolean hasRange(int shown) {
        return !isSend(shown) && shown != TaOpcode.MANAGEMENT;
    }

    private static boolean hasToken(int shown) {
        return shown != TaOpcode.PREFETCH_TGT && shown != TaOpcode.MANAGEMENT;
    }

    private static boolean hasSubOperation(int shown) {
        return shown == TaOpcode.ATOMIC_LOAD || shown == TaOpcode.ATOMIC_STORE;
    }
}
