package io.ubswitch.endpoint.transaction;

import io.ubswitch.endpoint.jetty.JettyTable;
import io.ubswitch.endpoint.jetty.WorkQueues;
import io.ubswitch.endpoint.memory.Atomics;
import io.ubswitch.endpoint.memory.RegionTable;
import io.ubswitch.endpoint.network.Packet;
import io.ubswitch.endpoint.support.Pool;
import io.ubswitch.endpoint.support.Tally;
import io.ubswitch.endpoint.transport.Environment;
import io.ubswitch.status.Syndrome;
import org.jspecify.annotations.Nullable;

/**
 * What the transactions with all peers share: segments, Jetties and pools. Ids, addresses and
 * sequence numbers start from the incarnation, so that a packet meant for an earlier life names
 * nothing even where no channel stands in its way.
 */
public final class Entity {
    private static final int MAX_SEQUENCE_CONTEXTS = 65_536;
    private static final int SHARED_RESPONSES = 262_144;
    private static final int SHARED_REFUSALS = 65_536;

    /** How many of either a conduit may have even when other peers have used up what is shared. */
    private static final int OWN_SHARE = 64;

    final Pool<Request> requests = new Pool<>(() -> new Request(this));
    final Pool<Response> responses = new Pool<>(() -> new Response(this));
    final Pool<Flow> flows = new Pool<>(() -> new Flow(this));
    final Pool<HeldRequest> heldRequests = new Pool<>(HeldRequest::new);
    final Pool<RefusalGate.Entry> refusals = new Pool<>(RefusalGate.Entry::new);
    final FlowTable openFlows = new FlowTable();
    final Atomics atomics = new Atomics();
    final Environment environment;
    final Packet heldView;
    final RegionTable regions;
    final JettyTable jetties;
    final Tally tally;
    final long receiverTimeoutNs;
    final int firstNumber;

    /** The flows that have no work, and are kept for their sequence context. */
    int restingFlows;

    @Nullable Meddler meddler;

    private int sequenceContexts;

    public Entity(Environment environment, long incarnation, long receiverTimeoutNs) {
        this.environment = environment;
        this.receiverTimeoutNs = receiverTimeoutNs;
        tally = environment.tally;
        heldView = environment.network.newPacketView();
        regions = new RegionTable(incarnation);
        firstNumber = (int) (incarnation >>> (Long.SIZE - Short.SIZE));
        jetties =
                new JettyTable(
                        Flow.WRITEBACK_BIT - 1, (int) (incarnation >>> 28), environment.events);
    }

    public RegionTable regions() {
        return regions;
    }

    public JettyTable jetties() {
        return jetties;
    }

    public @Nullable Meddler meddler() {
        return meddler;
    }

    public void setMeddler(Meddler value) {
        meddler = value;
    }

    public WorkQueues createJetty(int wellKnownId, WorkQueues.Settings settings) {
        WorkQueues jetty = jetties.create(wellKnownId, settings);
        jetty.nextTassn = firstNumber;
        return jetty;
    }

    /** Flushes a Jetty's flows that have a sequence context, which idle conduits can hold too. */
    public void flushOrderedFlows(int jettyId, Syndrome cause) {
        openFlows
                .withContext(jettyId)
                .forEach(flow -> flow.initiator().onJettyFlushed(jettyId, cause));
    }

    /**
     * How many pooled objects are out, ROT's flows aside; none are when the endpoint is at rest.
     */
    public int objectsInUse() {
        return requests.inUse()
                + responses.inUse()
                + flows.inUse()
                - restingFlows
                + heldRequests.inUse()
                + environment.store.size();
    }

    /** The sequence contexts that peers hold here. */
    public int sequenceContexts() {
        return sequenceContexts;
    }

    /** The refused requests that are remembered, so that later ones cannot pass them. */
    public int refusalsKept() {
        return refusals.inUse();
    }

    boolean hasRoomForResponse(int ownResponses) {
        return ownResponses < OWN_SHARE || responses.inUse() < SHARED_RESPONSES;
    }

    boolean hasRoomForRefusal(int ownRefusals) {
        return ownRefusals < OWN_SHARE || refusals.inUse() < SHARED_REFUSALS;
    }

    boolean reserveSequenceContext() {
        boolean hasRoom = sequenceContexts < MAX_SEQUENCE_CONTEXTS;
        sequenceContexts += hasRoom ? 1 : 0;
        return hasRoom;
    }

    void freeSequenceContext() {
        sequenceContexts--;
    }
}
