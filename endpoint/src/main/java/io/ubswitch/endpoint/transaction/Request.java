package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.wire.transaction.Btah;
import io.ubswitch.wire.transaction.Maetah;
import io.ubswitch.wire.transaction.Mtetah;
import io.ubswitch.wire.transaction.Ofstetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transaction.Taidetah;
import io.ubswitch.wire.transaction.Tvetah;
import java.lang.foreign.MemorySegment;

/** One attempt at a slice. It copies what it needs, since a resend can outlive the work. */
final class Request extends Outgoing {
    private static final int WRITE_HEADERS = Btah.LENGTH + Maetah.LENGTH + Tvetah.LENGTH;
    private static final int READ_HEADERS = WRITE_HEADERS + Taidetah.LENGTH + Ofstetah.LENGTH;
    private static final int SEND_HEADERS =
            Btah.LENGTH + Mtetah.LENGTH + Ofstetah.LENGTH + Tvetah.LENGTH;

    private final Entity entity;
    private int opcode;
    private long flags;
    private int rcId;
    private int tassn;
    private int remoteId;
    private int token;
    private long address;
    private long sliceStart;
    private int sliceLength;

    Request(Entity entity) {
        this.entity = entity;
    }

    /**
     * Describes a slice. One whose work is gone or has failed goes as an empty, poisoned packet.
     */
    Request of(int jettyId, int number, Slice slice, boolean isRetry) {
        rcId = jettyId;
        tassn = number;
        opcode = slice.opcode;
        remoteId = slice.remoteId;
        flags = Btah.FLAG_TV_EN | (isRetry ? Btah.FLAG_RETRY : 0);
        Work work = slice.work;
        if (work == null || work.hasFailed()) {
            token = 0;
            address = 0;
            sliceStart = 0;
            sliceLength = 0;
            setPayload(Region.NONE, 0, 0);
            poison();
        } else {
            token = work.remoteToken;
            address = work.remoteAddress + slice.start;
            sliceStart = slice.start;
            sliceLength = (int) slice.length;
            setPayload(
                    work.region,
                    work.offset + slice.start,
                    opcode == TaOpcode.READ ? 0 : slice.length);
        }
        return this;
    }

    int rcId() {
        return rcId;
    }

    int tassn() {
        return tassn;
    }

    @Override
    protected int headerLength() {
        return switch (opcode) {
            case TaOpcode.WRITE -> WRITE_HEADERS;
            case TaOpcode.READ -> READ_HEADERS;
            default -> SEND_HEADERS;
        };
    }

    @Override
    protected void writeHeaders(MemorySegment buffer, long at, long position, boolean poison) {
        long allFlags = poison ? flags | Btah.FLAG_POISON : flags;
        int order = Btah.ODR_RO;
        long next = at + Btah.LENGTH;
        switch (opcode) {
            case TaOpcode.WRITE ->
                    Maetah.write(buffer, next, address + position, remoteId, sliceLength);
            case TaOpcode.READ -> {
                Taidetah.write(buffer, next, 0);
                next += Taidetah.LENGTH;
                Ofstetah.write(buffer, next, Offsets.encode(sliceStart));
                Maetah.write(buffer, next + Ofstetah.LENGTH, address, remoteId, sliceLength);
            }
            default -> {
                allFlags |= Btah.FLAG_MT_EN;
                order |= Btah.ODR_COMPLETION_ORDER;
                Mtetah.write(buffer, next, 0, Mtetah.TC_TYPE_QUEUE, remoteId);
                Ofstetah.write(buffer, next + Mtetah.LENGTH, Offsets.encode(position));
            }
        }
        Btah.write(buffer, at, opcode, allFlags, tassn, order, rcId);
        Tvetah.write(buffer, at + headerLength() - Tvetah.LENGTH, token);
    }

    @Override
    protected void recycle() {
        setPayload(Region.NONE, 0, 0);
        entity.requests.give(this);
    }
}
