package io.ubswitch.endpoint.transaction;

import static java.util.Objects.requireNonNull;

import io.ubswitch.endpoint.jetty.Service;
import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.memory.Region;
import io.ubswitch.endpoint.network.Route;
import io.ubswitch.endpoint.service.TransportMode;
import io.ubswitch.wire.transaction.Atah;
import io.ubswitch.wire.transaction.TaOpcode;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One attempt at a slice. It copies what it needs, since a resend can outlive the work. */
final class Request extends Outgoing {
    private final Entity entity;
    private final RequestHeaders headers = new RequestHeaders(inline);
    private @Nullable Initiator initiator;
    private @Nullable Slice source;
    private int rcId;
    private int tassn;
    private int rt;

    /** Whether the transport's word that it arrived, or left, is all the answer that it gets. */
    private boolean endsOnDelivery;

    private boolean hasStatus;
    private boolean hasLeft;

    Request(Entity entity) {
        this.entity = entity;
    }

    /**
     * Describes a slice. One whose work is gone or has failed goes as an empty, poisoned packet.
     */
    Request of(Initiator owner, Flow flow, int number, Slice slice) {
        Service service = flow.jetty().service();
        initiator = owner;
        rcId = flow.rcId();
        tassn = number;
        rt = service.profile().rt();
        endsOnDelivery = !service.awaitsTaacks() && !TaOpcode.fetches(slice.opcode);
        hasStatus = false;
        hasLeft = false;
        source = slice;
        slice.attempt = this;
        Work work = slice.work;
        headers.begin(
                flow,
                number,
                slice,
                endsOnDelivery && service.profile().transport() == TransportMode.CTP);
        if (work == null || work.hasFailed()) {
            headers.describeNothing();
            setPayload(Region.NONE, 0, 0);
            poison();
            return this;
        }
        headers.describe(work, slice);
        if (TaOpcode.isAtomic(slice.opcode)) {
            System.arraycopy(work.inline(), 0, inline, 0, 2 * (int) slice.length);
            setInlinePayload(2 * (int) slice.length);
        } else {
            boolean hasData =
                    slice.opcode != TaOpcode.READ && slice.opcode != TaOpcode.PREFETCH_TGT;
            setPayload(work.data(), work.offset + slice.start, hasData ? slice.length : 0);
        }
        if (work.isPoisoned) {
            poison();
        }
        return this;
    }

    void renumber(CompactNumbers numbers) {
        headers.renumber(numbers.add(rcId, tassn, !endsOnDelivery));
    }

    Slice slice() {
        return requireNonNull(source);
    }

    boolean hasLeft() {
        return hasLeft;
    }

    @Override
    protected int headerLength(boolean isLast) {
        return headers.length(isLast);
    }

    @Override
    protected void writeHeaders(MemorySegment buffer, long at, long position, boolean isLast) {
        hasLeft |= isLast;
        headers.write(buffer, at, position, isLast, isAbandoned());
    }

    /** Each Jetty is a flow of its own to the switches. */
    @Override
    protected void steer(Route route) {
        route.destination = route.peerCna;
        route.isFromPort = true;
        route.rt = rt;
        route.entropy = rcId & 0xFF;
        route.port = route.entropy;
    }

    @Override
    protected void onDelivered() {
        if (endsOnDelivery) {
            onStatus(Atah.RSPST_SUCCESS, 0);
        }
    }

    @Override
    protected void onStatus(int rspst, int rspinfo) {
        boolean stillNeedsData = rspst == Atah.RSPST_SUCCESS && TaOpcode.fetches(headers.opcode());
        if (!hasStatus && !stillNeedsData) {
            hasStatus = true;
            requireNonNull(initiator).onStatus(rcId, tassn, rspst, rspinfo, isAbandoned());
        }
    }

    @Override
    protected void recycle() {
        setPayload(Region.NONE, 0, 0);
        initiator = null;
        if (source != null && equals(source.attempt)) {
            source.attempt = null;
        }
        source = null;
        entity.requests.give(this);
    }
}
