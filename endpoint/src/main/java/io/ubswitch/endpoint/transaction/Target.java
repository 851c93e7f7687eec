package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.transport.Conduit;
import io.ubswitch.status.Syndrome;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This side as the target of one conduit: its channels' requests, their order, and the responses.
 */
final class Target {
    private static final int MAX_RESPONSES = 2 * Initiator.MAX_IN_FLIGHT;

    private final Entity entity;
    private final Conduit<Peer> conduit;
    private final Reception[] receptions;
    private final List<ArrayDeque<Response>> responses;
    private final SequenceContexts contexts;
    private final RefusalGate gate;
    private @Nullable Reception replay;
    private int responseCount;

    /** Those that wait here, and those that the transport has not finished with. */
    private int liveResponses;

    Target(Entity entity, Conduit<Peer> conduit) {
        this.entity = entity;
        this.conduit = conduit;
        int channels = conduit.profile().channels();
        receptions = new Reception[channels];
        responses = Stream.generate(() -> new ArrayDeque<Response>(0)).limit(channels).toList();
        contexts = new SequenceContexts(entity);
        gate = new RefusalGate(entity);
        Arrays.setAll(receptions, _ -> new Reception(entity, conduit, this));
    }

    SequenceContexts contexts() {
        return contexts;
    }

    RefusalGate gate() {
        return gate;
    }

    boolean hasRoom() {
        return responseCount < MAX_RESPONSES && entity.hasRoomForResponse(liveResponses);
    }

    boolean hasState() {
        return !contexts.isEmpty() || !gate.isEmpty();
    }

    boolean isInRequest(int channel) {
        return receptions[channel].isInRequest();
    }

    /** Whether a half-received message holds a receive buffer, or early requests hold memory. */
    boolean holdsBuffer() {
        for (Reception reception : receptions) {
            if (reception.holdsBuffer()) {
                return true;
            }
        }
        return contexts.holdsPackets();
    }

    int onPacket(Packet packet, int channel) {
        int status = receptions[channel].onPacket(packet, channel);
        runReady(receptions[channel].context());
        return status;
    }

    /** A response leaves by the channel that its request came by. */
    Response respond(Incoming request, int channel, int rspst, int rspinfo) {
        Response response = entity.responses.take().to(this, request, rspst, rspinfo);
        responses.get(channel).addLast(response);
        responseCount++;
        liveResponses++;
        return response;
    }

    void onResponseRecycled() {
        liveResponses--;
    }

    boolean tryMerge(Incoming request, int channel, int rspst) {
        Response latest = responses.get(channel).peekLast();
        return latest != null && latest.tryMerge(request, rspst);
    }

    @Nullable Response nextResponse(int channel) {
        Response response = responses.get(channel).pollFirst();
        responseCount -= response == null ? 0 : 1;
        return response;
    }

    void onJettyFlushed(int jettyId, Syndrome cause) {
        for (Reception reception : receptions) {
            if (reception.onJettyFlushed(jettyId, cause)) {
                runReady(reception.context());
                conduit.activate();
            }
        }
    }

    void onFailure() {
        for (Reception reception : receptions) {
            reception.onFailure();
        }
        for (ArrayDeque<Response> queue : responses) {
            queue.forEach(Response::recycle);
            queue.clear();
        }
        responseCount = 0;
        contexts.closeAll();
        gate.clear();
    }

    /** Takes the requests that were held once more, now that they can run or be refused. */
    private void runReady(@Nullable SequenceContext context) {
        while (context != null && context.holdsAny()) {
            HeldRequest held = context.takeReady();
            if (held == null) {
                return;
            }
            if (replay == null) {
                replay = new Reception(entity, conduit, this);
            }
            for (int i = 0; i < held.packets.size(); i++) {
                replay.onPacket(held.packets.get(i).openIn(entity.heldView), held.channel);
            }
            contexts.free(held);
        }
    }
}
