package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.jetty.Work;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.endpoint.transport.Conduit;
import io.ubswitch.endpoint.transport.ConduitUser;
import io.ubswitch.endpoint.transport.Operation;
import io.ubswitch.status.Syndrome;
import io.ubswitch.wire.Header;
import org.jspecify.annotations.Nullable;

/** The transaction layer's state for one conduit: this side as initiator, and as target. */
public final class Peer implements ConduitUser {
    private final Initiator initiator;
    private final Target target;
    private final Tally tally;
    private boolean isRequestsTurn;

    public Peer(Entity entity, Conduit<Peer> conduit) {
        tally = entity.tally;
        initiator = new Initiator(entity, conduit);
        target = new Target(entity, conduit);
    }

    public void post(Work work) {
        initiator.post(work);
    }

    public void onJettyFlushed(int jettyId, Syndrome cause) {
        initiator.onJettyFlushed(jettyId, cause);
        target.onJettyFlushed(jettyId, cause);
    }

    /** Responses go first, but Read data takes turns with requests so that neither starves. */
    @Override
    public @Nullable Operation nextOperation(int channel) {
        Request request = isRequestsTurn ? initiator.nextRequest() : null;
        if (request != null) {
            isRequestsTurn = false;
            return request;
        }
        Response response = target.nextResponse(channel);
        isRequestsTurn = response != null && response.carriesData();
        return response != null ? response : initiator.nextRequest();
    }

    @Override
    public boolean hasRoom() {
        return target.hasRoom();
    }

    @Override
    public int onPacket(Packet packet, int channel) {
        if (packet.has(Header.BTAH)
                || packet.has(Header.BTAH_COMPACT)
                || target.isInRequest(channel)) {
            return target.onPacket(packet, channel);
        }
        if (packet.has(Header.ATAH)) {
            initiator.onResponse(packet);
        } else if (packet.has(Header.ATAH_COMPACT)) {
            initiator.onCompactResponse(packet);
        } else {
            tally.count(Syndrome.FRAME_MALFORMED);
        }
        return ACCEPTED;
    }

    @Override
    public void onContextReleased(int scid) {
        target.contexts().close(scid);
    }

    @Override
    public long tick() {
        return initiator.tick(target);
    }

    @Override
    public boolean hasWork() {
        return initiator.hasWork() || target.holdsBuffer();
    }

    @Override
    public boolean hasState() {
        return initiator.hasFlows() || target.hasState();
    }

    @Override
    public boolean awaitsPeer() {
        return initiator.awaitsResponse() || target.holdsBuffer();
    }

    @Override
    public int countWaitingPeriod() {
        return Math.max(initiator.countWaitingPeriod(), target.contexts().countWaitingPeriod());
    }

    @Override
    public void onFailure(Syndrome cause) {
        initiator.onFailure(cause);
        target.onFailure();
    }

    @Override
    public void onLoss(Syndrome cause) {
        initiator.onFailure(cause);
        target.contexts().closeStuck();
    }
}
