package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.Ofstetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transaction.Taidetah;
import java.lang.foreign.MemorySegment;

/** A TAACK or a Read response (section 7.2.2). */
final class Response extends Outgoing {
    private static final int MAX_FURTHER_TASSNS = 31;

    private final Entity entity;
    private int opcode;
    private int rcType;
    private int rcId;
    private int tassn;
    private int rspst;
    private int rspinfo;
    private int taid;
    private int offsetKib;

    Response(Entity entity) {
        this.entity = entity;
    }

    Response to(Incoming request, int status, int info) {
        opcode = request.responseOpcode();
        rcType = request.rcType;
        rcId = request.rcId;
        tassn = request.tassn;
        taid = request.taid;
        offsetKib = request.offsetKib;
        rspst = status;
        rspinfo = info;
        return this;
    }

    boolean carriesData() {
        return payloadLength() > 0;
    }

    /** Makes this TAACK cover another success as well, if section 7.3.1.1 allows it. */
    boolean tryMerge(Incoming request) {
        boolean follows =
                opcode == TaOpcode.TAACK
                        && rspst == Atah.RSPST_SUCCESS
                        && rspinfo < MAX_FURTHER_TASSNS
                        && rcId == request.rcId
                        && rcType == request.rcType
                        && ((tassn + rspinfo + 1) & Flow.TASSN_MASK) == request.tassn;
        if (follows) {
            rspinfo++;
        }
        return follows;
    }

    @Override
    protected int headerLength() {
        return switch (opcode) {
            case TaOpcode.TAACK -> Atah.LENGTH;
            case TaOpcode.ATOMIC_RESPONSE -> Atah.LENGTH + Taidetah.LENGTH;
            default -> Atah.LENGTH + Taidetah.LENGTH + Ofstetah.LENGTH;
        };
    }

    @Override
    protected void writeHeaders(MemorySegment buffer, long at, long position, boolean poison) {
        Atah.write(buffer, at, opcode, tassn, rspst, rspinfo, rcType, rcId);
        if (poison) {
            Atah.setPoison(buffer, at, true);
        }
        if (opcode != TaOpcode.TAACK) {
            Taidetah.write(buffer, at + Atah.LENGTH, taid);
        }
        if (opcode == TaOpcode.READ_RESPONSE) {
            Ofstetah.write(
                    buffer,
                    at + Atah.LENGTH + Taidetah.LENGTH,
                    offsetKib + Offsets.encode(position));
        }
    }

    @Override
    protected void recycle() {
        setPayload(Region.NONE, 0, 0);
        entity.responses.give(this);
    }
}
