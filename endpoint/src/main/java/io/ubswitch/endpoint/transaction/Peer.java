package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.transport.ChannelUser;
import io.ubswitch.endpoint.transport.Connection;
import io.ubswitch.endpoint.transport.Operation;
import io.ubswitch.endpoint.transport.Packet;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import org.jspecify.annotations.Nullable;

/** The transaction layer's state for one peer: this side as initiator, and as target. */
public final class Peer implements ChannelUser {
    private final Entity entity;
    private final Connection<Peer> connection;
    private final Initiator initiator;
    private final Target target;
    private boolean isRequestsTurn;

    public Peer(Entity entity, Connection<Peer> connection) {
        this.entity = entity;
        this.connection = connection;
        initiator = new Initiator(entity, connection);
        target = new Target(entity, connection);
    }

    public void post(Work work) {
        initiator.post(work);
        connection.activate();
    }

    public void onJettyClosed(int jettyId) {
        initiator.onJettyClosed(jettyId);
        target.onJettyClosed(jettyId);
    }

    /** Responses go first, but Read data takes turns with requests so that neither starves. */
    @Override
    public @Nullable Operation nextOperation() {
        Request request = isRequestsTurn ? initiator.nextRequest() : null;
        if (request != null) {
            isRequestsTurn = false;
            return request;
        }
        Response response = target.nextResponse();
        isRequestsTurn = response != null && response.carriesData();
        return response != null ? response : initiator.nextRequest();
    }

    @Override
    public boolean hasRoom() {
        return target.hasRoom();
    }

    @Override
    public void onPacket(Packet packet) {
        if (packet.has(Header.BTAH) || target.isInRequest()) {
            target.onPacket(packet);
        } else if (packet.has(Header.ATAH)) {
            initiator.onResponse(packet);
        } else {
            entity.tally.count(Syndrome.FRAME_MALFORMED);
        }
    }

    @Override
    public long tick(long nowNs) {
        return initiator.tick(nowNs);
    }

    @Override
    public boolean hasWork() {
        return initiator.hasWork() || target.holdsBuffer();
    }

    @Override
    public boolean awaitsPeer() {
        return initiator.awaitsResponse() || target.holdsBuffer();
    }

    @Override
    public void onFailure(Syndrome cause) {
        initiator.onFailure(cause);
        target.onFailure();
    }
}
