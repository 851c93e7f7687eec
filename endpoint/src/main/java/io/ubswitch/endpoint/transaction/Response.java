package io.ubswitch.endpoint.transaction;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.network.Route;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.Ofstetah;
import io.ubswitch.wire.transaction.TaOpcode;
import io.ubswitch.wire.transaction.Taidetah;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A TAACK, or the response to a Read or an atomic (section 7.2.2). */
final class Response extends Outgoing {
    private static final int MAX_FURTHER_TASSNS = 31;

    private final Entity entity;
    private @Nullable Target target;
    private boolean isCompact;
    private int opcode;
    private int rcType;
    private int rcId;
    private int tassn;
    private boolean isGrant;
    private int rspst;
    private int rspinfo;
    private int taid;
    private int offsetKib;
    private Region readRegion = Region.NONE;
    private long credentials;

    // The way back, where no channel gives one.
    private int source;
    private int port;
    private int rt;
    private int entropy;

    Response(Entity entity) {
        this.entity = entity;
    }

    Response to(Target owner, Incoming request, int status, int info) {
        target = owner;
        isCompact = request.isCompact;
        opcode = TaOpcode.responseTo(request.opcode);
        rcType = request.rcType;
        rcId = request.rcId;
        tassn = request.tassn;
        isGrant = false;
        taid = request.taid;
        offsetKib = request.offsetKib;
        rspst = status;
        rspinfo = info;
        source = request.source;
        port = request.port;
        rt = request.rt;
        entropy = request.entropy;
        return this;
    }

    void read(Region region, Incoming request) {
        readRegion = region;
        credentials = request.credentials;
        setPayload(region, request.address - region.address(), request.length);
    }

    void grant(int scid) {
        isGrant = true;
        tassn = scid;
    }

    boolean carriesData() {
        return payloadLength() > 0;
    }

    /** Makes this TAACK cover another success as well, if section 7.3.1.1 allows it. */
    boolean tryMerge(Incoming request, int status) {
        boolean follows =
                opcode == TaOpcode.TAACK
                        && !isCompact
                        && !isGrant
                        && rspst == status
                        && rspinfo < MAX_FURTHER_TASSNS
                        && rcId == request.rcId
                        && rcType == request.rcType
                        && ((tassn + rspinfo + 1) & Flow.TASSN_MASK) == request.tassn;
        if (follows) {
            rspinfo++;
        }
        return follows;
    }

    /** Data is read as each packet leaves, which may be after a revocation. */
    @Override
    boolean mayReadPayload() {
        return !carriesData() || readRegion.authorize(Region.READ, credentials) == Syndrome.NONE;
    }

    @Override
    protected int headerLength(boolean isLast) {
        if (isCompact) {
            return Atah.COMPACT_LENGTH;
        }
        return switch (opcode) {
            case TaOpcode.TAACK -> Atah.LENGTH;
            case TaOpcode.ATOMIC_RESPONSE -> Atah.LENGTH + Taidetah.LENGTH;
            default -> Atah.LENGTH + Taidetah.LENGTH + Ofstetah.LENGTH;
        };
    }

    @Override
    protected void writeHeaders(MemorySegment buffer, long at, long position, boolean isLast) {
        if (isCompact) {
            Atah.writeCompact(
                    buffer,
                    at,
                    opcode,
                    rspst == Atah.RSPST_SUCCESS || rspst == Atah.RSPST_ACCEPTED
                            ? Atah.STATUS_DONE
                            : Atah.STATUS_DENIED,
                    tassn);
        } else {
            writeFullHeaders(buffer, at, position);
        }
        if (isAbandoned()) {
            Atah.setPoison(buffer, at, true);
        }
    }

    /** It returns to the port that the request came from (section 5.3.2.2). */
    @Override
    protected void steer(Route route) {
        route.destination = source;
        route.isFromPort = false;
        route.port = port;
        route.rt = rt;
        route.entropy = entropy;
    }

    @Override
    protected void recycle() {
        setPayload(Region.NONE, 0, 0);
        readRegion = Region.NONE;
        requireNonNull(target).onResponseRecycled();
        target = null;
        entity.responses.give(this);
    }

    private void writeFullHeaders(MemorySegment buffer, long at, long position) {
        Atah.write(buffer, at, opcode, tassn, rspst, rspinfo, rcType, rcId);
        if (isGrant) {
            Atah.setSv(buffer, at, true);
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
}
